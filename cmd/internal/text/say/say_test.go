package say

import (
	"io"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestATroubleIsToldOnceUntilItHasPassed(t *testing.T) {
	var once Once
	test.Equal(t, "the warnings", test.Stderr(t, func() {
		for _, err := range []error{io.EOF, io.EOF, nil, io.EOF} {
			once.Warning(err)
		}
	}), strings.Repeat("topicline: warning: EOF\n", 2))
}
