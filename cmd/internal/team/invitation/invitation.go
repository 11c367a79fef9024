// Package invitation is the line of text with which a machine joins a hub.
package invitation

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"net/url"
	"strings"

	"github.com/topicline/topicline/internal/files"
)

// Prefix starts every invitation.
const Prefix = "topicline://"

// SecretLength is the length of what crypto/rand.Text returns.
const SecretLength = 26

// An Invitation is all that one member needs. Its String is a secret.
type Invitation struct {
	Name, Secret string
	// Address is the hub's host and port.
	Address string
	// Pin stands for the hub's public key.
	Pin string
}

func (i Invitation) String() string {
	return Prefix + i.Name + ":" + i.Secret + "@" + i.Address + "/" + i.Pin
}

// PinOf returns the pin of a certificate. It outlasts a renewal that keeps the key.
func PinOf(certificate *x509.Certificate) string {
	return files.SHA256(certificate.RawSubjectPublicKeyInfo)
}

// CheckName reports whether a name can be a member's, which is also part of a NATS subject.
func CheckName(name string) error {
	const allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."
	if name == "" || len(name) > 64 || strings.Trim(name, allowed) != "" || strings.ContainsAny(name[:1], "-._") {
		return errors.New("a name is 1 to 64 letters, digits, dots, dashes and underscores, and starts with a letter or a digit")
	}
	return nil
}

// Inbox is the prefix of the subjects on which only this member can listen.
func Inbox(name string) string { return "_INBOX_" + strings.ReplaceAll(name, ".", "=") }

// Parse reads an invitation as people paste it: in quotes, or wrapped by a mail program. No error repeats it.
func Parse(text string) (Invitation, error) {
	text = strings.Trim(strings.Join(strings.Fields(strings.TrimPrefix(text, files.BOM)), ""), "\"'`<>“”‘’")
	if !strings.HasPrefix(text, Prefix) {
		return Invitation{}, errors.New("this is not an invitation; `topicline-hub invite NAME` prints one, which starts with " + Prefix)
	}
	if u, err := url.Parse(text); err == nil && u.Hostname() != "" && u.Port() != "" {
		i := Invitation{Name: u.User.Username(), Address: u.Host, Pin: strings.TrimPrefix(u.Path, "/")}
		i.Secret, _ = u.User.Password()
		pin, err := hex.DecodeString(i.Pin)
		if err == nil && len(pin) == sha256.Size && CheckName(i.Name) == nil && len(i.Secret) == SecretLength && i.String() == text {
			return i, nil
		}
	}
	return Invitation{}, errors.New("the invitation is cut short or changed; copy the whole line again")
}
