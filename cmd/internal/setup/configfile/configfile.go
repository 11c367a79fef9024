// Package configfile changes the user's config.toml on behalf of a command.
package configfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/tomledit"
	"github.com/topicline/topicline/internal/files"
)

// Edit replaces the config's text with what edit makes of it, one command at a time.
// It removes a file that ends up empty, unless --config names it or it is a link.
func Edit(p paths.Paths, edit func(string) (string, error)) error {
	unlock, err := files.Lock(p.ConfigEdit(), files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	data, err := files.Read(p.Config(), files.MiB)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := edit(string(data))
	if err != nil || text == string(data) {
		return err
	}
	if _, notLink := os.Readlink(p.Config()); text == "" && p.Override == "" && notLink != nil {
		return os.Remove(p.Config())
	}
	return files.Replace(p.Config(), []byte(text))
}

// A Key is one setting. A nil Value removes it.
type Key struct {
	Name  string
	Value any
}

// Set changes keys of one table, or of the top level if that is empty. It keeps all else as it is, comments too.
func Set(p paths.Paths, table string, keys ...Key) error {
	return Edit(p, func(text string) (string, error) {
		if err := tomledit.Decode(text, new(map[string]any)); err != nil {
			return "", fmt.Errorf("%s:%w", p.Config(), err)
		}
		for _, key := range keys {
			var err error
			if text, err = tomledit.Set(text, key.Value, append(strings.Fields(table), key.Name)...); err != nil {
				return "", fmt.Errorf("%s: %w", p.Config(), err)
			}
		}
		return text, nil
	})
}
