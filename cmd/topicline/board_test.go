package main

import (
	"testing"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func TestAWindowsCardHasItsWholeQuestionUnderAKeyOfItsOwn(t *testing.T) {
	asks := roster.Window{State: roster.Waiting, Reason: roster.Question, Said: "Which?", Whole: "Which?\n1. This\n2. That", Need: 1}
	again := asks
	again.Need++
	cards := boardWindows(paths.Paths{}, fleet.Report{Windows: []roster.Window{asks, again, {State: roster.Busy}}}).All
	test.Equal(t, "the words", cards[0].Words, asks.Whole)
	test.Equal(t, "whether the next question has the same key", cards[1].Key == cards[0].Key, false)
	test.Equal(t, "the reasons", []string{cards[0].Reason, cards[2].Reason}, []string{"question", ""})
}
