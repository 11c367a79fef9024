package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// maxJointBytes bounds a project's separator and ellipsis, which are repeated for every topic.
const maxJointBytes = 64

func projectFile(project string) string { return filepath.Join(project, ".topicline.toml") }

// LoadWithProject is Load with the project's file laid over the user's. A
// project file that is refused changes nothing; see Config.ProjectErr.
func LoadWithProject(p paths.Paths) Config { return Load(p).WithProject(p) }

// WithProject is LoadWithProject for the user's settings, once they are read.
func (c Config) WithProject(p paths.Paths) Config {
	user := c
	if !user.ProjectConfig {
		return user
	}
	c, ownModule, err := overlay(p.Project, user)
	if err == nil && ownModule {
		// The pin makes the child check the very bytes that it runs.
		c.Formatter.SHA256, err = trustedDigest(p, c.Formatter)
	}
	if err != nil {
		user.ProjectErr = fmt.Errorf("the project's file is ignored: %w", err)
		return user
	}
	return c
}

// overlay also reports whether the project brings a module of its own. A
// cloned repository is not trusted, so it reads nothing outside the project.
func overlay(project string, c Config) (_ Config, ownModule bool, err error) {
	if project == "" {
		return c, false, nil
	}
	if _, err := os.Lstat(projectFile(project)); err != nil {
		return c, false, nil //nolint:nilerr // Most projects have none.
	}
	if _, err := inProject(project, projectFile(project)); err != nil {
		return c, false, err
	}
	c.ProjectFile = projectFile(project)
	err = readFile(files.ReadStored, projectFile(project), func(f *file) keys {
		allowed := c.layoutKeys(f)
		for name := range c.userKeys(f) {
			if allowed[name] == nil {
				allowed[name] = func(any) error { return errors.New("a project may not set this; it belongs in the user's own config") }
			}
		}
		allowed["separator"], allowed["ellipsis"] = shortText(&c.Separator, maxJointBytes), shortText(&c.Ellipsis, maxJointBytes)
		allowed["theme"] = c.setTheme(f, func(path string) (string, error) { return inProject(project, path) })
		setFormatter := allowed["formatter"]
		allowed["formatter"] = func(value any) error {
			defer func() { c.Formatter.Project = project }()
			return setFormatter(value)
		}
		return allowed
	})
	if err != nil || c.Formatter.Project == "" {
		return c, false, err
	}
	if c.Formatter.Script != "" {
		c.Formatter.Script, err = inProject(project, c.Formatter.Script)
	}
	if !c.Formatter.IsBundled() && err == nil {
		c.Formatter.Module, err = inProject(project, c.Formatter.Module)
	}
	return c, !c.Formatter.IsBundled() || c.Formatter.URL != "", err
}

// FormatterToTry is the formatter in force once the project's is trusted, for a person who asks to run it.
func FormatterToTry(p paths.Paths) (Formatter, error) {
	c, _, err := overlay(p.Project, Load(p))
	return c.Formatter, cmp.Or(err, c.Err)
}

// inProject returns the real path of an ordinary file inside the project.
func inProject(project, path string) (string, error) {
	inside := func(path string) bool {
		relative, err := filepath.Rel(project, path)
		return err == nil && filepath.IsLocal(relative)
	}
	if !inside(path) {
		return "", fmt.Errorf("%s is outside the project; a project may name only its own files", path)
	}
	resolved, err := files.Resolve(path)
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
