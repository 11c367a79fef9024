package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
)

const maxVerified = 64

func trustLine(line string) (digest, name string) {
	digest, quoted, _ := strings.Cut(strings.TrimSpace(line), " ")
	name, _ = strconv.Unquote(quoted) // A damaged line names nothing.
	return digest, name
}

// readTrust returns the trusted digests by the modules' names.
func readTrust(p paths.Paths) (map[string]string, error) {
	data, err := files.ReadOptional(p.TrustedModules(), maxFileBytes)
	trusted := map[string]string{}
	for line := range strings.Lines(string(data)) {
		if digest, name := trustLine(line); name != "" {
			trusted[name] = digest
		}
	}
	return trusted, err
}

// trustNames are the names under which a project's formatter is recorded. A file has its path,
// and another in its repository's git folder, which holds after its worktree has been removed.
func trustNames(c Formatter) []string {
	if c.URL != "" {
		return []string{c.address + " " + c.SHA256}
	}
	if id := repo.Find(c.Project).ID(); id != "" {
		return []string{c.Module, id + strings.TrimPrefix(c.Module, c.Project)}
	}
	return []string{c.Module}
}

// ToTrust returns the project's formatter, if it is one that needs trust.
func ToTrust(p paths.Paths) (Formatter, error) {
	c, ownModule, err := overlay(p.Project, Defaults())
	if err == nil && !ownModule {
		err = fmt.Errorf("%s names no module of its own; scripts and bundled modules need no trust", projectFile(p.Project))
	}
	return c.Formatter, err
}

// Trust records the digest of a formatter that ToTrust returned.
func Trust(p paths.Paths, c Formatter) (digest string, err error) {
	digest = c.SHA256
	if c.URL == "" {
		binary, err := files.Read(c.Module, guest.MaxModuleBytes)
		if digest = files.SHA256(binary); err != nil || checkPin(c, digest) != nil {
			return "", cmp.Or(err, checkPin(c, digest))
		}
	}
	unlock, err := files.Lock(p.TrustedModules(), files.WriterWait)
	if err != nil {
		return "", err
	}
	defer unlock()
	stored, err := files.ReadOptional(p.TrustedModules(), maxFileBytes)
	if err != nil {
		return "", err
	}
	names := trustNames(c)
	if r := repo.Find(c.Project); r.GitDir == r.Common {
		names = names[:1] // The main worktree is there for as long as any other is.
	}
	var lines []byte
	for line := range strings.Lines(string(stored)) {
		if _, name := trustLine(line); !slices.Contains(names, name) {
			lines = fmt.Appendln(lines, strings.TrimSpace(line))
		}
	}
	for _, name := range names {
		lines = fmt.Appendf(lines, "%s %q\n", digest, name)
	}
	return digest, files.Replace(p.TrustedModules(), lines)
}

func checkPin(c Formatter, digest string) error {
	if c.SHA256 != "" && c.SHA256 != digest {
		return fmt.Errorf("%s has sha256 %s, not the pinned %s", c.Module, digest, c.SHA256)
	}
	return nil
}

// trustedDigests are those of a formatter, and of the file at its place in the repository's other worktrees.
func trustedDigests(trusted map[string]string, c Formatter) (digests []string) {
	names := trustNames(c)
	for name, digest := range trusted {
		root, isAtItsPlace := strings.CutSuffix(name, strings.TrimPrefix(c.Module, c.Project))
		if slices.Contains(names, name) || len(names) > 1 && isAtItsPlace && repo.Find(root).ID() == repo.Find(c.Project).ID() {
			digests = append(digests, digest)
		}
	}
	return digests
}

// trustedDigest returns the digest of a project's module, if the user trusts it as it now is.
func trustedDigest(p paths.Paths, c Formatter) (string, error) {
	const fix = "if you trust it, run `topicline formatter trust` in the project"
	trusted, err := readTrust(p)
	if err != nil {
		return "", err
	}
	digests := trustedDigests(trusted, c)
	if len(digests) == 0 {
		return "", fmt.Errorf("the project's module %s is not trusted; %s", cmp.Or(c.URL, c.Module), fix)
	}
	if c.URL != "" {
		return c.SHA256, nil
	}
	info, err := os.Stat(c.Module)
	if err != nil {
		return "", err
	}
	// An empty file remembers the comparison, so most renders do not read the module.
	verified := func(digest string) string {
		return filepath.Join(p.Cache, "verified", files.Key(c.Module, files.Stamp(info), digest))
	}
	for _, digest := range digests {
		if _, err := os.Stat(verified(digest)); err == nil {
			return digest, checkPin(c, digest)
		}
	}
	binary, err := files.Read(c.Module, guest.MaxModuleBytes)
	if err != nil {
		return "", err
	}
	digest := files.SHA256(binary)
	if !slices.Contains(digests, digest) {
		return "", fmt.Errorf("the project's module %s has changed since it was trusted; %s", c.Module, fix)
	}
	files.Prune(filepath.Dir(verified(digest)), maxVerified)
	_ = files.WriteCached(verified(digest), nil)
	return digest, checkPin(c, digest)
}
