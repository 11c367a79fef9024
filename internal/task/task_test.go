package task

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

// TestMain lets the test's own program be the child.
func TestMain(m *testing.M) {
	Dispatch(Table{
		Git: func(args []string) error { return errors.New(strings.Join(args, "+")) },
		Poll: func(args []string) error {
			input, err := io.ReadAll(os.Stdin)
			return errors.Join(err, os.WriteFile(args[0], input, 0o600))
		},
	})
	m.Run()
}

func TestATaskGetsItsArgumentsAndFailsAloud(t *testing.T) {
	said, err := test.Must(Command(t.Context(), Git, "a b", "", "-c")).CombinedOutput()
	test.Equal(t, "what it said", strings.TrimSpace(string(said)), "a b++-c")
	test.Has(t, err, "exit status 1")
}

func TestADetachedTaskGetsItsInputThroughTheRelay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "input")
	test.Check(Detach([]byte("the request"), Poll, file))
	test.Eventually(t, func() string {
		text, _ := os.ReadFile(file)
		return string(text)
	}, "the request")
}
