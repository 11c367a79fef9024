package workshop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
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
)

// Download fetches a module or a script, checks it in the sandbox on a drawing's samples, and stores it under
// its digest, which it returns. If c has a digest, the file must have it. After an error nothing has changed.
func Download(ctx context.Context, live *draw.Drawing, c config.Formatter) (digest string, warning, err error) {
	data, err := fetch(ctx, c.Address())
	if err != nil {
		return "", nil, err
	}
	digest = files.SHA256(data)
	extension, err := extensionOf(data, c.SHA256)
	if err != nil {
		return "", nil, err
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

// checkScheme lets plain http through only where it cannot leave this machine.
func checkScheme(u *url.URL) error {
	if u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()) {
		return nil
	}
	return fmt.Errorf("%s does not start with https://; plain http is only for loopback", link.Bare(u.String()))
}

// fetch takes an address that link.Check has passed.
func fetch(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if err := checkScheme(request.URL); err != nil {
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
		// The client's own error quotes the whole URL.
		return nil, fmt.Errorf("cannot fetch %s: %w", link.Bare(address), errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", link.Bare(address), printable.Short(response.Status, 60))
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
