package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const projectFileName = ".topicline.toml"

// ProjectFile is where the project keeps its layout, if it has one.
func (s Site) ProjectFile() string { return filepath.Join(s.Project, projectFileName) }

// LoadWithProject is Load with the project's file laid over the user's. A
// project file that is refused changes nothing; see Config.ProjectErr.
func (s Site) LoadWithProject() Config {
	user := s.Load()
	c, ownModule, err := s.overlay(user)
	if err == nil && ownModule {
		// The pin makes the child check the very bytes that it runs.
		c.Formatter.SHA256, err = s.trustedDigest(c.Formatter)
	}
	if err != nil {
		user.ProjectErr = fmt.Errorf("the project's file is ignored: %w", err)
		return user
	}
	return c
}

// overlay also reports whether the project brings a module of its own. A
// cloned repository is not trusted, so it reads nothing outside the project.
func (s Site) overlay(c Config) (_ Config, ownModule bool, err error) {
	if s.Project == "" {
		return c, false, nil
	}
	if _, err := os.Lstat(s.ProjectFile()); err != nil {
		return c, false, nil //nolint:nilerr // Most projects have none.
	}
	if _, err := s.inProject(s.ProjectFile()); err != nil {
		return c, false, err
	}
	setsFormatter := false
	err = readFile(s.ProjectFile(), func(f *file) keys {
		allowed := c.layoutKeys(f)
		for name := range c.userKeys(f) {
			if allowed[name] == nil {
				allowed[name] = func(any) error { return errors.New("a project may not set this; it belongs in the user's own config") }
			}
		}
		setFormatter := allowed["formatter"]
		allowed["formatter"] = func(value any) error {
			setsFormatter = true
			return setFormatter(value)
		}
		return allowed
	})
	if err != nil || !setsFormatter {
		return c, false, err
	}
	if c.Formatter.Script != "" {
		c.Formatter.Script, err = s.inProject(c.Formatter.Script)
	}
	if ownModule = !isBundledName(c.Formatter.Module); ownModule && err == nil {
		c.Formatter.Module, err = s.inProject(c.Formatter.Module)
	}
	return c, ownModule, err
}

// inProject returns the real path of an ordinary file inside the project.
func (s Site) inProject(path string) (string, error) {
	inside := func(path string) bool {
		relative, err := filepath.Rel(s.Project, path)
		return err == nil && filepath.IsLocal(relative)
	}
	if !inside(path) {
		return "", fmt.Errorf("%s is outside the project; a project may name only its own files", path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if !inside(resolved) {
		return "", fmt.Errorf("%s is a link that leads outside the project; a project may name only its own files", path)
	}
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not an ordinary file", path)
	}
	return resolved, nil
}
