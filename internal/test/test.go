// Package test has the few helpers that the unit tests share.
package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Patience is how long anything may take before a test calls it a hang.
const Patience = 90 * time.Second

// Noon is a time for tests that pass the clock in.
var Noon = time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)

// Must returns a value, and panics on an error.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Check panics on an error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Write makes a file and its folders.
func Write(path, text string) {
	Check(os.MkdirAll(filepath.Dir(path), 0o700))
	Check(os.WriteFile(path, []byte(text), 0o600))
}

// Equal fails unless a value is the wanted one, and says which value it is and how it differs.
// An empty list or map equals a nil one, and private fields count.
func Equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	private := cmp.Exporter(func(reflect.Type) bool { return true })
	if diff := cmp.Diff(want, got, private, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s differs (-want +got):\n%.4000s", what, diff)
	}
}

// Has fails unless a value, once printed, has all the parts.
func Has(t testing.TB, value any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got := fmt.Sprint(value); !strings.Contains(got, part) {
			t.Errorf("%q is not in %.2000q", part, got)
		}
	}
}

// Eventually waits for get to return the wanted text.
func Eventually(t testing.TB, get func() string, want string) {
	t.Helper()
	got := get()
	for deadline := time.Now().Add(Patience); got != want && time.Now().Before(deadline); got = get() {
		time.Sleep(10 * time.Millisecond)
	}
	if got != want {
		t.Fatalf("\ngot  %.2000s\nwant %.2000s", got, want)
	}
}

// Stderr returns what a function writes there. The test must not run beside others.
func Stderr(t testing.TB, run func()) string {
	file, before := Must(os.Create(filepath.Join(t.TempDir(), "stderr"))), os.Stderr
	defer func() { os.Stderr = before; file.Close() }()
	os.Stderr = file
	run()
	return string(Must(os.ReadFile(file.Name())))
}

// MaySkip is false in CI, where a test that lacks an optional tool must fail.
var MaySkip = os.Getenv("TOPICLINE_TEST_ALL") == ""

// Optional finds a program that only some tests need.
func Optional(t testing.TB, name string) string {
	path, err := exec.LookPath(name)
	if err != nil && MaySkip {
		t.Skip(err)
	}
	return Must(path, err)
}
