package board

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/topicline/topicline/cmd/internal/team/autosync"
	"github.com/topicline/topicline/cmd/internal/team/mirror"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/files"
)

const (
	// The files are looked at this often while a page is open, and read when they have changed.
	lookEvery = 40 * time.Millisecond
	// beatEvery is the longest time between two events. A page takes silence for a lost connection.
	beatEvery = 500 * time.Millisecond
	maxPages  = 800
	// maxBehind is how many events a page may lag. It is then cut off, and starts anew.
	maxBehind = 16
)

// An event brings a page up to date.
type event struct {
	Now time.Time `json:"now"`
	// Whole says that Set has every card.
	Whole    bool              `json:"whole,omitempty"`
	Set      []json.RawMessage `json:"set,omitempty"`
	Gone     []string          `json:"gone,omitempty"`
	Windows  []windowCard      `json:"agents,omitempty"`
	Troubles []string          `json:"troubles,omitempty"`
	// Unknown says what cannot be known of the windows, each with its cure.
	Unknown []string `json:"unknown,omitempty"`
	// Unsure says that something may need a person without the board knowing it.
	Unsure bool `json:"unsure,omitempty"`
}

func (e event) encode() []byte {
	data, _ := json.Marshal(e) // It has only text, times and what is already JSON.
	return slices.Concat([]byte("data: "), data, []byte("\n\n"))
}

// A feed reads the topics once for all the open pages.
type feed struct {
	mutex sync.Mutex
	pages map[chan []byte]bool
	cards map[string]json.RawMessage
	// last is the latest event without its cards, and whole all the cards as one event, once a page has asked.
	last    event
	whole   []byte
	windows Windows
}

func (b *Board) watch(ctx context.Context) {
	p, seen := b.Publisher.Paths, ""
	watched := []string{p.Registry()}
	for looks := time.Tick(lookEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-looks:
		}
		b.feed.mutex.Lock()
		if len(b.feed.pages) == 0 {
			b.feed.mutex.Unlock()
			continue
		}
		if stamps := files.Stamps(watched...); stamps != seen || time.Since(b.feed.last.Now) >= beatEvery {
			s := b.store()
			seen, watched = stamps, []string{p.Registry()}
			for _, name := range s.Config.Shared() {
				watched = append(watched, mirror.Of(p, name).File())
			}
			b.update(s, time.Now())
		}
		b.feed.mutex.Unlock()
	}
}

// update sends the pages what has changed. The caller holds the mutex.
func (b *Board) update(s store.Store, now time.Time) {
	f, offline := &b.feed, s.Options(0).Offline
	topics, err := s.All(now)
	if !b.Publisher.Syncs {
		err = errors.Join(err, autosync.Want(s.Paths, s.Config, now))
	}
	for _, failure := range f.windows.Errors {
		err = errors.Join(err, errors.New("The board cannot see the agents: "+failure))
	}
	for _, name := range offline {
		err = errors.Join(err, fmt.Errorf("what is shared with %s may be out of date", name))
	}
	err = errors.Join(s.Config.Err, err)
	f.last = event{Now: now, Windows: windowCards(f.windows.All, topics), Unknown: f.windows.Unknown}
	f.last.Unsure = len(f.windows.Unknown) > 0 || err != nil
	if err != nil {
		f.last.Troubles = strings.Split(strings.TrimSpace(printable.Lines("", err.Error())), "\n")
	}
	e, cards, groups := f.last, make(map[string]json.RawMessage, len(topics)), groupsOf(topics, f.windows.All)
	for _, t := range topics {
		if t.Value == "" {
			continue
		}
		c := newCard(t, groups[placeOf(t)], offline, now)
		data, err := json.Marshal(c)
		if err != nil || cards[c.Key] != nil {
			continue // A hand edit can leave a time that has no JSON, or a topic twice.
		}
		cards[c.Key] = data
		if !bytes.Equal(data, f.cards[c.Key]) {
			e.Set = append(e.Set, data)
		}
	}
	for key := range f.cards {
		if cards[key] == nil {
			e.Gone = append(e.Gone, key)
		}
	}
	f.cards, f.whole = cards, nil
	data := e.encode()
	for page := range f.pages {
		select {
		case page <- data:
		default:
			delete(f.pages, page)
			close(page)
		}
	}
}

// subscribe returns a channel whose first event has everything, or nil if there are too many.
func (b *Board) subscribe() chan []byte {
	f := &b.feed
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.pages) >= maxPages {
		return nil
	}
	if len(f.pages) == 0 {
		f.pages = map[chan []byte]bool{}
		b.update(b.store(), time.Now())
	}
	if e := f.last; f.whole == nil {
		e.Whole, e.Set = true, slices.Collect(maps.Values(f.cards))
		f.whole = e.encode()
	}
	page := make(chan []byte, maxBehind)
	page <- f.whole
	f.pages[page] = true
	return page
}

// events is a stream of server-sent events. It ends when its token does.
func (b *Board) events(w http.ResponseWriter, r *http.Request) {
	page, v, stream := b.subscribe(), visitorOf(r), http.NewResponseController(w)
	if page == nil {
		fail(w, http.StatusServiceUnavailable, fmt.Sprintf("the limit of %d pages are open", maxPages))
		return
	}
	defer func() {
		b.feed.mutex.Lock()
		defer b.feed.mutex.Unlock()
		delete(b.feed.pages, page)
	}()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // Without it, nginx holds events back.
	hello, _ := json.Marshal(map[string]any{"title": b.Title, "read_only": v.ReadOnly, "hub": b.Channel != ""})
	fmt.Fprintf(w, "event: hello\ndata: %s\n\n", hello)
	for {
		select {
		case <-r.Context().Done():
			return
		case data, open := <-page:
			if _, err := b.Admit(v.token); !open || err != nil {
				return
			}
			_ = stream.SetWriteDeadline(time.Now().Add(ioTime))
			if _, err := w.Write(data); err != nil || stream.Flush() != nil {
				return
			}
		}
	}
}
