package board

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/time/rate"
)

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cache-Control":                "no-store",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
}

// A visitor is who made a request.
type visitor struct {
	Holder
	token string
}

type visitorKey struct{}

func visitorOf(r *http.Request) visitor { return r.Context().Value(visitorKey{}).(visitor) }

// guard lets through only requests with a token that no other site has caused.
func (b *Board) guard(next http.Handler) http.Handler {
	// A browser sends a cookie to every port of a host, so two boards there need two names.
	_, port, _ := net.SplitHostPort(b.address.Listen)
	cookie := http.Cookie{
		Name:     cookiePrefix + port,
		Path:     "/",
		MaxAge:   400 * 24 * 60 * 60,
		HttpOnly: true,
		Secure:   b.address.isSecure(),
		SameSite: http.SameSiteLaxMode, // A link from another site opens the page. isForeign turns away all else that one causes.
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range safetyHeaders {
			w.Header().Set(name, value)
		}
		isWrite, isPage := r.Method != http.MethodGet && r.Method != http.MethodHead, r.URL.Path == "/" && r.Method == http.MethodGet
		token, fromURL := b.tokenOf(r, cookie.Name), isPage && r.URL.Query().Has("token")
		if fromURL {
			token = r.URL.Query().Get("token")
		}
		holder, refusal := b.Admit(token)
		switch {
		case !b.answersTo(r.Host):
			fail(w, http.StatusForbidden, "this board answers only to its own address; behind a proxy, start it with --behind-tls-proxy")
		case isForeign(r) && (!isPage || r.Header.Get("Sec-Fetch-Dest") != "document"): // A link to the page may be followed.
			fail(w, http.StatusForbidden, "this request comes from another site")
		case errors.Is(refusal, ErrUnknownToken):
			w.Header().Set("WWW-Authenticate", "Bearer")
			if isPage && strings.Contains(r.Header.Get("Accept"), "text/html") {
				serveFile(w, http.StatusUnauthorized, "denied.html")
				return
			}
			fail(w, http.StatusUnauthorized, refusal.Error())
		case refusal != nil:
			fail(w, http.StatusServiceUnavailable, refusal.Error())
		case isWrite && holder.ReadOnly:
			fail(w, http.StatusForbidden, "this token is read-only")
		case !b.rates.allow(holder.Name, isWrite):
			w.Header().Set("Retry-After", "1")
			fail(
				w,
				http.StatusTooManyRequests,
				fmt.Sprintf("too many requests; the limit for a token is %d writes and %d reads a second", writeRate, readRate),
			)
		default:
			if set := cookie; fromURL {
				set.Value = token
				http.SetCookie(w, &set)
			}
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), visitorKey{}, visitor{holder, token})))
		}
	})
}

const cookiePrefix = "topicline-"

func (b *Board) tokenOf(r *http.Request, cookieName string) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	if cookie, err := r.Cookie(cookieName); err == nil {
		return cookie.Value
	}
	// Behind a proxy, a page keeps its address and its cookie when the board moves to another port.
	for _, cookie := range r.Cookies() {
		if !strings.HasPrefix(cookie.Name, cookiePrefix) {
			continue
		}
		if _, err := b.Admit(cookie.Value); err == nil {
			return cookie.Value
		}
	}
	return ""
}

// answersTo turns away a name that was made to point here. With TLS, the certificate does that.
func (b *Board) answersTo(hostAndPort string) bool {
	host, own := (&url.URL{Host: hostAndPort}).Hostname(), (&url.URL{Host: b.address.Listen}).Hostname()
	return b.address.isSecure() || strings.EqualFold(host, "localhost") || strings.EqualFold(host, own) || net.ParseIP(host).IsLoopback()
}

// isForeign is like http.CrossOriginProtection, which lets every read through.
func isForeign(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	_, origin, _ := strings.Cut(r.Header.Get("Origin"), "://")
	return r.Header.Get("Origin") != "" && origin != r.Host
}

// A token may make this many requests a second, and save up for burstSeconds.
const writeRate, readRate, burstSeconds = 50, 200, 5

// rates has two limiters for each holder.
type rates struct{ limiters sync.Map }

func (r *rates) allow(holder string, isWrite bool) bool {
	perSecond := readRate
	if isWrite {
		perSecond = writeRate
	}
	limiter, _ := r.limiters.LoadOrStore(fmt.Sprint(isWrite, holder), rate.NewLimiter(rate.Limit(perSecond), burstSeconds*perSecond))
	return limiter.(*rate.Limiter).Allow()
}
