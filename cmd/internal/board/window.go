package board

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// Windows is what the page shows of the agents' windows. The caller fills it in, so that the hub links nothing that follows them.
type Windows struct {
	All []Window
	// Errors are those of the sources, and Unknown says what cannot be known.
	Errors, Unknown []string
}

// A Window is one of them. The page gets those that have a Reason, and its texts must be clean.
type Window struct {
	// Key stands for one need of a window, so that a page which is behind cannot dismiss a question that it has not shown.
	Key    string `json:"key"`
	Name   string `json:"name"`
	Title  string `json:"title,omitempty"`
	Reason string `json:"reason"`
	Sign   string `json:"sign"`
	// Words are what it said, or what its dialog is about.
	Words  string    `json:"words"`
	Folder string    `json:"folder"`
	Since  time.Time `json:"since"`
	Seen   bool      `json:"seen,omitempty"`

	// Number is what its topics have as their window. It is zero on another machine, whose folders mean nothing here either.
	Number int `json:"-"`
	// Dismiss takes it off the list until something new happens there.
	Dismiss func(context.Context) error `json:"-"`
}

// A windowCard is a window that needs a person.
type windowCard struct {
	Window
	// Topics has the keys of the window's own topics, and then of its project's.
	Topics []string `json:"topics,omitempty"`
}

func windowCards(windows []Window, topics []core.Topic) (cards []windowCard) {
	for _, w := range windows {
		if w.Reason != "" {
			cards = append(cards, windowCard{w, topicsOf(w, topics)})
		}
	}
	return cards
}

func topicsOf(w Window, topics []core.Topic) []string {
	if w.Number == 0 {
		return nil
	}
	project := w.Folder
	if root, err := core.ProjectRoot(w.Folder); err == nil && w.Folder != "" {
		project = root
	}
	var own, ofProject []string
	for _, t := range topics {
		switch {
		case t.Value == "":
		case t.Window != 0 && t.Window == w.Number:
			own = append(own, store.Key(t))
		case t.Project != "" && files.SamePath(t.Project, project):
			ofProject = append(ofProject, store.Key(t))
		}
	}
	return append(own, ofProject...)
}

// ShowWindows puts the windows that need a person on the page.
func (b *Board) ShowWindows(windows Windows) {
	b.feed.mutex.Lock()
	defer b.feed.mutex.Unlock()
	b.feed.windows = windows
}

// dismiss takes a window off the list until something new happens there.
func (b *Board) dismiss(w http.ResponseWriter, r *http.Request) {
	b.feed.mutex.Lock()
	windows := b.feed.windows.All
	b.feed.mutex.Unlock()
	i := slices.IndexFunc(windows, func(shown Window) bool { return shown.Reason != "" && shown.Key == r.PathValue("key") })
	if i < 0 {
		fail(w, http.StatusNotFound, "that window has moved on")
	} else if err := windows[i].Dismiss(r.Context()); err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
	} else {
		answer(w, http.StatusOK, struct{}{})
	}
}
