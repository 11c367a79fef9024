package board

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
)

// undoTime is a little longer than the minute for which the page offers Undo.
const undoTime = 90 * time.Second

// An undo stays in the server, so that a page can put back only what was really there, and only what its own token changed.
type undo struct {
	token string
	run   func(context.Context) error
}

// An outcome is how a change that a page asked for has ended. said is what the page needs beside the result.
type outcome struct {
	result publish.Result
	said   map[string]string
	err    error
}

func (o outcome) report(w http.ResponseWriter) { report(w, o.result, o.err, maps.Clone(o.said)) }

// act makes a change that the page can undo. It finishes even if the page has stopped waiting, so that no change is half made.
func (b *Board) act(r *http.Request, request publish.Request) (o outcome) {
	request.Undoable = true
	o.result, o.err = b.Publisher.Publish(context.WithoutCancel(r.Context()), b.from(r, request))
	o.said = map[string]string{"topic": request.Topic}
	if o.result.Undo != nil {
		id := rand.Text()
		b.undos.Store(id, undo{visitorOf(r).token, o.result.Undo})
		time.AfterFunc(undoTime, func() { b.undos.Delete(id) })
		o.said["undo"] = id
	}
	return o
}

func (b *Board) clear(w http.ResponseWriter, r *http.Request) {
	t, found := b.store().ByKey(r.PathValue("key"), time.Now())
	if !found {
		fail(w, http.StatusNotFound, "the topic has already gone")
		return
	}
	b.act(r, publish.ClearOf(t)).report(w)
}

// noteTime is how long a page can send a note again, after a lost answer, without adding it twice.
const noteTime = time.Hour

// addNote publishes the body, once for each id in the query.
func (b *Board) addNote(w http.ResponseWriter, r *http.Request) {
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil || strings.TrimSpace(string(text)) == "" {
		fail(w, http.StatusBadRequest, "a note needs text, of at most "+limits.ValueText)
		return
	}
	key := files.Key(visitorOf(r).token, cmp.Or(r.URL.Query().Get("id"), rand.Text()))
	add, isRepeat := b.notes.LoadOrStore(key, sync.OnceValue(func() outcome { return b.publishNote(r, string(text)) }))
	if !isRepeat {
		time.AfterFunc(noteTime, func() { b.notes.Delete(key) })
	}
	o := add.(func() outcome)()
	if o.err != nil {
		b.notes.Delete(key)
	}
	o.report(w)
}

// publishNote chooses a name that replaces and hides no other topic.
func (b *Board) publishNote(r *http.Request, text string) outcome {
	topics, _ := b.store().All(time.Now()) // The publish reports a broken registry.
	for n := 1; ; n++ {
		name := strings.TrimSuffix(fmt.Sprint("note-", n), "-1")
		if b.Channel != "" {
			name = "note-" + strings.ToLower(rand.Text()[:6]) // A hub cannot know the names of its members' own topics.
		}
		if slices.ContainsFunc(topics, func(t core.Topic) bool { return t.Name == name && t.Value != "" }) {
			continue
		}
		o := b.act(r, publish.Request{Topic: name, Value: text, Scope: string(core.Global), FitSize: true, OnlyOver: []string{""}})
		if o.err != nil || o.result.Changed || o.result.Nowhere {
			return o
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
	err := u.run(context.WithoutCancel(r.Context()))
	if err != nil && !errors.Is(err, publish.ErrOvertaken) {
		fail(w, http.StatusInternalServerError, err.Error())
		return
	}
	b.undos.Delete(r.PathValue("id"))
	answer(w, http.StatusOK, map[string]bool{"overtaken": err != nil})
}
