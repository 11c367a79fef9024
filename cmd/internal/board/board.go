// Package board serves the topics over HTTP, as a live page and as JSON.
package board

import (
	"context"
	"crypto/tls"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/pflag"

	"github.com/topicline/topicline/cmd/internal/topic/publish"
)

const (
	maxConnections = 1024
	// ioTime is how long a client may take to send a request, or to take an answer or an event.
	ioTime = 10 * time.Second
)

// A Board shows one user's topics, or a hub's.
type Board struct {
	Title     string
	Publisher *publish.Publisher
	// Channel, if set, is the shared channel that takes every publish, in the name of the token's holder.
	Channel string
	// Admit says whose token this is. It is asked again for as long as a page is open.
	// It fails with ErrUnknownToken, or with the reason for which it cannot tell.
	Admit func(token string) (Holder, error)

	address Address
	feed    feed
	rates   rates
	// undos has each undo by its id, and notes the outcome of each recent note by the id that its page gave it.
	undos, notes sync.Map
}

// ErrUnknownToken means that a token is wrong or has been revoked.
var ErrUnknownToken = errors.New(
	"the token is missing, wrong or revoked; open the URL that ends with ?token=, or send Authorization: Bearer TOKEN")

// A Holder is whoever has a token.
type Holder struct {
	Name     string
	ReadOnly bool
}

// An Address is where a board listens, and how it is kept private on the way.
type Address struct {
	Listen    string
	Cert, Key string
	// Proxied says that a proxy in front does TLS.
	Proxied bool
}

// AddFlags adds the flags for all but Listen.
func (a *Address) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.Cert, "tls-cert", "", "serve the page over TLS, with the certificate in `FILE`")
	flags.StringVar(&a.Key, "tls-key", "", "the `FILE` with that certificate's key")
	flags.BoolVar(&a.Proxied, "behind-tls-proxy", false, "a proxy in front of the page does TLS")
}

func (a Address) isSecure() bool { return a.Cert != "" || a.Proxied }

// Listen opens an address, unless tokens would cross a network in the clear. It returns the page's URL.
func (b *Board) Listen(a Address) (l net.Listener, url string, err error) {
	address, err := net.ResolveTCPAddr("tcp", a.Listen)
	switch {
	case err != nil:
		return nil, "", fmt.Errorf("%w; write the address like 127.0.0.1:8080", err)
	case (a.Cert == "") != (a.Key == ""):
		return nil, "", errors.New("--tls-cert and --tls-key go together")
	case !address.IP.IsLoopback() && !a.isSecure():
		return nil, "", fmt.Errorf("%s is beyond loopback, so it needs --tls-cert and --tls-key, or --behind-tls-proxy", a.Listen)
	}
	var certificate tls.Certificate
	if a.Cert != "" {
		if certificate, err = tls.LoadX509KeyPair(a.Cert, a.Key); err != nil {
			return nil, "", fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
	}
	if l, err = net.Listen("tcp", address.String()); err != nil {
		return nil, "", err
	}
	host, _, _ := net.SplitHostPort(a.Listen)
	if address.IP == nil || address.IP.IsUnspecified() {
		host, _ = os.Hostname()
	}
	a.Listen = net.JoinHostPort(host, strconv.Itoa(l.Addr().(*net.TCPAddr).Port))
	b.address = a
	if a.Cert == "" {
		return l, "http://" + a.Listen + "/", nil
	}
	return tls.NewListener(
		l,
		&tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12},
	), "https://" + a.Listen + "/", nil
}

// Serve answers on what Listen returned, until ctx ends.
func (b *Board) Serve(ctx context.Context, l net.Listener) error {
	var open atomic.Int32
	server := &http.Server{
		Handler: b.guard(b.routes()), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: ioTime / 2, ReadTimeout: ioTime, WriteTimeout: 3 * ioTime, IdleTimeout: 3 * ioTime, MaxHeaderBytes: 32 << 10,
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
		ConnState: func(conn net.Conn, state http.ConnState) {
			if state == http.StateNew && open.Add(1) > maxConnections {
				conn.Close()
			} else if state == http.StateClosed {
				open.Add(-1)
			}
		},
	}
	go b.watch(ctx)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_ = server.Shutdown(ctx) // Whoever is still there is cut off next.
	return server.Close()
}

//go:embed page
var page embed.FS

func serveFile(w http.ResponseWriter, status int, file string) {
	// The system's table of types is often wrong for scripts, and the browser would then refuse them.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	w.Header().Set("Content-Type", types[path.Ext(file)]+"; charset=utf-8")
	w.WriteHeader(status)
	data, _ := page.ReadFile("page/" + file)
	_, _ = w.Write(data)
}

func (b *Board) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { serveFile(w, http.StatusOK, "index.html") })
	for _, file := range []string{"board.css", "actions.js", "board.js", "layout.js", "stream.js", "toasts.js", "topics.js", "icon.svg"} {
		mux.HandleFunc("GET /"+file, func(w http.ResponseWriter, _ *http.Request) { serveFile(w, http.StatusOK, file) })
	}
	mux.HandleFunc("POST /clear/{key}", b.clear)
	mux.HandleFunc("POST /dismiss/{key}", b.dismiss)
	mux.HandleFunc("POST /notes", b.addNote)
	mux.HandleFunc("POST /undo/{id}", b.undo)
	mux.HandleFunc("GET /events", b.events)
	mux.HandleFunc("GET /history", b.history)
	mux.HandleFunc("GET /topics", b.list)
	mux.HandleFunc("PUT /topics/{name...}", b.change)
	mux.HandleFunc("DELETE /topics/{name...}", b.change)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fail(w, http.StatusNotFound, usage) })
	for _, route := range []string{"/topics", "/topics/"} {
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Allow", map[string]string{"/topics": "GET, HEAD", "/topics/": "PUT, DELETE"}[route])
			fail(w, http.StatusMethodNotAllowed, usage)
		})
	}
	return mux
}

const usage = "there is no such route; use GET /topics, PUT /topics/NAME or DELETE /topics/NAME"
