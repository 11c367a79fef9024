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
	test.Prints(t, object+" /b 1 ", host, host.Folder(), host.Get("a*.b").Raw, host.Get("w*.current_dir").Raw)
	_, err := readObject(strings.NewReader(strings.Repeat(" ", 2<<20)))
	test.Has(t, err, "limit of 1 MiB")
}

func TestTheWidthAndTheTimers(t *testing.T) {
	t.Setenv("COLUMNS", "80")
	margin := func() int { return 4 }
	test.Prints(t, "76 50", Host("").Columns(margin), Host(`{"render_width_chars":50}`).Columns(margin))
	test.Prints(t, `{"a,"b":2}`, Host(`{"a_ms": 1.5,"b":2}`).WithoutTimers())
}
