package board

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/limits"
)

// undoTime is a little longer than the minute for which the page offers Undo.
const undoTime = 90 * time.Second

// An undo stays in the server, so that a page can put back only what was really there, and only what its own token changed.
type undo struct {
	token string
	run   func(context.Context) error
}

// act makes a change that the page can undo.
func (b *Board) act(r *http.Request, request publish.Request) (publish.Result, map[string]string, error) {
	request.Undoable = true
	result, err := b.Publisher.Publish(r.Context(), b.from(r, request))
	said := map[string]string{"topic": request.Topic}
	if result.Undo != nil {
		id := rand.Text()
		b.undos.Store(id, undo{visitorOf(r).token, result.Undo})
		time.AfterFunc(undoTime, func() { b.undos.Delete(id) })
		said["undo"] = id
	}
	return result, said, err
}

func (b *Board) clear(w http.ResponseWriter, r *http.Request) {
	t, found := b.store().ByKey(r.PathValue("key"), time.Now())
	if !found {
		fail(w, http.StatusNotFound, "the topic has already gone")
		return
	}
	result, said, err := b.act(r, publish.ClearOf(t))
	report(w, result, err, said)
}

// addNote publishes the body under a name that replaces and hides no other topic.
func (b *Board) addNote(w http.ResponseWriter, r *http.Request) {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil || strings.TrimSpace(string(text)) == "" {
		fail(w, http.StatusBadRequest, "a note needs text, of at most "+limits.ValueText)
		return
	}
	topics, _ := b.store().All(time.Now()) // The publish reports a broken registry.
	for n := 1; ; n++ {
		name := strings.TrimSuffix(fmt.Sprint("note-", n), "-1")
		if b.Channel != "" {
			name = "note-" + strings.ToLower(rand.Text()[:6]) // A hub cannot know the names of its members' own topics.
		}
		if slices.ContainsFunc(topics, func(t core.Topic) bool { return t.Name == name && t.Value != "" }) {
			continue
		}
		request := publish.Request{Topic: name, Value: string(text), Scope: string(core.Global), FitSize: true, OnlyOver: []string{""}}
		if result, said, err := b.act(r, request); err != nil || result.Changed || result.Nowhere {
			report(w, result, err, said)
			return
		}
	}
}

func (b *Board) undo(w http.ResponseWriter, r *http.Request) {
	kept, _ := b.undos.Load(r.PathValue("id"))
	u, found := kept.(undo)
	if !found || u.token != visitorOf(r).token {
		fail(w, http.StatusNotFound, "this can no longer be undone")
		return
	}
	err := u.run(r.Context())
	if err != nil && !errors.Is(err, publish.ErrOvertaken) {
		fail(w, http.StatusInternalServerError, err.Error())
		return
	}
	b.undos.Delete(r.PathValue("id"))
	answer(w, http.StatusOK, map[string]bool{"overtaken": err != nil})
}
