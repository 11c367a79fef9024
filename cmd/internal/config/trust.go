package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
)

const maxVerified = 64

// trustFile has a line for each trusted module: its sha256, a space, and its path in quotes.
func trustFile(p paths.Paths) string { return filepath.Join(p.State, "trusted-modules") }

// readTrust returns the digest recorded for a module, and the other modules' lines.
func readTrust(p paths.Paths, module string) (digest, others string, err error) {
	data, err := files.ReadOptional(trustFile(p), maxFileBytes)
	if err != nil {
		return "", "", err
	}
	var kept strings.Builder
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if sum, path, _ := strings.Cut(line, " "); path == strconv.Quote(module) {
			digest = sum
		} else {
			kept.WriteString(line + "\n")
		}
	}
	return digest, kept.String(), nil
}

// Trust records the digest of the module that the project's file names.
func Trust(p paths.Paths) (module, digest string, err error) {
	c, ownModule, err := overlay(p.Project, defaults())
	if err != nil {
		return "", "", err
	}
	if !ownModule {
		return "", "", fmt.Errorf("%s names no module of its own; scripts and bundled modules need no trust", projectFile(p.Project))
	}
	module = c.Formatter.Module
	binary, err := files.Read(module, guest.MaxModuleBytes)
	if err != nil {
		return "", "", err
	}
	digest = files.SHA256(binary)
	if err := checkPin(c.Formatter, digest); err != nil {
		return "", "", err
	}
	unlock, err := files.Lock(trustFile(p), files.WriterWait)
	if err != nil {
		return "", "", err
	}
	defer unlock()
	_, others, err := readTrust(p, module)
	if err != nil {
		return "", "", err
	}
	return module, digest, files.Replace(trustFile(p), fmt.Appendf(nil, "%s%s %q\n", others, digest, module))
}

func checkPin(c Formatter, digest string) error {
	if c.SHA256 != "" && c.SHA256 != digest {
		return fmt.Errorf("%s has sha256 %s, not the pinned %s", c.Module, digest, c.SHA256)
	}
	return nil
}

// trustedDigest returns the digest of a project's module, if the user trusts it as it now is.
func trustedDigest(p paths.Paths, c Formatter) (string, error) {
	const fix = "if you trust it, run `topicline formatter trust` in the project"
	digest, _, err := readTrust(p, c.Module)
	if err != nil {
		return "", err
	}
	if digest == "" {
		return "", fmt.Errorf("the project's module %s is not trusted; %s", c.Module, fix)
	}
	info, err := os.Stat(c.Module)
	if err != nil {
		return "", err
	}
	// An empty file remembers the comparison, so most renders do not read the module.
	verified := filepath.Join(p.Cache, "verified", files.Key(c.Module, files.Stamp(info), digest))
	if _, err := os.Stat(verified); err != nil {
		binary, err := files.Read(c.Module, guest.MaxModuleBytes)
		if err != nil {
			return "", err
		}
		if files.SHA256(binary) != digest {
			return "", fmt.Errorf("the project's module %s has changed since it was trusted; %s", c.Module, fix)
		}
		files.Prune(filepath.Dir(verified), maxVerified)
		_ = files.WriteCached(verified, nil)
	}
	return digest, checkPin(c, digest)
}
