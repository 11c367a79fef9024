package jsonedit

import (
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
