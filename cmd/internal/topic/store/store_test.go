package store

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

func TestWhichTopicsShow(t *testing.T) {
	dir, _ := files.Resolve(t.TempDir())
	shop, worktree, other := filepath.Join(dir, "shop"), filepath.Join(dir, "wt"), filepath.Join(dir, "other")
	for name, text := range map[string]string{"shop/.git/worktrees/wt/commondir": "../..\n", "wt/.git": "gitdir: ../shop/.git/worktrees/wt\r\n", "other/.git/HEAD": ""} {
		if err := files.WriteCached(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	topics := []core.Topic{
		{Name: "a", Value: "shared-a", Channel: "team"}, {Name: "s", Value: "shared-s", Channel: "team"},
		{Name: "a", Value: "global-a"}, {Name: "b", Value: "global-b"},
		{Name: "a", Value: "shop-a", Project: shop}, {Name: "b", Value: "wt-b", Project: worktree},
		{Name: "r", Value: "wt-r", Project: worktree, Repo: repo.Find(shop).ID()}, {Name: "s"},
	}
	for want, p := range map[string]paths.Paths{
		"shared-s global-b shop-a wt-r":  {Project: shop},
		"shared-s global-a wt-b wt-r":    {Project: worktree},
		"shared-s global-a global-b":     {Project: other},
		"shared-s global-b shop-a wt-r ": {Project: worktree, Launch: shop},
	} {
		var got []string
		for _, topic := range NewView(p).Filter(slices.Clone(topics)) {
			got = append(got, topic.Value)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%+v: %q", p, got)
		}
	}
}

func TestAnotherConfigNeverShortensWhatAWriteKeeps(t *testing.T) {
	for _, c := range []struct {
		user, override string
		want           time.Duration
	}{
		{"ttl = '2h'", "ttl = '1h'", 2 * time.Hour}, {"ttl = '2h'", "ttl = '3h'", 3 * time.Hour},
		{"ttl = 2", "ttl = '1h'", 0}, {"ttl = '2h'", "ttl = 1", 0},
	} {
		p := paths.Paths{UserConfig: filepath.Join(t.TempDir(), "user"), Override: filepath.Join(t.TempDir(), "override")}
		if err := errors.Join(files.WriteCached(p.UserConfig, []byte(c.user)), files.WriteCached(p.Override, []byte(c.override))); err != nil {
			t.Fatal(err)
		}
		if got := Open(p).Writer().TTL; got != core.Duration(c.want) {
			t.Errorf("%+v: %v", c, got)
		}
	}
}
