// Package hub is a server through which a team shares its topics.
package hub

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/internal/files"
)

const membersVersion = 1

// A Dir is the folder with all that a hub keeps.
type Dir string

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// A Role is what a secret allows.
type Role string

// A Machine connects with NATS, and the others with HTTP.
const (
	Machine  Role = "member"
	Token    Role = "token"
	ReadOnly Role = "read-only token"
)

// A Credential is one secret and its holder. The hub keeps only the secret's hash.
type Credential struct {
	Name    string    `json:"name"`
	Role    Role      `json:"role"`
	Hash    string    `json:"sha256"`
	Created time.Time `json:"created"`
}

type membersFile struct {
	Version int          `json:"version"`
	Members []Credential `json:"members"`
}

func hash(secret string) string { return files.SHA256([]byte(secret)) }

// Members returns everyone who can get in.
func (d Dir) Members() ([]Credential, error) {
	if _, err := os.Stat(string(d)); err != nil {
		return nil, fmt.Errorf("there is no hub in %s; start one with topicline-hub serve --dir, which makes it", d)
	}
	var f membersFile
	data, err := files.ReadOptional(d.path("members.json"), 16*files.MiB)
	if err != nil || data == nil {
		return nil, err
	}
	switch err = json.Unmarshal(data, &f); {
	case err == nil && f.Version == membersVersion:
		return f.Members, nil
	case f.Version > membersVersion:
		return nil, fmt.Errorf("%s was written by a newer topicline-hub; upgrade it", d.path("members.json"))
	default:
		return nil, fmt.Errorf("%s is damaged (%w); restore it from a backup, or remove it and invite everyone again",
			d.path("members.json"), cmp.Or(err, errors.New("it has no version")))
	}
}

func (d Dir) updateMembers(change func([]Credential) ([]Credential, error)) error {
	if _, err := d.Members(); err != nil {
		return err
	}
	unlock, err := files.Lock(d.path("members.json"), files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	members, err := d.Members()
	if err == nil {
		members, err = change(members)
	}
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(membersFile{membersVersion, members}, "", "  ")
	if err != nil {
		return err
	}
	return files.Replace(d.path("members.json"), append(data, '\n'))
}

// Add makes a secret for a name. A name can have one invitation and one token.
func (d Dir) Add(name string, role Role) (secret string, err error) {
	if err := invitation.CheckName(name); err != nil {
		return "", err
	}
	secret = rand.Text()[:invitation.SecretLength]
	return secret, d.updateMembers(func(members []Credential) ([]Credential, error) {
		for _, m := range members {
			if strings.EqualFold(m.Name, name) && (m.Role == Machine) == (role == Machine) {
				return nil, fmt.Errorf("%s is already a %s; choose another name, or revoke it first", m.Name, m.Role)
			}
		}
		return append(members, Credential{name, role, hash(secret), time.Now().UTC().Truncate(time.Second)}), nil
	})
}

// address is where the hub last listened, or empty. It waits for a hub that is starting.
func (d Dir) address() string {
	if _, err := os.Stat(string(d)); err != nil {
		return ""
	}
	if unlock, err := files.Lock(d.path("address"), time.Minute); err == nil {
		defer unlock()
	}
	data, _ := files.ReadStored(d.path("address"), files.MiB)
	return strings.TrimSpace(string(data))
}

// Invite adds a machine. An empty address means the one at which the hub last listened.
func (d Dir) Invite(name, address string) (i invitation.Invitation, err error) {
	if address == "" {
		if address = d.address(); address == "" {
			return i, fmt.Errorf("no hub has run in %s; start topicline-hub serve first, or give --address HOST:PORT", d)
		}
	}
	certificate, err := d.certificate()
	if err != nil {
		return i, err
	}
	i = invitation.Invitation{
		Name:    name,
		Secret:  strings.Repeat("X", invitation.SecretLength),
		Address: address,
		Pin:     invitation.PinOf(certificate.Leaf),
	}
	if _, err := invitation.Parse(i.String()); err != nil {
		return i, cmp.Or(invitation.CheckName(name), fmt.Errorf("the address %.80q is not HOST:PORT", address))
	}
	i.Secret, err = d.Add(name, Machine)
	return i, err
}

// Revoke ends all of a name's secrets. It returns once a hub that is running has cut them off.
func (d Dir) Revoke(name string) error {
	var ended []Credential
	err := d.updateMembers(func(members []Credential) (kept []Credential, err error) {
		for _, m := range members {
			if strings.EqualFold(m.Name, name) {
				ended = append(ended, m)
			} else {
				kept = append(kept, m)
			}
		}
		if len(ended) == 0 {
			return nil, fmt.Errorf("%.64q is not a member; topicline-hub members lists them", name)
		}
		return kept, nil
	})
	for start := time.Now(); err == nil && files.IsLocked(d.path("serve")); time.Sleep(10 * time.Millisecond) {
		admitted, _ := files.ReadStored(d.path("admitted"), 16*files.MiB)
		if !slices.ContainsFunc(ended, func(m Credential) bool { return bytes.Contains(admitted, []byte(m.Hash)) }) {
			break
		}
		if time.Since(start) > files.WriterWait {
			return fmt.Errorf("%s is revoked, but the running hub has not confirmed it; restart the hub", name)
		}
	}
	return err
}
