package jsonedit

import (
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestAnEditKeepsEveryOtherByteAndIsUndone(t *testing.T) {
	for before, after := range map[string]string{
		`{"a":1}`:                          `{"a":1,"new":true}`,
		"\uFEFF{\r\n\t\"a\": 1\r\n}":       "\uFEFF{\r\n\t\"a\": 1,\r\n\t\"new\": true\r\n}",
		"{\n  \"a\": 1 // why\n}\n":        "{\n  \"a\": 1, // why\n  \"new\": true\n}\n",
		"{\n  \"a\": 1, /* why */\n} // x": "{\n  \"a\": 1, /* why */\n  \"new\": true,\n} // x",
	} {
		d := test.Must(Parse(before, false))
		d.Set("true", "new")
		test.Equal(t, "the text with a new member", d.String(), after)
		d.Set("", "new")
		test.Equal(t, "the text without it", d.String(), before)
	}
}

func TestAnArraysElementsHaveKeys(t *testing.T) {
	d := test.Must(Parse(`{"a":0,"a":["x",{"b":1}]}`, true))
	keys, next := d.Keys("a")
	d.Set("{}", "a", next)
	test.Equal(t, "a string's key", keys[0], "x")
	test.Equal(t, "a value within an object of the array", d.Get("a", keys[1], "b"), "1")
	d.Set("", "a", keys[1])
	test.Equal(t, "the text", d.String(), `{"a":0,"a":["x",{}]}`)
}

func TestAMistakeHasAPosition(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// no\n}": "2:1: ", "[]": "must be a JSON object", "{\"\xff\":1}": "1:3: this is not UTF-8",
	} {
		_, err := Parse(text, true)
		test.Has(t, err, want)
	}
}

func TestANewValueIsLaidOutLikeItsNeighbours(t *testing.T) {
	for name, c := range map[string]struct{ before, path, after string }{
		"an empty file":           {"{}", "b", "{\n  \"b\": 2\n}"},
		"an empty inner object":   {"{\n\t\"a\": {}\n}", "a.b", "{\n\t\"a\": {\n\t\t\"b\": 2\n\t}\n}"},
		"a comment before a name": {"{\n\t/* x */ \"a\": {}\n}", "a.b", "{\n\t/* x */ \"a\": {\n\t\t\"b\": 2\n\t}\n}"},
		"only a comment":          {"{// x\n}", "b", "{// x\n  \"b\": 2\n}"},
		"after a line comment":    {"{\"a\":1 // x\n}", "b", "{\"a\":1, // x\n\"b\":2\n}"},
		"after a block comment":   {`{"a":1 /* // x */}`, "b", `{"a":1, /* // x */"b":2}`},
		"a comma after a space":   {`{"a":1 ,}`, "b", `{"a":1 ,"b":2,}`},
	} {
		d := test.Must(Parse(c.before, false))
		d.Set("2", strings.Split(c.path, ".")...)
		test.Equal(t, name, d.String(), c.after)
	}
}

func TestRemovingLeavesTheComments(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"the first":                 {`{"b":2,"a":1}`, `{"a":1}`},
		"one that is not there":     {`{"a":1}`, `{"a":1}`},
		"the brace is on its line":  {"{\"a\":1, // x\n\"b\":2}", "{\"a\":1 // x\n}"},
		"a Windows line end is due": {"{\"a\":1, // x\r\n\"b\":2\r\n}", "{\"a\":1 // x\r\n}"},
	} {
		d := test.Must(Parse(c.before, false))
		d.Set("", "b")
		test.Equal(t, name, d.String(), c.after)
	}
}

func TestAValueIsIndentedAsTheFileIs(t *testing.T) {
	for file, want := range map[string]string{`{"a":1}`: `[1]`, "{\r\n\t\"a\":1}": "[\r\n\t\t1\r\n\t]"} {
		test.Equal(t, "in "+file, test.Must(Parse(file, true)).Indent("[1]", 1), want)
	}
}
