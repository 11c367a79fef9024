package hostjson

import (
	"strings"
	"testing"
	"testing/iotest"

	"github.com/topicline/topicline/internal/test"
)

func TestReadingStopsAtTheEndOfTheObject(t *testing.T) {
	const object = `{"cwd":"/a}","workspace":{"current_dir":"/b"},"a*":{"b":1}}`
	host := test.Must(readObject(iotest.OneByteReader(strings.NewReader("\uFEFF" + object + " and more"))))
	test.Equal(t, "the object", host, object)
	test.Equal(t, "the folder", host.Folder(), "/b")
	test.Equal(t, "a name with a star", host.Get("a*.b").Raw, "1")
	test.Equal(t, "a star as a pattern", host.Get("w*.current_dir").Raw, "")
	_, err := readObject(strings.NewReader(strings.Repeat(" ", 2<<20)))
	test.Has(t, err, "limit of 1 MiB")
}

func TestTheWidthAndTheTimers(t *testing.T) {
	t.Setenv("COLUMNS", "80")
	margin := func() int { return 4 }
	test.Equal(t, "COLUMNS less the margin", Host("").Columns(margin), 76)
	test.Equal(t, "the host's own width", Host(`{"render_width_chars":50}`).Columns(margin), 50)
	test.Equal(t, "without timers", Host(`{"a_ms": 1.5,"b":2}`).WithoutTimers(), `{"a,"b":2}`)
}
