package claude

import (
	"fmt"
	"os"
	"strings"

	"github.com/topicline/topicline/cmd/internal/jsonedit"
	"github.com/topicline/topicline/internal/files"
)

// An editor changes a JSON file in memory, and notes how to undo each change.
type editor struct {
	path, original string
	missing        bool
	doc            *jsonedit.Document
	changes        *fileChanges
	edited         bool
}

func edit(path string, changes *fileChanges) (*editor, error) {
	text, missing, err := readText(path)
	if err != nil {
		return nil, err
	}
	e, err := newEditor(path, text, changes)
	e.missing = missing
	return e, err
}

func newEditor(path, text string, changes *fileChanges) (*editor, error) {
	if changes.Before == nil {
		changes.Before = map[string]string{}
	}
	doc, err := parseJSON(path, text)
	return &editor{path: path, original: text, doc: doc, changes: changes}, err
}

func (e *editor) get(place string) string { return e.doc.Get(strings.Split(place, ".")...) }

func (e *editor) put(place, value string) {
	e.doc.Set(value, strings.Split(place, ".")...)
	e.edited = true
}

// remember keeps the first thing that stood at a place.
func (e *editor) remember(place, before string) {
	if _, known := e.changes.Before[place]; !known {
		e.changes.Before[place] = before
	}
}

func (e *editor) set(place, value string) {
	if before := e.get(place); before != value {
		if isEmpty(e.doc.Get()) {
			e.remember("", e.original)
			e.changes.Created = e.missing
		}
		e.remember(place, before)
		e.put(place, value)
	}
}

// container makes sure of an object or array; empty is "{}" or "[]".
func (e *editor) container(place, empty string) error {
	switch value := e.get(place); {
	case value == "" || value == "null":
		e.set(place, empty)
	case value[0] != empty[0]:
		return fmt.Errorf("%s: %s must look like %c…%c; mend it, then try again", e.path, place, empty[0], empty[1])
	case isEmpty(value):
		e.remember(place, value) // its spacing is about to change
	}
	return nil
}

func isEmpty(container string) bool {
	return len(container) >= 2 && (container[0] == '{' || container[0] == '[') && strings.TrimSpace(container[1:len(container)-1]) == ""
}

// restore puts back what stood at a place, and reports whether that changed anything.
func (e *editor) restore(place string) bool {
	before, known := e.changes.Before[place]
	if !known || before == e.get(place) {
		return false
	}
	e.put(place, before)
	return true
}

// restoreEmpty restores containers, innermost first, unless something was put into them since.
func (e *editor) restoreEmpty(places ...string) {
	for _, place := range places {
		if isEmpty(e.get(place)) {
			e.restore(place)
		}
	}
}

// result is the file's new text, or remove if it should go.
func (e *editor) result() (text string, remove bool) {
	if before, known := e.changes.Before[""]; known && isEmpty(e.doc.Get()) {
		return before, e.changes.Created
	}
	return e.doc.String(), false
}

func (e *editor) save() error {
	if !e.edited {
		return nil
	}
	text, remove := e.result()
	if info, err := os.Lstat(e.path); remove && err == nil && info.Mode().IsRegular() {
		return os.Remove(e.path)
	} else if remove {
		text = e.doc.String() // it has become a link, which is the user's
	}
	return files.Replace(e.path, []byte(text))
}
