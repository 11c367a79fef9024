package workshop

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/link"
)

const (
	downloadTime = 5 * time.Minute
	maxRedirects = 10
	moduleMagic  = "\x00asm"
)

// Download fetches a module or a script, checks it in the sandbox on a drawing's samples, and stores it under
// its digest, which it returns. If c has a digest, the file must have it. After an error nothing has changed.
func Download(ctx context.Context, live *draw.Drawing, c config.Formatter) (digest string, warning, err error) {
	data, err := fetch(ctx, c.URL)
	if err != nil {
		return "", nil, err
	}
	digest = files.SHA256(data)
	extension := ".star"
	switch {
	case c.SHA256 != "" && c.SHA256 != digest:
		return "", nil, fmt.Errorf("the file has sha256 %s, and not %s", digest, c.SHA256)
	case bytes.HasPrefix(data, []byte(moduleMagic)):
		extension = ".wasm"
	case len(data) > guest.MaxScriptBytes:
		return "", nil, fmt.Errorf("the file is no module, and is larger than a script's limit of %d MiB", guest.MaxScriptBytes/files.MiB)
	}
	if warning, err = try(ctx, live, c, data, extension); err != nil {
		return "", nil, err
	}
	stored := live.Paths.Downloaded(digest, extension)
	unlock, err := files.Lock(filepath.Dir(stored), files.WriterWait)
	if err != nil {
		return "", nil, err
	}
	defer unlock()
	return digest, warning, files.Replace(stored, data)
}

// try fails a formatter that does not run or draws nothing, and warns of one that drops errors.
func try(ctx context.Context, live *draw.Drawing, c config.Formatter, data []byte, extension string) (warning, err error) {
	dir, err := os.MkdirTemp("", "topicline-formatter")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "download"+extension)
	if c, err = FromFile(c, file); cmp.Or(err, os.WriteFile(file, data, 0o600)) != nil {
		return nil, fmt.Errorf("cannot write %s", file)
	}
	uncached := *live
	uncached.Paths.Cache = ""
	faults, err := Check(ctx, io.Discard, &uncached, c)
	for _, fault := range faults {
		if !errors.Is(fault, ErrDropsError) {
			return nil, fmt.Errorf("it fails its check, on the sample %w", fault)
		}
		warning = fault
	}
	return warning, err
}

// checkScheme lets plain http through only where it cannot leave this machine.
func checkScheme(u *url.URL) error {
	if u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()) {
		return nil
	}
	return fmt.Errorf("%s does not start with https://; plain http is only for loopback", u.Redacted())
}

func fetch(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkScheme(request.URL), link.Check(address)); err != nil {
		return nil, err
	}
	client := http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= maxRedirects || next.URL.Scheme != "https" && via[0].URL.Scheme == "https" {
			return errors.New("it redirects too often, or away from https")
		}
		return checkScheme(next.URL)
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), printable.Short(response.Status, 60))
	}
	tooLarge := fmt.Errorf("the file is larger than the limit of %d MiB", guest.MaxModuleBytes/files.MiB)
	if response.ContentLength > guest.MaxModuleBytes {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, guest.MaxModuleBytes+1))
	if err != nil {
		return nil, fmt.Errorf("the download broke off: %w", err)
	}
	if len(data) > guest.MaxModuleBytes {
		return nil, tooLarge
	}
	return data, nil
}
