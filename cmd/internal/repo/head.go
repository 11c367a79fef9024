package repo

import (
	"encoding/hex"
	"path/filepath"
	"strings"

	"github.com/topicline/topicline/internal/files"
)

const shortHash = 7

// Branch names what is checked out. known is false where only git can tell, as with reftable.
func (r Repo) Branch() (name string, known bool) {
	head := readLine(filepath.Join(r.GitDir, "HEAD"))
	if ref, found := strings.CutPrefix(head, "ref: "); found && ref != reftableHead {
		return strings.TrimPrefix(ref, "refs/heads/"), true
	}
	for _, folder := range []string{"rebase-merge", "rebase-apply"} {
		if name, found := strings.CutPrefix(readLine(filepath.Join(r.GitDir, folder, "head-name")), "refs/heads/"); found {
			return name + " (rebasing)", true
		}
	}
	if _, err := hex.DecodeString(head); err == nil && len(head) > shortHash {
		return head[:shortHash], true
	}
	return "", head != "ref: "+reftableHead
}

// reftableHead is what HEAD says in a repository that keeps its refs in tables.
const reftableHead = "refs/heads/.invalid"

// stamp changes with a checkout, a commit, a fetch, and whatever else touches the index.
func (r Repo) stamp() string {
	return files.Stamps(filepath.Join(r.GitDir, "HEAD"), filepath.Join(r.GitDir, "index"),
		filepath.Join(r.GitDir, "reftable", "tables.list"), filepath.Join(r.GitDir, "FETCH_HEAD"))
}
