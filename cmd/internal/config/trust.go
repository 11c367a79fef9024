package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/wasm"
)

const maxVerified = 64

// trustFile has a line for each trusted module: its sha256, a space, and its path in quotes.
func (s Site) trustFile() string { return filepath.Join(s.State, "trusted-modules") }

// readTrust returns the digest recorded for a module, and the other modules' lines.
func (s Site) readTrust(module string) (digest, others string, err error) {
	data, err := files.ReadText(s.trustFile(), maxFileBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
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
func (s Site) Trust() (module, digest string, err error) {
	c, ownModule, err := s.overlay(defaults())
	if err != nil {
		return "", "", err
	}
	if !ownModule {
		return "", "", fmt.Errorf("%s names no module of its own; scripts and bundled modules need no trust", s.ProjectFile())
	}
	module = c.Formatter.Module
	binary, err := files.Read(module, wasm.MaxModuleBytes)
	if err != nil {
		return "", "", err
	}
	digest = files.SHA256(binary)
	if err := checkPin(c.Formatter, digest); err != nil {
		return "", "", err
	}
	unlock, err := files.Lock(s.trustFile(), files.WriterWait)
	if err != nil {
		return "", "", err
	}
	defer unlock()
	_, others, err := s.readTrust(module)
	if err != nil {
		return "", "", err
	}
	return module, digest, files.Replace(s.trustFile(), fmt.Appendf(nil, "%s%s %q\n", others, digest, module))
}

func checkPin(c Formatter, digest string) error {
	if c.SHA256 != "" && c.SHA256 != digest {
		return fmt.Errorf("%s has sha256 %s, not the pinned %s", c.Module, digest, c.SHA256)
	}
	return nil
}

// trustedDigest returns the digest of a project's module, if the user trusts it as it now is.
func (s Site) trustedDigest(c Formatter) (string, error) {
	const fix = "if you trust it, run `topicline formatter trust` in the project"
	digest, _, err := s.readTrust(c.Module)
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
	verified := filepath.Join(s.Cache, "verified", files.Key(c.Module, files.Stamp(info), digest))
	if _, err := os.Stat(verified); err != nil {
		binary, err := files.Read(c.Module, wasm.MaxModuleBytes)
		if err != nil {
			return "", err
		}
		if files.SHA256(binary) != digest {
			return "", fmt.Errorf("the project's module %s has changed since it was trusted; %s", c.Module, fix)
		}
		files.Prune(filepath.Dir(verified), maxVerified)
		_ = os.MkdirAll(filepath.Dir(verified), 0o700)
		_ = os.WriteFile(verified, nil, 0o600)
	}
	return digest, checkPin(c, digest)
}
