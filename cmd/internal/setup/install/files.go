package install

import (
	"maps"
	"os"
	"slices"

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
		p.add(Step{Path: path, Changes: []string{what}, writes: []write{{path: path, data: []byte(text)}}, byHand: text})
	}
}

func (p *Plan) uninstallFiles(c *changes) {
	for _, path := range slices.Sorted(maps.Keys(c.Files)) {
		switch present, missing, _ := readText(path); {
		case missing:
		case files.SHA256([]byte(present)) != c.Files[path] || !isRegular(path):
			p.note("%s is not as topicline wrote it, so it stays.", path)
		default:
			p.add(Step{Path: path, Changes: []string{"remove it"}, writes: []write{{path: path, isProgram: isExecutable(path)}}})
		}
	}
}

// isRegular is false for a file that has become a link, which is the user's.
func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}
