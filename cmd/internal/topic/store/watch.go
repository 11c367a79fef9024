package store

import (
	"path/filepath"

	"github.com/topicline/topicline/internal/files"
)

// Folders are those in which a change to the topics, their history or the config shows.
func (s Store) Folders() []string {
	folders := []string{s.Paths.State}
	for _, file := range []string{s.Paths.Registry(), s.Paths.Config()} {
		if resolved, err := files.Resolve(file); err == nil {
			folders = append(folders, filepath.Dir(resolved))
		}
	}
	if own := s.Paths.WindowFolder(s.Paths.Window); own != "" {
		folders = append(folders, own)
	}
	for _, name := range s.Config.Shared() {
		folders = append(folders, s.Paths.Shared(name))
	}
	return folders
}
