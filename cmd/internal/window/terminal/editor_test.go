//go:build unix

package terminal

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/test"
)

func TestWhenATabOfTheEditorIsWatched(t *testing.T) {
	p, place := home(t), inTab(t, "TERM_PROGRAM=vscode")
	editor, now := test.Must(OpenEditor(p)), time.Now()
	typedAt := now.Add(-time.Minute)
	test.Check(os.Chtimes(seatOf(place).tty(), typedAt, time.Time{}))
	for name, c := range map[string]struct {
		state EditorState
		want  bool
	}{
		"in front":               {EditorState{Active: place.PID, Focused: true}, true},
		"behind another tab":     {EditorState{Active: 1, Focused: true}, false},
		"behind another program": {EditorState{Active: place.PID}, false},
		"while a file is edited": {EditorState{Active: place.PID, Focused: true, EditedAt: now}, false},
		"typed in since an edit": {EditorState{Active: place.PID, Focused: true, EditedAt: now.Add(-time.Hour)}, true},
	} {
		c.state.Terminals = []int{place.PID, 1}
		test.Check(editor.Record(c.state))
		test.Equal(t, name, Look(t.Context(), p, []Place{place}), []Sight{{Watched: c.want}})
	}
}

func TestAJumpAsksTheEditorAndWaitsForIt(t *testing.T) {
	p, place := home(t), inTab(t, "TERM_PROGRAM=a-fork")
	editor := test.Must(OpenEditor(p))
	state := EditorState{Terminals: []int{1, place.PID}, Active: 1}
	test.Check(editor.Record(state))
	outcomes := make(chan Outcome)
	go func() { outcomes <- Go(t.Context(), p, place, Details{}) }()
	test.Eventually(t, func() string { return strconv.Itoa(editor.TakeRequest()) }, strconv.Itoa(place.PID))
	state.Active = place.PID
	state.Focused = true
	test.Check(editor.Record(state))
	test.Equal(t, "outcome", <-outcomes, Outcome{Switched: true})

	test.Has(t, Go(t.Context(), p, place, Details{}).Directions, "the extension did not answer")
	test.Equal(t, "the request that is left", editor.TakeRequest(), 0)
}

func TestWhatAKilledEditorLeftCountsForNothing(t *testing.T) {
	p, place := home(t), inTab(t, "TERM_PROGRAM=vscode")
	left := Editor{filepath.Join(p.Editors(), strconv.Itoa(os.Getpid())+"-earlier")}
	test.Check(os.MkdirAll(left.Folder, 0o700))
	test.Check(left.Record(EditorState{Terminals: []int{place.PID}, Active: place.PID, Focused: true}))
	test.Equal(t, "sights", Look(t.Context(), p, []Place{place}), []Sight{{}})
	editor := test.Must(OpenEditor(p))
	test.Equal(t, "records", test.Must(filepath.Glob(p.Editors()+"/*")), []string{editor.Folder})
}
