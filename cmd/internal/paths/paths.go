// Package paths says where one run's files are.
package paths

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/topicline/topicline/core"
)

// Paths are the places that a run reads and writes.
type Paths struct {
	// UserConfig is the user's config file, and Override the one named by --config.
	UserConfig, Override string
	// State holds the registry and what else must last. Cache is safe to delete.
	State, Cache string
	// Folder is where the run acts, and Project the root of the project that it is in.
	Folder, Project string
	// Launch is the project that the host's window started in, if it has since
	// moved to another. The window's MCP server still publishes there.
	Launch string
	// Window is the process id of the agent's host that this run belongs to, or zero.
	Window int
}

// ErrNoProject means that the folder named by --project cannot be found. The other paths are still right.
var ErrNoProject = errors.New("--project")

// Find takes --config, --project and the folder in the host's JSON; any may be empty.
func Find(override, project, hostFolder string) (Paths, error) {
	p, err := userFolders(os.Getenv)
	if err != nil {
		return p, fmt.Errorf("cannot find the user's folders: %w; set HOME or TOPICLINE_HOME", err)
	}
	if pid, _ := strconv.Atoi(os.Getenv("CLAUDE_PID")); pid > 0 {
		p.Window = pid
	}
	if override != "" {
		if p.Override, err = filepath.Abs(override); err != nil {
			return p, err
		}
	}
	if project != "" {
		if err := p.enter(project); err != nil {
			return p, fmt.Errorf("%w: %w", ErrNoProject, err)
		}
		return p, nil
	}
	// With even the working folder gone, the global topics still work.
	launch := os.Getenv("CLAUDE_PROJECT_DIR")
	for _, folder := range []string{hostFolder, launch, "."} {
		if folder != "" && p.enter(folder) == nil {
			break
		}
	}
	if hostFolder != "" && launch != "" && launch != hostFolder {
		if root, _ := core.ProjectRoot(launch); root != p.Project {
			p.Launch = root
		}
	}
	return p, nil
}

func (p *Paths) enter(folder string) (err error) {
	if p.Project, err = core.ProjectRoot(folder); err == nil {
		p.Folder, err = filepath.Abs(folder)
	}
	return err
}

// Config is the config file in force.
func (p Paths) Config() string { return cmp.Or(p.Override, p.UserConfig) }

// Projects are the roots of the projects whose topics show.
func (p Paths) Projects() []string {
	return slices.DeleteFunc([]string{p.Project, p.Launch}, func(root string) bool { return root == "" })
}

// Variables returns the environment variables without which a process would find other folders.
func Variables() map[string]string {
	found, _ := userFolders(os.Getenv)
	needed := map[string]string{}
	for _, name := range []string{"TOPICLINE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		without, _ := userFolders(func(asked string) string {
			if asked == name {
				return ""
			}
			return os.Getenv(asked)
		})
		if without != found {
			needed[name], _ = filepath.Abs(os.Getenv(name))
		}
	}
	return needed
}

// Under returns the paths with everything in one folder, as TOPICLINE_HOME has it.
func Under(home string) (Paths, error) {
	home, err := filepath.Abs(home)
	return Paths{UserConfig: filepath.Join(home, "config.toml"), State: home, Cache: filepath.Join(home, "cache")}, err
}

func userFolders(getenv func(string) string) (p Paths, err error) {
	if home := getenv("TOPICLINE_HOME"); home != "" {
		return Under(home)
	}
	folder := func(variable, underHome string) string {
		// The XDG specification says to ignore a relative path.
		base := getenv(variable)
		if !filepath.IsAbs(base) {
			home, homeErr := os.UserHomeDir()
			base, err = filepath.Join(home, underHome), cmp.Or(err, homeErr)
		}
		return filepath.Join(base, "topicline")
	}
	if runtime.GOOS == "windows" {
		p.UserConfig = filepath.Join(folder("APPDATA", "AppData/Roaming"), "config.toml")
		p.State = folder("LOCALAPPDATA", "AppData/Local")
		p.Cache = filepath.Join(p.State, "cache")
	} else {
		p.UserConfig = filepath.Join(folder("XDG_CONFIG_HOME", ".config"), "config.toml")
		p.State = folder("XDG_STATE_HOME", ".local/state")
		p.Cache = folder("XDG_CACHE_HOME", ".cache")
	}
	return p, err
}
