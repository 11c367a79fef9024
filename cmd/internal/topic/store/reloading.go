package store

import (
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// Reloading is Open for a process that stays. The function that it returns reads the config again only if that has changed.
func Reloading(p paths.Paths) func() Store {
	var s Store
	seen := ""
	return func() Store {
		if stamp := files.Stamps(p.Config()); stamp != seen {
			s, seen = Open(p), stamp
		}
		return s
	}
}
