//go:build unix

package e2e

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// nginxConfig leaves every setting of the proxy at its default. A single process ends with the test.
const nginxConfig = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
	server {
		listen %s ssl;
		ssl_certificate ../hub/cert.pem;
		ssl_certificate_key ../hub/key.pem;
		location /board/ { proxy_pass %s; }
	}
}`

func TestTheBoardBehindNginx(t *testing.T) {
	h := newHub(t)
	program, page := h.optional("nginx"), h.browser(chromedp.IgnoreCertErrors)
	alice, token := h.member("alice"), h.succeeded(h.admin("token", "wall"))
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	front := free.Addr().String()
	startHub := func(address string) {
		kill(h.process)
		h.start("--behind-tls-proxy", "--http", address)
	}
	startProxy := func() (stop func()) {
		h.write("nginx/nginx.conf", fmt.Sprintf(nginxConfig, front, h.web))
		proxy := h.command(program, "-p", h.path("nginx"), "-c", "nginx.conf", "-e", "error.log")
		h.startServer(proxy)
		h.becomes(func() string {
			conn, err := net.Dial("tcp", front)
			if err != nil {
				return h.read("nginx/error.log") + err.Error()
			}
			return fmt.Sprint(conn.Close())
		}, "<nil>")
		return func() { kill(proxy) }
	}
	startHub("127.0.0.1:0")
	free.Close()
	stopProxy := startProxy()
	page.run(chromedp.Navigate("https://" + front + "/board/?token=" + token))
	page.shows("#live", "Live")
	alice.ok("publish", "ci", "through the stream", "--channel", "team")
	page.shows("#groups .value", "through the stream")

	kill(h.process)
	page.shows("#live", "Offline")
	page.focusAndType("#note-text", "a note"+kb.Enter)
	page.shows("#toast span",
		"A proxy answered 502 in place of the board, so the note may or may not be added. Press Add again: it will not be added twice.")
	startHub(strings.Trim(strings.TrimPrefix(h.web, "http:"), "/"))
	page.shows("#live", "Live")
	page.run(chromedp.KeyEvent(kb.Enter))
	page.shows("#groups .value", "through the stream|a note")

	// The page keeps its cookie when the hub moves to another port behind the same address.
	stopProxy()
	startHub("127.0.0.1:0")
	startProxy()
	alice.ok("publish", "ci", "after the move", "--channel", "team")
	page.shows("#groups .value", "after the move|a note")
}
