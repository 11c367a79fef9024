package engine

import "testing"

func TestMergeSegments(t *testing.T) {
	for name, c := range map[string]struct{ section, want string }{
		"with a gap":   {"\x02\x00\x41\x04\x0b\x02ab\x00\x41\x08\x0b\x01c", "\x01\x00\x41\x04\x0b\x05ab\x00\x00c"},
		"none":         {section: "\x00"},
		"overlapping":  {"\x02\x00\x41\x05\x0b\x02ab\x00\x41\x04\x0b\x02cd", "\x01\x00\x41\x04\x0b\x03cdb"},
		"far apart":    {section: "\x02\x00\x41\x04\x0b\x02ab\x00\x41\xff\xff\x01\x0b\x01c"},
		"negative":     {section: "\x02\x00\x41\x3e\x0b\x01a\x00\x41\x40\x0b\x01c"},
		"passive":      {section: "\x02\x00\x41\x04\x0b\x02ab\x01\x01c"},
		"from a sum":   {section: "\x01\x00\x41\x04\x41\x04\x6a\x0b\x01c"},
		"from a value": {section: "\x01\x00\x23\x00\x0b\x01c"},
	} {
		if c.want == "" {
			c.want = c.section
		}
		if got := mergeSegments([]byte(c.section)); string(got) != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
