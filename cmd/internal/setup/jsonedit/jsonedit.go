// Package jsonedit changes single values in someone else's JSON file, and
// leaves every other byte as it is.
package jsonedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/topicline/topicline/cmd/internal/text/nesting"
	"github.com/topicline/topicline/internal/files"
)

// A Document is the text of a JSON object. Values go in and out as JSON text,
// and a path is the names that lead to one.
type Document struct {
	bom, text string
	root      hujson.Value
	// newline and indent are empty in a file that is written on one line.
	newline, indent string
}

// Parse reads JSON, with comments and trailing commas unless it is strict. An error starts with the line and column.
func Parse(text string, strict bool) (*Document, error) {
	body := strings.TrimPrefix(text, files.BOM)
	d := &Document{bom: text[:len(text)-len(body)], text: body}
	for i, r := range body {
		if r == utf8.RuneError && !strings.HasPrefix(body[i:], string(r)) {
			return nil, fmt.Errorf("%s: this is not UTF-8; save the file as UTF-8", files.Position(body, i))
		}
	}
	if err := nesting.JSON.Check(body); err != nil {
		return nil, err
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), new(json.RawMessage))); ok && strict {
		return nil, fmt.Errorf("%s: %w; it must be JSON without comments or trailing commas", files.Position(body, int(syntax.Offset)-1), syntax)
	}
	var err error
	if d.root, err = parse(body); err != nil {
		line, column := 1, 1
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
		return nil, fmt.Errorf("%d:%d: %w", line, column, cmp.Or(errors.Unwrap(err), err))
	}
	object, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("1:1: it must be a JSON object")
	}
	lead := "\n  "
	if len(object.Members) > 0 {
		lead = string(object.Members[0].Name.BeforeExtra)
	}
	if i := strings.LastIndex(lead, "\n"); i >= 0 {
		d.newline, d.indent = "\n", leadingSpace(lead[i+1:])
		if strings.Contains(body, "\r\n") {
			d.newline = "\r\n"
		}
	}
	return d, nil
}

// parse allows a last comment without a line break after it.
func parse(text string) (hujson.Value, error) { return hujson.Parse([]byte(text + "\n")) }

func leadingSpace(s string) string { return s[:len(s)-len(strings.TrimLeft(s, " \t"))] }

// Standard returns a value without its comments and trailing commas.
func Standard(value string) string {
	data, _ := hujson.Standardize([]byte(value))
	return string(data)
}

// Indent lays a value out as the document's own are, at a depth.
func (d *Document) Indent(value string, depth int) string {
	var out bytes.Buffer
	if d.newline == "" || json.Indent(&out, []byte(value), strings.Repeat(d.indent, depth), d.indent) != nil {
		return value
	}
	return strings.ReplaceAll(out.String(), "\n", d.newline)
}

func (d *Document) String() string { return d.bom + d.text }

// Quote writes a Go string as JSON, leaving && and the like readable.
func Quote(s string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSpace(out.String())
}

// Unquote reads a JSON string. Any other value gives "".
func Unquote(value string) (s string) {
	_ = json.Unmarshal([]byte(value), &s)
	return s
}

// An item is a member of an object or an element of an array.
type item struct {
	// key is a member's name, the text of an element that is a string, or else the element's position.
	key   string
	start int
	lead  string
	value *hujson.Value
}

// position is the key of an element that is no string. Its first byte keeps it apart from the keys of strings.
func position(i int) string { return "\x00" + strconv.Itoa(i) }

// Keys returns the keys of an object's or array's items, and the key that one more object in an array would get.
func (d *Document) Keys(path ...string) (keys []string, next string) {
	if container := d.find(path); container != nil {
		for _, item := range items(container) {
			keys = append(keys, item.key)
		}
	}
	return keys, position(len(keys))
}

func items(container *hujson.Value) (all []item) {
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			all = append(all, item{m.Name.Value.(hujson.Literal).String(), m.Name.StartOffset, string(m.Name.BeforeExtra), &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range c.Elements {
			literal, _ := e.Value.(hujson.Literal)
			all = append(all, item{cmp.Or(Unquote(string(literal)), position(i)), e.StartOffset, string(e.BeforeExtra), &c.Elements[i]})
		}
	}
	return all
}

// lastIndex finds the last item with a key, as JavaScript does with a repeated name.
func lastIndex(all []item, key string) int {
	for i, item := range slices.Backward(all) {
		if item.key == key {
			return i
		}
	}
	return -1
}

func (d *Document) find(path []string) *hujson.Value {
	value := &d.root
	for _, key := range path {
		all := items(value)
		i := lastIndex(all, key)
		if i < 0 {
			return nil
		}
		value = all[i].value
	}
	return value
}

// Get returns a value, or "" if there is none. In an array, a string's key is its text.
func (d *Document) Get(path ...string) string {
	if value := d.find(path); value != nil {
		return d.text[value.StartOffset:value.EndOffset]
	}
	return ""
}
