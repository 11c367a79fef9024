package terminal

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
	"github.com/topicline/topicline/internal/watch"
)

// Only an extension can reach a tab of VS Code. Each of the editor's windows keeps a process of ours running for the extension,
// which has a folder with one file for what the window shows, and one in which a jump asks for a tab.
const (
	editorName  = "VS Code"
	stateFile   = "state.json"
	requestFile = "show"
	// editorTime is how long the editor has to show a tab and come to the front.
	editorTime = 3 * time.Second
	// editedWithin is the longest that the person may have gone on editing after the extension last said so.
	editedWithin = 3 * time.Second
)

var errNoExtension = errors.New("the topicline extension is not running in its window; see docs/terminals.md")

// An EditorState is what the extension says of its window. Terminals are named by the processes that the editor started in them.
type EditorState struct {
	Terminals []int `json:"terminals"`
	Active    int   `json:"active"`
	Focused   bool  `json:"focused"`
	// EditedAt is when the person last worked in a file, or zero if they have turned to a terminal since.
	EditedAt time.Time `json:"edited_at,omitzero"`
}

// An Editor is the record of one window of VS Code.
type Editor struct{ Folder string }

type editorWindow struct {
	Editor
	EditorState
}

// OpenEditor makes the record of the window that this process serves, and removes those that killed processes have left.
func OpenEditor(p paths.Paths) (Editor, error) {
	for _, folder := range files.Glob(p.Editors(), "*") {
		if e := (Editor{folder}); !e.isOpen() {
			e.Close()
		}
	}
	self, _ := proc.Find(os.Getpid())
	e := Editor{filepath.Join(p.Editors(), strconv.Itoa(self.PID)+"-"+self.Start)}
	return e, files.MakeFolder(e.Folder)
}

func (e Editor) isOpen() bool {
	id, start, _ := strings.Cut(filepath.Base(e.Folder), "-")
	pid, _ := strconv.Atoi(id)
	return proc.IsRunning(pid, start)
}

// Close removes the record.
func (e Editor) Close() { _ = os.RemoveAll(e.Folder) }

// Record notes what the window shows.
func (e Editor) Record(state EditorState) error {
	data, _ := json.Marshal(state)
	return files.ReplaceCached(filepath.Join(e.Folder, stateFile), data)
}

// TakeRequest returns the terminal that a jump has asked for since the last call, or zero. A request changes the Folder.
func (e Editor) TakeRequest() int {
	path := filepath.Join(e.Folder, requestFile)
	text, _ := files.ReadStored(path, 32)
	pid, _ := strconv.Atoi(string(text))
	if pid != 0 {
		_ = files.Remove(path)
	}
	return pid
}

func (e Editor) state() (state EditorState) {
	data, _ := files.ReadStored(filepath.Join(e.Folder, stateFile), 1<<16)
	_ = json.Unmarshal(data, &state) // A window that has said nothing has no terminals.
	return state
}

func readEditors(p paths.Paths) (windows []editorWindow) {
	for _, folder := range files.Glob(p.Editors(), "*") {
		if e := (Editor{folder}); e.isOpen() {
			windows = append(windows, editorWindow{e, e.state()})
		}
	}
	return windows
}

// editorOf returns the editor's window that has a seat, and the process that names its terminal there.
// If the same terminals are open in several browser tabs, it is the one in front.
func (v *survey) editorOf(s seat) (window editorWindow, terminal int, found bool) {
	holds := s.sharesTTY
	if runtime.GOOS == "windows" {
		holds = s.descendsFrom
	}
	for _, w := range v.editors() {
		if i := slices.IndexFunc(w.Terminals, holds); i >= 0 && (!found || w.Focused) {
			window = w
			terminal = w.Terminals[i]
			found = true
		}
	}
	return window, terminal, found
}

func checkEditor(v *survey, s seat) error {
	if _, _, found := v.editorOf(s); !found {
		return errNoExtension
	}
	return nil
}

func showEditor(t *trip, s seat) error {
	window, terminal, found := t.editorOf(s)
	if !found {
		return errNoExtension
	}
	ctx, cancel := context.WithTimeout(t.ctx, editorTime)
	defer cancel()
	changes := watch.Folders(ctx, window.Folder)
	request := filepath.Join(window.Folder, requestFile)
	if err := files.WriteCached(request, []byte(strconv.Itoa(terminal))); err != nil {
		return err
	}
	defer func() { _ = files.Remove(request) }()
	for {
		_, err := os.Stat(request)
		state := window.state()
		isSelected := err != nil && state.Active == terminal && state.EditedAt.IsZero()
		if isSelected && state.Focused {
			return nil
		}
		select {
		case <-changes:
		case <-ctx.Done():
			if isSelected {
				return errors.New("its tab is selected, but the editor's window did not come to the front")
			}
			return errors.New("the extension did not answer")
		}
	}
}

// lookEditor has to infer where the keyboard is. The editor names an active terminal even while it is hidden, and does not say
// when the person returns to it. So a terminal does not count from an edit until something is typed in it.
func lookEditor(v *survey, s seat) (sight Sight, isKnown bool) {
	window, terminal, found := v.editorOf(s)
	if !found {
		return sight, false
	}
	isEditing := !window.EditedAt.IsZero() && proc.LastInput(s.TTY).Before(window.EditedAt.Add(editedWithin))
	return Sight{Watched: window.Focused && window.Active == terminal && !isEditing}, true
}
