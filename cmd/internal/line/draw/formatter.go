package draw

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/formatters"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/proc"
)

// chooseFormatter returns the guest to run, with a bundled name looked up.
func chooseFormatter(c config.Formatter, cache string) (guest.Formatter, error) {
	f := guest.Formatter{
		Module:   c.Module,
		SHA256:   c.SHA256,
		Script:   c.Script,
		Options:  c.Options,
		Tick:     time.Duration(c.Tick),
		CacheDir: cache,
		Project:  c.Project,
	}
	if !c.IsBundled() {
		return f, nil
	}
	name := cmp.Or(c.Module, "script")
	if source, err := formatters.Scripts.ReadFile(name + ".star"); err == nil {
		f.Module, f.Script, f.Source = "", name+".star", string(source)
		return f, nil
	}
	// A pin is the digest of script.wasm, so with one the script runs in that module.
	if name == "script" && c.SHA256 == "" {
		f.Module = ""
		return f, nil
	}
	programs, err := proc.ProgramFolder()
	if err != nil {
		return f, err
	}
	folder := filepath.Join(programs, "..", "share", "topicline", "formatters")
	f.Module = filepath.Join(folder, name+".wasm")
	if _, err := os.Stat(f.Module); err != nil {
		return f, fmt.Errorf(
			"there is no bundled formatter %q in %s; compact and dashboard are built in, `make install` and the release archives "+
				"put powerline there, and `go install` does not. For a module of your own, give its path",
			name,
			folder,
		)
	}
	return f, nil
}
