package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/topicline/topicline/core"
)

// A Site is where one run finds its files.
type Site struct {
	// UserFile is the user's config, and Override the one named by --config.
	UserFile, Override string
	// State holds the registry and what else must last. Cache is safe to delete.
	State, Cache string
	// Project is the root of the project that the run is in.
	Project string
}

// Locate finds the files. The arguments are --config, --project and the folder
// in the host's JSON; any may be empty.
func Locate(override, project, hostFolder string) (Site, error) {
	site, err := userFolders()
	if err != nil {
		return site, fmt.Errorf("cannot find the user's folders: %w; set HOME or TOPICLINE_HOME", err)
	}
	if override != "" {
		if site.Override, err = filepath.Abs(override); err != nil {
			return site, err
		}
	}
	if project != "" {
		if site.Project, err = core.ProjectRoot(project); err != nil {
			return site, fmt.Errorf("--project: %w", err)
		}
		return site, nil
	}
	for _, folder := range []string{hostFolder, os.Getenv("CLAUDE_PROJECT_DIR"), "."} {
		if folder != "" {
			if site.Project, err = core.ProjectRoot(folder); err == nil {
				break
			}
		}
	}
	// With even the working folder gone, the global topics still work.
	return site, nil
}

// File is the config file in force.
func (s Site) File() string { return cmp.Or(s.Override, s.UserFile) }

// RegistryFile is where the topics are.
func (s Site) RegistryFile() string { return filepath.Join(s.State, "status-topics.json") }

// Reader returns the registry as c shows it.
func (s Site) Reader(c Config) core.Registry {
	registry := core.Registry{Path: s.RegistryFile(), Size: c.Size}
	if c.Err == nil {
		registry.TTL = c.TTL
	}
	return registry
}

// Writer returns the registry for writing. What it removes has expired by the
// user's own config, so that a shorter ttl from --config only hides.
func (s Site) Writer(c Config) core.Registry {
	registry := s.Reader(c)
	if s.Override != "" && c.Err == nil {
		user := Site{UserFile: s.UserFile}.Load()
		if registry.TTL = max(c.TTL, user.TTL); user.Err != nil {
			registry.TTL = 0
		}
	}
	return registry
}

func userFolders() (site Site, err error) {
	if home := os.Getenv("TOPICLINE_HOME"); home != "" {
		home, err = filepath.Abs(home)
		return Site{UserFile: filepath.Join(home, "config.toml"), State: home, Cache: filepath.Join(home, "cache")}, err
	}
	folder := func(variable, underHome string) string {
		// The XDG specification says to ignore a relative path.
		base := os.Getenv(variable)
		if !filepath.IsAbs(base) {
			home, homeErr := os.UserHomeDir()
			base, err = filepath.Join(home, underHome), cmp.Or(err, homeErr)
		}
		return filepath.Join(base, "topicline")
	}
	if runtime.GOOS == "windows" {
		site.UserFile = filepath.Join(folder("APPDATA", "AppData/Roaming"), "config.toml")
		site.State = folder("LOCALAPPDATA", "AppData/Local")
		site.Cache = filepath.Join(site.State, "cache")
	} else {
		site.UserFile = filepath.Join(folder("XDG_CONFIG_HOME", ".config"), "config.toml")
		site.State = folder("XDG_STATE_HOME", ".local/state")
		site.Cache = folder("XDG_CACHE_HOME", ".cache")
	}
	return site, err
}
