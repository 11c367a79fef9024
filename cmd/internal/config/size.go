package config

import (
	"fmt"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/nesting"
	"github.com/topicline/topicline/internal/files"
)

const maxKeys = 1000

// checkSize refuses a file that would be too costly to parse. The library keeps
// every key's whole path, so a few deep or long ones can take gigabytes, and a
// cloned repository chooses the text of its file.
func (f *file) checkSize() error {
	marks := func(text string) (n int) {
		for _, mark := range []string{"=", ".", "[", "{"} {
			n += strings.Count(text, mark)
		}
		return n
	}
	most := min(maxKeys, 128*files.MiB/max(len(f.text), 1))
	if marks(f.text) <= most {
		return nil
	}
	if marks(nesting.TOML.Bare(f.text)) <= most {
		return nil
	}
	return fmt.Errorf(
		"%s has more than the limit of %d keys, tables and lists for its size; put bulky data in the formatter's script",
		f.path,
		most,
	)
}
