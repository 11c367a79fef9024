package repo

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/files"
)

func TestBranch(t *testing.T) {
	const hash = "3f2c1ab000000000000000000000000000000000\n"
	for want, given := range map[string]map[string]string{
		"feat/x true":          {".git/HEAD": "ref: refs/heads/feat/x\r\n"},
		"3f2c1ab true":         {".git/HEAD": hash},
		"main (rebasing) true": {".git/HEAD": hash, ".git/rebase-merge/head-name": "refs/heads/main\n"},
		"wt true":              {".git": "gitdir: elsewhere\n", "elsewhere/HEAD": "ref: refs/heads/wt"},
		" false":               {".git/HEAD": "ref: refs/heads/.invalid\n"},
		" true":                {".git/HEAD": "rubbish"},
	} {
		root := t.TempDir()
		for name, text := range given {
			if err := files.WriteCached(filepath.Join(root, name), []byte(text)); err != nil {
				t.Fatal(err)
			}
		}
		if name, known := Find(root).Branch(); fmt.Sprint(name, " ", known) != want {
			t.Errorf("got %q, %v; want %s", name, known, want)
		}
	}
}

func FuzzStatus(f *testing.F) {
	const porcelain = "# branch.oid 3f2c1ab99\n# branch.head (detached)\n# branch.ab +2 -1\n1 .M a\n? b\n"
	if got := parseStatus(porcelain); got != (Status{"3f2c1ab", 2, 2, 1}) {
		f.Errorf("%+v", got)
	}
	f.Add(porcelain)
	f.Fuzz(func(t *testing.T, text string) {
		if s := parseStatus(text); s.Changed > strings.Count(text, "\n")+1 || strings.ContainsAny(s.Branch, " \n") {
			t.Fatalf("%+v", s)
		}
	})
}
