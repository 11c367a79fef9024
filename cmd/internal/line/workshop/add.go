package workshop

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
)

const moduleMagic = "\x00asm"

// Add checks the formatter in a file or at a URL, and returns the settings that name it. If there is a pin, it must have that digest.
func Add(ctx context.Context, live *draw.Drawing, source, pin string) (added config.Formatter, warning, err error) {
	former := live.Config.Formatter
	added = config.Formatter{Tick: former.Tick, HostFields: former.HostFields, Options: former.Options, SHA256: pin}
	if info, err := os.Stat(source); err == nil && info.Mode().IsRegular() {
		return addFile(ctx, live, added, source)
	}
	if err := added.SetAddress(source); err != nil || source == "" {
		// The text is not quoted, because a mistyped URL may still have its password.
		return added, nil, errors.Join(errors.New("that is neither a file nor a URL"), err)
	}
	added.SHA256, warning, err = Download(ctx, live, added)
	return added, warning, err
}

func addFile(ctx context.Context, live *draw.Drawing, c config.Formatter, file string) (_ config.Formatter, warning, err error) {
	file, absErr := filepath.Abs(file)
	data, err := files.Read(file, guest.MaxModuleBytes)
	if err = cmp.Or(absErr, err); err != nil {
		return c, nil, err
	}
	extension, err := extensionOf(data, c.SHA256)
	if err != nil {
		return c, nil, err
	}
	if extension == ".wasm" {
		c.Module = file
	} else {
		c.Script = file
		c.SHA256 = "" // Beside a script, that key would pin the interpreter.
	}
	warning, err = try(ctx, live, c, data, extension)
	return c, warning, err
}

// extensionOf tells a module from a script. If there is a pin, the file must have that digest.
func extensionOf(data []byte, pin string) (string, error) {
	switch digest := files.SHA256(data); {
	case pin != "" && pin != digest:
		return "", fmt.Errorf("the file has sha256 %s, and not %s", digest, pin)
	case bytes.HasPrefix(data, []byte(moduleMagic)):
		return ".wasm", nil
	case len(data) > guest.MaxScriptBytes:
		return "", fmt.Errorf("the file is no module, and is larger than a script's limit of %d MiB", guest.MaxScriptBytes/files.MiB)
	default:
		return ".star", nil
	}
}

// try fails a formatter that does not run or draws nothing, and warns of one that drops errors.
func try(ctx context.Context, live *draw.Drawing, c config.Formatter, data []byte, extension string) (warning, err error) {
	dir, err := os.MkdirTemp("", "topicline-formatter")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "layout"+extension)
	if c, err = FromFile(c, file); err != nil {
		return nil, err
	}
	if err := os.WriteFile(file, data, 0o600); err != nil {
		return nil, err
	}
	uncached := *live
	uncached.Paths.Cache = ""
	faults, err := Check(ctx, io.Discard, &uncached, c)
	for _, fault := range faults {
		if !errors.Is(fault, errDropsError) {
			return nil, fmt.Errorf("it fails its check, on the sample %w", fault)
		}
		warning = fault
	}
	return warning, err
}
