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
		test.Prints(t, after, d)
		d.Set("", "new")
		test.Prints(t, before, d)
	}
}

func TestAnArraysElementsHaveKeys(t *testing.T) {
	d := test.Must(Parse(`{"a":0,"a":["x",{"b":1}]}`, true))
	keys, next := d.Keys("a")
	d.Set("{}", "a", next)
	test.Prints(t, `x 1`, keys[0], d.Get("a", keys[1], "b"))
	d.Set("", "a", keys[1])
	test.Prints(t, `{"a":0,"a":["x",{}]}`, d)
}

func TestAMistakeHasAPosition(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// no\n}": "2:1: ", "[]": "must be a JSON object", "{\"\xff\":1}": "1:3: this is not UTF-8",
	} {
		_, err := Parse(text, true)
		test.Has(t, err, want)
	}
}
