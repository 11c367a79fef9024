package board

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/topicline/topicline/cmd/internal/history"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/render"
)

const historyPage = 100

// A timeline is the latest changes of one topic, newest first.
type timeline struct {
	Moments []history.Entry `json:"moments"`
	// Older counts those that were left out.
	Older int `json:"older"`
}

// history gives some pages of the timeline of the topic with a card's key.
func (b *Board) history(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	entries, err := history.NewReader(b.Publisher.Paths, time.Time{}).Only(query.Get("topic")).WithOverdue().Next()
	if err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
		return
	}
	entries = slices.DeleteFunc(entries, func(e history.Entry) bool { return store.Key(e.AsTopic()) != query.Get("key") })
	// The history gets this entry only with the topic's next change.
	if t, found := b.store().ByKey(query.Get("key"), time.Now()); found && t.Overdue(time.Now()) {
		overdue := history.WentOverdue(t, "")
		if !slices.ContainsFunc(entries, func(e history.Entry) bool { return history.SameMoment(e, overdue) }) {
			entries = append(entries, overdue)
		}
	}
	slices.Reverse(entries)
	pages, _ := strconv.ParseInt(query.Get("pages"), 10, 16)
	shown := append([]history.Entry{}, entries[:min(len(entries), max(int(pages), 1)*historyPage)]...)
	for i, e := range shown {
		shown[i].Value, shown[i].Publisher = printable.Text(e.Value), render.Clean(e.Publisher)
	}
	answer(w, http.StatusOK, timeline{shown, len(entries) - len(shown)})
}
