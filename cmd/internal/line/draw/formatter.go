package draw

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/formatters"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/render"
)

func (d *Drawing) chooseFormatter() render.Formatter {
	if !d.Config.Formatter.InUse() {
		return render.Default{}
	}
	f, err := d.Guest(d.Config.Formatter)
	if err != nil {
		return missing{err}
	}
	return f
}

// missing stands for a formatter that cannot be found.
type missing struct{ err error }

func (m missing) Format(context.Context, render.Frame) (render.Layout, error) {
	return render.Layout{}, m.err
}

// Guest returns the script or the module that c names, set up for this drawing.
func (d *Drawing) Guest(c config.Formatter) (guest.Formatter, error) {
	f, err := FindFormatter(c, d.Paths)
	f.TopicsOnly = look.IsDefault(d.Config.Line)
	f.Background = d.repeats
	f.Window = d.host.Session()
	return f, err
}

// Request is what the config's formatter would read. It needs no module.
func (d *Drawing) Request() ([]byte, error) {
	f, _ := d.Guest(d.Config.Formatter)
	return f.Request(d.Frame)
}

func (d *Drawing) keepRequest() {
	if request, err := d.Request(); err == nil && d.Live {
		_ = files.WriteCached(d.Paths.FailedRequest(), request) // The fault is reported without it.
	}
}

// FindFormatter returns the guest to run, with a bundled name or a download looked up.
func FindFormatter(c config.Formatter, p paths.Paths) (guest.Formatter, error) {
	f := guest.Formatter{
		Module: c.Module, SHA256: c.SHA256, Script: c.Script, Options: c.Options,
		Tick: time.Duration(c.Tick), CacheDir: p.Cache, Project: c.Project,
	}
	if c.URL != "" {
		return findDownload(f, c, p)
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
	var err error
	f.Module, err = findBundled(name)
	return f, err
}

// findBundled looks beside the programs, and then under ~/.local, whose bin is often a link into another folder.
func findBundled(name string) (string, error) {
	programs, err := proc.ProgramFolder()
	if err != nil {
		return "", err
	}
	under := func(prefix string) string {
		return filepath.Join(prefix, "share", "topicline", "formatters", name+".wasm")
	}
	modules := []string{under(filepath.Dir(programs))}
	if home, err := os.UserHomeDir(); err == nil {
		modules = append(modules, under(filepath.Join(home, ".local")))
	}
	for _, module := range modules {
		if _, err := os.Stat(module); err == nil {
			return module, nil
		}
	}
	return modules[0], fmt.Errorf(
		"there is no bundled formatter %q in %s; compact and dashboard are built in, `make install` and the release archives "+
			"put powerline there, and `go install` does not. For a module of your own, give its path",
		name,
		filepath.Dir(modules[0]),
	)
}

func findDownload(f guest.Formatter, c config.Formatter, p paths.Paths) (guest.Formatter, error) {
	if _, err := os.Stat(p.Downloaded(c.SHA256, ".wasm")); err == nil {
		f.Module = p.Downloaded(c.SHA256, ".wasm") // The child checks its digest.
		return f, nil
	}
	source, err := files.Read(p.Downloaded(c.SHA256, ".star"), guest.MaxScriptBytes)
	if err == nil && files.SHA256(source) == c.SHA256 {
		f.Script = path.Base(c.URL)
		f.Source = strings.TrimPrefix(string(source), files.BOM)
		f.SHA256 = ""
		return f, nil
	}
	fix := "`topicline formatter add " + c.URL + " --sha256 " + c.SHA256 + "`"
	switch {
	case c.Project != "":
		fix = "`topicline formatter trust`"
	case c.URL != c.Address():
		fix = "`topicline formatter add URL --sha256 " + c.SHA256 + "`, with the whole url from your config"
	}
	return f, fmt.Errorf("the formatter from %s is not on this machine, and drawing never downloads; run %s", c.URL, fix)
}
