package main

import (
	"path/filepath"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestOnlyWhatCoverageCannotSeeIsLeftOut(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a.go")
	test.Write(file, "package a\nconst c = 1 + 2\nfunc f(n int) int {\nswitch {\ncase n > 1:\nreturn n + 1\n}\nreturn n - 1\n}\n")
	isInvisible := test.Must(invisibleIn(file))
	test.Equal(t, "a constant", isInvisible(2, 13), true)
	test.Equal(t, "a case's condition", isInvisible(5, 8), true)
	test.Equal(t, "a case's body", isInvisible(6, 10), false)
	test.Equal(t, "a statement", isInvisible(8, 10), false)
}

func TestWindowsHaveTheHigherTarget(t *testing.T) {
	for folder, want := range map[string]float64{"cmd/internal/window": 90, "cmd/internal/window/roster": 90, "cmd/internal/line": 80} {
		test.Equal(t, folder, target(folder), want)
	}
}
