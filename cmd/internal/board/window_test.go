package board

import (
	"testing"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func TestAWindowsCardHasItsWholeQuestion(t *testing.T) {
	cards := windowCards([]roster.Member{
		{Reason: roster.Question, Said: "Which?", Whole: "Which?\n• Postgres\n• SQLite"}, {Reason: roster.Question, Said: "When?"},
	}, nil)
	test.Equal(t, "the words", []string{cards[0].Words, cards[1].Words}, []string{"Which?\n• Postgres\n• SQLite", "When?"})
}
