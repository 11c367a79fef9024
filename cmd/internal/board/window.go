package board

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/jump"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// A windowCard is a window that needs a person, as the page needs it.
type windowCard struct {
	Key string `json:"key"`
	// Rank is its place in the order in which the windows need a person.
	Rank   int    `json:"rank"`
	Name   string `json:"name"`
	Title  string `json:"title,omitempty"`
	Reason string `json:"reason"`
	Sign   string `json:"sign"`
	// Words are what it said, or what its dialog is about.
	Words  string    `json:"words"`
	Folder string    `json:"folder"`
	Since  time.Time `json:"since"`
	Seen   bool      `json:"seen,omitempty"`
	// Topics has the keys of the window's own topics, and then of its project's.
	Topics []string `json:"topics,omitempty"`
}

// windowKey stands for one need of a window, so that a page which is behind cannot dismiss a question that it has not shown.
func windowKey(m roster.Member) string { return files.Key(m.NeedID()) }

func windowCards(windows []roster.Member, topics []core.Topic) (cards []windowCard) {
	for _, m := range windows {
		if !m.NeedsPerson() {
			continue
		}
		words := cmp.Or(m.Whole, m.Words(), m.WaitingFor, m.Why())
		cards = append(cards, windowCard{
			Key: windowKey(m), Rank: len(cards), Name: render.Clean(m.Shown()), Title: render.Clean(m.Title),
			Reason: cmp.Or(string(m.Reason), roster.Waiting), Sign: m.Sign(), Words: printable.Text(words),
			Folder: render.Clean(m.Folder), Since: m.Since, Seen: m.Seen, Topics: topicsOf(m, topics),
		})
	}
	return cards
}

func topicsOf(m roster.Member, topics []core.Topic) []string {
	if m.Remote != "" {
		return nil // Its process id and its folder mean nothing on this machine.
	}
	project := m.Folder
	if root, err := core.ProjectRoot(m.Folder); err == nil && m.Folder != "" {
		project = root
	}
	var own, ofProject []string
	for _, t := range topics {
		switch {
		case t.Value == "":
		case t.Window != 0 && t.Window == m.Number():
			own = append(own, store.Key(t))
		case t.Project != "" && files.SamePath(t.Project, project):
			ofProject = append(ofProject, store.Key(t))
		}
	}
	return append(own, ofProject...)
}

// ShowWindows puts the windows that need a person on the page.
func (b *Board) ShowWindows(r fleet.Report) {
	b.feed.mutex.Lock()
	defer b.feed.mutex.Unlock()
	b.feed.windows = r
}

// dismiss takes a window off the list until something new happens there.
func (b *Board) dismiss(w http.ResponseWriter, r *http.Request) {
	b.feed.mutex.Lock()
	windows := b.feed.windows.Members
	b.feed.mutex.Unlock()
	i := slices.IndexFunc(windows, func(m roster.Member) bool { return m.NeedsPerson() && windowKey(m) == r.PathValue("key") })
	if i < 0 {
		fail(w, http.StatusNotFound, "that window has moved on")
	} else if err := jump.Dismiss(r.Context(), b.Publisher.Paths, windows[i]); err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
	} else {
		answer(w, http.StatusOK, struct{}{})
	}
}
