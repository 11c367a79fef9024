package hostjson

import (
	"errors"
	"os"
	"path/filepath"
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

func TestAFileOnStdinIsReadAndADeviceIsNot(t *testing.T) {
	path := filepath.Join(t.TempDir(), "host.json")
	test.Write(path, `{"cwd":"/a"}`)
	for name, want := range map[string]string{path: `{"cwd":"/a"}`, os.DevNull: ""} {
		// A read gives up after a moment, which a busy machine can use up.
		test.Eventually(t, func() string {
			stdin := test.Must(os.Open(name))
			defer stdin.Close()
			return string(test.Must(Read(stdin)))
		}, want)
	}
}

func TestASavedFileMustBeAnObject(t *testing.T) {
	path := filepath.Join(t.TempDir(), "host.json")
	_, err := ReadFile(path)
	test.Equal(t, "whether a missing file is named as such", errors.Is(err, os.ErrNotExist), true)
	test.Write(path, "[1]")
	_, err = ReadFile(path)
	test.Has(t, err, path+" is not a JSON object")
	test.Write(path, `{"cwd":"/a"}`)
	test.Equal(t, "the folder", test.Must(ReadFile(path)).Folder(), "/a")
}

func TestAnObjectOfExactlyTheLimitIsRead(t *testing.T) {
	object := "{" + strings.Repeat(" ", maxHostBytes-2) + "}"
	test.Equal(t, "its length", len(test.Must(readObject(strings.NewReader(object)))), maxHostBytes)
}

func TestColumnsThatAreNoWidthAreUnknown(t *testing.T) {
	for _, columns := range []string{"", "0", "-5", "wide"} {
		t.Setenv("COLUMNS", columns)
		test.Equal(t, "the width for "+columns, Host("").Columns(func() int { return 4 }), 0)
	}
}
