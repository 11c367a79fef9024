package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// checkChannels posts and sends nothing.
func (d *doctor) checkChannels(ctx context.Context) {
	for _, name := range slices.Sorted(maps.Keys(d.config.Channels)) {
		c := d.config.Channels[name]
		if slices.Contains(c.Forward, config.Waiting) && d.config.Fleet.AlertAfter == core.Never {
			d.print("!", "channel", name+` forwards "waiting", which needs a time such as alert_after = "5m" under [fleet]`)
		}
		switch c.Type {
		case config.Log:
		case config.NATS:
			d.checkShared(ctx, share.In(d.paths, d.config, name))
		default:
			err := c.CheckSecrets()
			if err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
			d.report("channel", name+" has a URL", err, "set it in the config, or in the environment that the host starts in")
		}
	}
}

var sharingFixes = map[bucket.Kind]string{
	bucket.Unreachable:        "check the network and that the server runs; what you publish meanwhile is sent later",
	bucket.Refused:            "check the channel's url and creds, or ask for a new invitation",
	bucket.Revoked:            "ask whoever runs the server for new credentials, or run topicline leave",
	bucket.ChangedCertificate: "ask whoever runs the hub whether it was set up anew; if so, run topicline leave and join with a new invitation",
	bucket.Untrusted:          "name the file of the authority that signed it with ca, under the channel",
	bucket.Forbidden:          "ask for the permissions that docs/team.md lists",
}

func (d *doctor) checkShared(ctx context.Context, m share.Client) {
	exists, err := m.Check(ctx)
	fine := m.Channel + " is connected"
	if err != nil {
		err = fmt.Errorf("%s: %w", m.Channel, err)
	} else if !exists {
		fine += "; its bucket will be made by the first publish"
	}
	d.report("channel", fine, err, cmp.Or(sharingFixes[bucket.KindOf(err)], "see the channel's settings in docs/team.md"))
	waiting, err := m.Waiting()
	if err != nil {
		d.report("outbox", "", err, "publish that topic again")
	}
	if len(waiting) > 0 {
		d.print("!", "outbox", fmt.Sprintf("%d waiting for %s, the oldest for %s; topicline sync --once sends now, or says why not",
			len(waiting), m.Channel, render.Age(time.Since(waiting[0].At))))
	}
}
