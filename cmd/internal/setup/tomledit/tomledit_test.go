package tomledit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func FuzzAddingIsUndone(f *testing.F) {
	for _, seed := range []string{
		"", "\n", "a = 1", "\uFEFFa = 1\r\n", "# only a comment", "a = '''\n[ours.x]\n'''\n\n", "[ours.y] # theirs\nb = [\n[1],\n]\n# last\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var before map[string]any
		var after struct {
			Ours struct{ X struct{ A, B string } }
		}
		if Decode(text, &before) != nil || Decode(Append(text, "[ours.x]\n"), &after) != nil ||
			strings.Contains(strings.ToLower(fmt.Sprint(before["ours"])), "x") {
			return
		}
		added := text
		for _, step := range [][]string{{"first", "a"}, {"it's\n", "b"}, {"1", "a"}, {"2", "sub", "c"}} {
			var err error
			if added, err = Set(added, step[0], append([]string{"ours", "x"}, step[1:]...)...); err != nil {
				return
			}
		}
		if err := Decode(added, &after); err != nil || after.Ours.X.A != "1" || after.Ours.X.B != "it's\n" {
			t.Fatalf("%q became %q: %v", text, added, err)
		}
		// A file that mixes line ends gets the commoner guess, and so may differ in one.
		back := Remove(added, "ours", "x")
		if back != text && strings.Count(text, "\r")*(strings.Count(text, "\n")-strings.Count(text, "\r\n")) == 0 {
			t.Fatalf("%q became %q, then %q", text, added, back)
		}
	})
}

func TestAKeyIsSetOnlyWhereStrictTOMLAllowsIt(t *testing.T) {
	for before, want := range map[string]string{
		"":                              "[a.b]\nc = 1\n",
		"[a.b]\nc = [\n0, # x\n] # y\n": "[a.b]\n# x\nc = 1 # y\n",
		"[a]\nb.d = 0\n[z]\n":           "[a]\nb.d = 0\nb.c = 1\n[z]\n",
		"a = { other = {} }":            "a is written in a form that cannot be added to",
		"[a]\nb = {}":                   "a.b is written in a form that cannot be added to",
		"[[a]]":                         "a is written in a form that cannot be added to",
	} {
		text, err := Set(before, 1, "a", "b", "c")
		test.Has(t, fmt.Sprint(text, err), want)
	}
}

func TestLongValuesAreReadOnce(t *testing.T) {
	const lines = 200_000 // Reading them again at each line would take days.
	text := "a = '''\n" + strings.Repeat("[b] # '\n", lines) + "'''\nc = [ # ]\n" + strings.Repeat("\"]\",\n", lines) + "]\nb = 1"
	test.Equal(t, "the key after them", Get(text, "b"), "b = 1")
}

func TestWhereATopLevelKeyGoes(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"an empty file":              {"", "a = 1\n"},
		"only a comment":             {"# x\n", "# x\n\na = 1\n"},
		"above a table's comment":    {"# file\n\n# table\n[t]\n", "# file\n\na = 1\n# table\n[t]\n"},
		"below a directive":          {"#:schema s\n[t]\n", "#:schema s\na = 1\n[t]\n"},
		"after a byte order mark":    {"\uFEFF[t]\n", "\uFEFFa = 1\n[t]\n"},
		"its comment stays":          {"a = 0  # why\n", "a = 1  # why\n"},
		"over a table with contents": {"a = {b = {c = 0}}\n", "a = 1\n"},
	} {
		test.Equal(t, name, test.Must(Set(c.before, 1, "a")), c.after)
	}
}
