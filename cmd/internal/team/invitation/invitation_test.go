package invitation

import (
	"strings"
	"testing"
)

var sample = Invitation{"build.box", strings.Repeat("S", SecretLength), "[::1]:4222", strings.Repeat("ab", 32)}

func TestAnInvitationAsPeoplePasteIt(t *testing.T) {
	line := "topicline://build.box:SSSSSSSSSSSSSSSSSSSSSSSSSS@[::1]:4222/" + sample.Pin
	for _, text := range []string{line, "\uFEFF" + line + "\r\n", `"` + line + `"`, "<" + line + ">", line[:50] + "\n  " + line[50:]} {
		if got, err := Parse(text); got != sample || got.String() != line {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "nats://a:SSSSSS@b", line[:len(line)-1], line + "?x", strings.Replace(line, "S", "", 1), strings.Replace(line, "S", "%", 1),
	} {
		if _, err := Parse(text); err == nil || strings.Contains(err.Error(), "SSS") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample.String())
	f.Fuzz(func(t *testing.T, text string) {
		if i, err := Parse(text); err == nil {
			if again, _ := Parse(i.String()); again != i || strings.ContainsAny(Inbox(i.Name), ".*> ") {
				t.Errorf("%+v became %+v", i, again)
			}
		}
	})
}
