package tomledit

import (
	"fmt"
	"strings"
	"testing"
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
		added := Set(Set(text, Line("a", "first"), "ours", "x", "a"), Line("b", "it's\n"), "ours", "x", "b")
		added = Set(Set(added, Line("a", "1"), "ours", "x", "a"), Line("c", []string{"2"}), "ours", "x", "sub", "c")
		if err := Decode(added, &after); err != nil || after.Ours.X.A != "1" || after.Ours.X.B != "it's\n" {
			t.Fatalf("%q became %q: %v", text, added, err)
		}
		// A file that mixes line ends gets the commoner guess, and so may differ in one.
		if back := Remove(
			added,
			"ours",
			"x",
		); back != text &&
			strings.Count(text, "\r")*(strings.Count(text, "\n")-strings.Count(text, "\r\n")) == 0 {
			t.Fatalf("%q became %q, then %q", text, added, back)
		}
	})
}
