package install

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/internal/files"
)

// installFile writes a whole file of ours, unless someone else's is there.
func (p *Plan) installFile(c *changes, path, text, what string) {
	present, missing, err := readText(path)
	switch digest := files.SHA256([]byte(present)); {
	case present == text:
	case err != nil || !missing && digest != c.Files[path]:
		p.note("%s is not as topicline wrote it, so it is left alone.", path)
	default:
		if c.Files == nil {
			c.Files = map[string]string{}
		}
		c.Files[path] = files.SHA256([]byte(text))
		p.add(Step{Path: path, Changes: []string{what}, writes: []write{{path, []byte(text)}}, byHand: text})
	}
}

func (p *Plan) uninstallFiles(c *changes) {
	for _, path := range slices.Sorted(maps.Keys(c.Files)) {
		switch present, missing, _ := readText(path); {
		case missing:
		case files.SHA256([]byte(present)) != c.Files[path] || !isRegular(path):
			p.note("%s is not as topicline wrote it, so it stays.", path)
		default:
			p.add(Step{Path: path, Changes: []string{"remove it"}, writes: []write{{path: path}}})
		}
	}
}

// isRegular is false for a file that has become a link, which is the user's.
func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

const starterConfig = "# Change the look with `topicline config pick`. For topics alone, delete the next line.\n" + config.Starter + `
grow = true

# When an agent runs one of these commands, its outcome becomes a topic.
` + checks.Usual

// offerConfig gives a whole line to someone who has neither a status line nor a config.
// The file stays for as long as any host draws with it.
func (s session) offerConfig(hasNoLine bool) {
	path, firstStep := s.paths.UserConfig, len(s.Steps)
	if _, err := os.Lstat(path); s.record.Homes[path] != nil {
		s.share(path)
	} else if hasNoLine && errors.Is(err, fs.ErrNotExist) && checkWritable(path) == nil {
		s.installFile(s.share(path), path, starterConfig, "show the folder, branch, model, context, limits, cost and who needs you")
		s.noteFolders(s.share(path), path, firstStep)
	}
}
