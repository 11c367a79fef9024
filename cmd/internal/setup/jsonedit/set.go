package jsonedit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// Set replaces a value, or adds it at the end of its object or array, which
// must exist. Setting "" deletes the value, which exactly undoes adding it
// unless it was the only one.
func (d *Document) Set(value string, path ...string) {
	if old := d.find(path); old != nil && value != "" {
		d.splice(splice{old.StartOffset, old.EndOffset, value})
		return
	}
	key, parent := path[len(path)-1], d.find(path[:len(path)-1])
	switch {
	case parent == nil:
	case value == "":
		d.remove(parent, key)
	case parent.Value.Kind() == '[':
		d.add(parent, value, len(path))
	case parent.Value.Kind() == '{' && d.newline == "":
		d.add(parent, Quote(key)+":"+value, len(path))
	case parent.Value.Kind() == '{':
		d.add(parent, Quote(key)+": "+value, len(path))
	}
}

const space = " \t\r\n"

// add puts text after the last item and any comment on it, so that the comment stays on its line.
func (d *Document) add(parent *hujson.Value, text string, depth int) {
	lead, all := d.newline+strings.Repeat(d.indent, depth), items(parent)
	end := len(strings.TrimRight(d.text[:parent.EndOffset-1], space))
	if end == parent.StartOffset+1 {
		d.splice(splice{end, parent.EndOffset - 1, lead + text + d.newline + strings.Repeat(d.indent, depth-1)})
		return
	}
	itemsEnd := parent.StartOffset + 1
	if len(all) > 0 {
		last := all[len(all)-1]
		itemsEnd, lead = last.value.EndOffset, last.lead[len(strings.TrimRight(last.lead, space)):]
		if d.newline != "" {
			lead = cmp.Or(lead, " ")
		}
	}
	if endsInLineComment(d.text[itemsEnd:end]) && !strings.Contains(lead, "\n") {
		lead = cmp.Or(d.newline, "\n") + strings.Repeat(d.indent, depth)
	}
	switch {
	case len(all) == 0:
		d.splice(splice{end, end, lead + text})
	case d.commaAfter(all[len(all)-1]) >= 0:
		d.splice(splice{end, end, lead + text + ","})
	default:
		d.splice(splice{end, end, lead + text}, splice{itemsEnd, itemsEnd, ","})
	}
}

// endsInLineComment takes what stands between two items: space, comments and a comma.
func endsInLineComment(between string) bool {
	for {
		_, comment, found := strings.Cut(between, "/")
		if !found || comment == "" {
			return false
		}
		if comment[0] == '*' {
			_, between, _ = strings.Cut(comment[1:], "*/")
		} else if _, between, found = strings.Cut(comment, "\n"); !found {
			return true
		}
	}
}

// commaAfter is the offset of the comma that follows an item, or -1.
func (d *Document) commaAfter(it item) int {
	if at := it.value.EndOffset + len(it.value.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

// remove takes out an item, the space before it and one comma, and leaves the comments around it.
func (d *Document) remove(parent *hujson.Value, key string) {
	all := items(parent)
	i := lastIndex(all, key)
	if i < 0 {
		return
	}
	own, comma := splice{from: len(strings.TrimRight(d.text[:all[i].start], space)), to: all[i].value.EndOffset}, d.commaAfter(all[i])
	// The line break that ends a comment can go only if another follows.
	rest := strings.TrimLeft(d.text[own.to:], " \t,")
	if endsInLineComment(strings.TrimRight(all[i].lead, space)) && rest[0] != '\r' && rest[0] != '\n' {
		own.from = all[i].start
	}
	switch {
	case comma >= 0:
		d.splice(splice{from: comma, to: comma + 1}, own)
	case i > 0:
		d.splice(own, splice{from: d.commaAfter(all[i-1]), to: d.commaAfter(all[i-1]) + 1})
	default:
		d.splice(own)
	}
}

type splice struct {
	from, to int
	text     string
}

// splice makes changes, which are given from the end of the text to its start.
func (d *Document) splice(changes ...splice) {
	for _, c := range changes {
		d.text = d.text[:c.from] + c.text + d.text[c.to:]
	}
	var err error
	if d.root, err = parse(d.text); err != nil {
		panic(fmt.Sprintf("jsonedit: %q left no JSON: %v", changes[0].text, err))
	}
}
