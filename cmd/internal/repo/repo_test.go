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
	const porcelain = "# branch.oid 3f2c1ab99\x00# branch.head (detached)\x00# branch.ab +2 -1\x00" +
		"1 .M N... 100644 100644 100644 aa aa a b\x002 R. N... 100644 100644 100644 aa aa R100 new\x00old\x00? b\x00"
	s, entries := parseStatus(porcelain)
	if s.Branch != "3f2c1ab" || s.Ahead != 2 || s.Behind != 1 || len(entries) != 3 || entries[0] != (entry{"a b", "aa", true, false}) {
		f.Errorf("%+v, %+v", s, entries)
	}
	f.Add(porcelain)
	f.Add("1 short")
	f.Fuzz(func(t *testing.T, text string) {
		if s, entries := parseStatus(text); len(entries) > strings.Count(text, "\x00")+1 || strings.ContainsAny(s.Branch, " \n") {
			t.Fatalf("%+v", s)
		}
	})
}
