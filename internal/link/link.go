// Package link decides which URLs a topic may lead to.
package link

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxBytes = 2 << 10

// Check accepts an http or https URL of up to 2 KiB that has nothing in it
// which could end a terminal's link or hide its target.
func Check(address string) error {
	if len(address) > maxBytes {
		return fmt.Errorf("url is %d bytes long; the limit is 2 KiB (%d bytes)", len(address), maxBytes)
	}
	if !utf8.ValidString(address) || strings.ContainsFunc(address, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return errors.New("url has a space or a control character; write a space as %20")
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return errors.New("url must start with https:// or http:// and name a host")
	}
	return nil
}

// Bare returns a URL without the parts that may hold a secret: the user, the password, the query and the fragment.
func Bare(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path, RawPath: parsed.RawPath}).String()
}

// ASCII returns a checked URL as a terminal's link needs it, with other bytes percent-encoded.
func ASCII(address string) string {
	var out strings.Builder
	for _, b := range []byte(address) {
		if b < utf8.RuneSelf {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
