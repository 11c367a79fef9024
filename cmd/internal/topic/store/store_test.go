package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/test"
)

func TestWhichTopicsShow(t *testing.T) {
	dir, _ := files.Resolve(t.TempDir())
	shop, worktree, other := filepath.Join(dir, "shop"), filepath.Join(dir, "wt"), filepath.Join(dir, "other")
	for name, text := range map[string]string{
		"shop/.git/worktrees/wt/commondir": "../..\n", "wt/.git": "gitdir: ../shop/.git/worktrees/wt\r\n", "other/.git/HEAD": "",
	} {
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

func TestTheNearestTopicOfANameIsPicked(t *testing.T) {
	p := testhome.New(t, "")
	p.Window = 7
	nearestFirst := []core.Topic{
		{Value: "window", Window: 7}, {Value: "project", Project: p.Project}, {Value: "global"},
		{Value: "worktree", Project: testhome.Worktree(p).Project, Repo: repo.Find(p.Project).ID()}, {Value: "shared", Channel: "team"},
	}
	for i := range nearestFirst {
		topics := slices.Concat(nearestFirst[i:], []core.Topic{{Value: "another window", Window: 8}})
		for j := range topics {
			topics[j].Name = "a"
		}
		test.Equal(t, "what is picked", NewView(p).Pick(slices.Clone(topics), "a").Value, nearestFirst[i].Value)
		slices.Reverse(topics)
		test.Equal(t, "what is picked in the other order", NewView(p).Pick(topics, " a").Value, nearestFirst[i].Value)
		test.Equal(t, "what is picked for another name", NewView(p).Pick(topics, "b").Value, "")
	}
}

func TestEveryPlaceIsReadIntoOneListNewestFirst(t *testing.T) {
	p := testhome.New(t, "[channels.team]\ntype = 'nats'\nshow = ['t*']")
	s, at := Open(p), func(minute time.Duration) time.Time { return test.Noon.Add(minute * time.Minute) }
	test.Must(s.Writer().Publish(core.Change{Topic: "a", Value: "1"}, at(1)))
	test.Must(s.Writer().Publish(core.Change{Topic: "b", Value: "4"}, at(4)))
	test.Must(InWindow(s.Writer(), p.WindowFolder(os.Getpid())).Publish(core.Change{Topic: "w", Value: "2"}, at(2)))
	test.Check(mirror.Of(p, "team").Update(func(state *mirror.State) bool {
		state.Topics = []core.Topic{{Name: "t", Value: "3", Updated: at(3)}, {Name: "unwanted", Value: "5", Updated: at(5)}}
		return true
	}))
	values := func(topics []core.Topic, err error) (all string) {
		for _, t := range test.Must(topics, err) {
			all += t.Value
		}
		return all
	}
	test.Equal(t, "all topics", values(s.All(at(9))), "4321")
	test.Equal(t, "those that show outside the window", values(s.Visible(at(9))), "431")
	test.Equal(t, "the channels that are offline", s.Options(0).Offline, []string{"team"})
	test.Equal(t, "the folders", s.Folders(), []string{p.State, p.State, p.State, p.Shared("team")})
	s.Paths.Window = os.Getpid()
	own, found, _ := s.Find("w", at(9))
	_, foundOther, _ := s.Find("x", at(9))
	byKey, _ := s.ByKey(Key(own), at(9))
	_, foundInNoWindow := s.ByKey(Key(core.Topic{Name: "w"}), at(9))
	test.Equal(t, "those that show in the window", values(s.Visible(at(9))), "4321")
	test.Equal(t, "whether its topic is found", found, true)
	test.Equal(t, "whether another name is found", foundOther, false)
	test.Equal(t, "the topic of its key", byKey.Value, "2")
	test.Equal(t, "whether a key without the window finds it", foundInNoWindow, false)
	test.Equal(t, "the count of its folders", len(s.Folders()), 5)
}

func TestWhatMakesTwoRecordsOneTopic(t *testing.T) {
	a := core.Topic{Name: "a"}
	test.Equal(t, "whether another value is the same topic", SameTopic(a, core.Topic{Name: "a", Value: "x"}), true)
	for _, other := range []core.Topic{{Name: "b"}, {Name: "a", Channel: "team"}, {Name: "a", Window: 1}, {Name: "a", Project: "/p"}} {
		test.Equal(t, fmt.Sprintf("whether %+v is the same topic", other), SameTopic(a, other), false)
		test.Equal(t, fmt.Sprintf("whether %+v has the same key", other), Key(a) == Key(other), false)
	}
}

func TestAProcessThatStaysSeesAChangedConfig(t *testing.T) {
	p := testhome.New(t, "size = 5")
	current := Reloading(p)
	test.Equal(t, "the size at first", current().Config.Size, 5)
	test.Write(p.UserConfig, "size = 50")
	test.Equal(t, "the size after an edit", current().Config.Size, 50)
}

func TestWhatBelongsElsewhereIsHiddenEvenIfItIsAllThereIs(t *testing.T) {
	view := NewView(testhome.New(t, ""))
	for name, c := range map[string]struct {
		topics []core.Topic
		want   int
	}{
		"another project's":        {[]core.Topic{{Name: "ci", Value: "v", Project: "/other"}}, 0},
		"another window's":         {[]core.Topic{{Name: "ci", Value: "v", Window: 7}}, 0},
		"one name in two channels": {[]core.Topic{{Name: "ci", Value: "v", Channel: "a"}, {Name: "ci", Value: "v", Channel: "b"}}, 1},
	} {
		test.Equal(t, name, len(view.Filter(c.topics)), c.want)
	}
}

func TestALocalClearDoesNotHideASharedValue(t *testing.T) {
	shared := core.Topic{Name: "ci", Value: "v", Channel: "team"}
	test.Equal(t, "what shows", NewView(testhome.New(t, "")).Filter([]core.Topic{{Name: "ci"}, shared}), []core.Topic{shared})
}
