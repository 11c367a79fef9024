package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/jsonedit"
	"github.com/topicline/topicline/internal/files"
)

// An editor changes a JSON file in memory, and notes how to undo each change.
type editor struct {
	path, original string
	missing        bool
	doc            *jsonedit.Document
	changes        *fileChanges
	// done says what was changed, and touched has the places that were.
	done, touched []string
}

func edit(path string, strict bool, changes *fileChanges) (*editor, error) {
	text, missing, err := readText(path)
	if err != nil {
		return nil, err
	}
	e, err := newEditor(path, text, strict, changes)
	e.missing = missing
	return e, err
}

func newEditor(path, text string, strict bool, changes *fileChanges) (e *editor, err error) {
	e = &editor{path: path, original: text, changes: changes}
	if strings.TrimSpace(strings.TrimPrefix(text, files.BOM)) == "" {
		text = "{}\n"
	}
	if e.doc, err = jsonedit.Parse(text, strict); err != nil {
		return e, fmt.Errorf("%s:%w", path, err)
	}
	return e, nil
}

// ReadJSON reads one of a host's files. A missing or blank one is an empty object.
func ReadJSON(h hosts.Host, path string) (*jsonedit.Document, error) {
	e, err := edit(path, h.Strict, nil)
	if err != nil {
		return nil, err
	}
	return e.doc, nil
}

func (e *editor) did(change string) { e.done = append(e.done, change) }

func (e *editor) get(place string) string { return e.doc.Get(strings.Split(place, ".")...) }

func (e *editor) put(place, value string) {
	e.doc.Set(value, strings.Split(place, ".")...)
	e.touched = append(e.touched, place)
}

func (e *editor) set(place, value string) {
	if before := e.get(place); before != value {
		if isEmpty(e.doc.Get()) {
			e.changes.remember("", e.original)
			e.changes.Created = e.missing
		}
		e.changes.remember(place, before)
		e.put(place, value)
	}
}

// containers lists a place and those that it lies in, the outermost first.
func containers(place string) (all []string) {
	for i, c := range place + "." {
		if c == '.' && i > 0 {
			all = append(all, place[:i])
		}
	}
	return all
}

// container makes sure of an object or array, and of the objects around it; empty is "{}" or "[]".
func (e *editor) container(innermost, empty string) error {
	for _, place := range containers(innermost) {
		want := "{}"
		if place == innermost {
			want = empty
		}
		switch value := e.get(place); {
		case value == "" || value == "null":
			e.set(place, want)
		case value[0] != want[0]:
			return fmt.Errorf("%s: %s must look like %c…%c; mend it, then try again", e.path, place, want[0], want[1])
		case isEmpty(value):
			e.changes.remember(place, value) // its spacing is about to change
		}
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

// restoreEmpty restores a container and those around it, unless something was put into them since.
func (e *editor) restoreEmpty(innermost string) {
	for _, place := range slices.Backward(containers(innermost)) {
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

func (e *editor) step() Step {
	text, remove := e.result()
	w := write{path: e.path, data: []byte(text)}
	if remove && isRegular(e.path) {
		w.data = nil
	} else if remove {
		w.data = []byte(e.doc.String())
	}
	return Step{Path: e.path, Changes: e.done, writes: []write{w}, byHand: e.additions()}
}

// additions is JSON with only what was set, so that it shows none of the file's secrets.
func (e *editor) additions() string {
	only, _ := newEditor("", "", false, new(fileChanges))
	for _, place := range e.touched {
		for _, outer := range containers(place) {
			switch value := e.get(outer); {
			case value == "":
			case value[0] == '[' && outer != place && only.get(outer) == "":
				only.put(outer, "[]")
			case value[0] == '{' && outer != place && only.get(outer) == "":
				only.put(outer, "{}")
			case outer == place:
				only.put(outer, jsonedit.Standard(value))
			}
		}
	}
	var line bytes.Buffer
	_ = json.Compact(&line, []byte(only.doc.String()))
	if isEmpty(line.String()) {
		return ""
	}
	return line.String()
}
