package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/topicline/topicline/cmd/internal/config"
)

// checkChannels posts nothing.
func (d *doctor) checkChannels(ctx context.Context) {
	for _, name := range slices.Sorted(maps.Keys(d.config.Channels)) {
		if c := d.config.Channels[name]; c.Type != config.Log {
			_, err := c.URL()
			if err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
			d.report("channel", name+" has a URL", err, "give it a URL, in the config or in the environment that the host starts in")
		}
	}
}
