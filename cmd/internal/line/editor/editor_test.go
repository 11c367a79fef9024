package editor

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/window/fleet"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

const noSources = "fleet.sources = []\n"

func TestTheExtensionIsToldOnlyOfChanges(t *testing.T) {
	p := testhome.New(t, noSources+"style = 'powerline'\nline = ['clock']")
	in, questions := io.Pipe()
	out, answers := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Serve(t.Context(), p, in, answers) }()
	decoder := json.NewDecoder(out)
	next := func() (a answer) {
		test.Check(decoder.Decode(&a))
		return a
	}
	test.Equal(t, "the first answer", next(), answer{View: &view{Level: core.Info}})

	test.Write(filepath.Join(p.State, "of-no-account"), "")
	fmt.Fprintln(questions, `{"state": {"terminals": [7]}, "of_a_later_release": 1}`)
	fmt.Fprintln(questions, `{"jump": "gone"}`)
	test.Equal(t, "the answer to a jump", next(), answer{Message: "That window has moved on since the list was drawn."})
	fmt.Fprintln(questions, `{"jump": "gone"}`)
	test.Equal(t, "the answer to a second jump", next(), answer{Message: "That window has moved on since the list was drawn."})
	record := test.Must(filepath.Glob(filepath.Join(p.State, "editors", "*", "*")))[0]
	test.Has(t, string(test.Must(os.ReadFile(filepath.Join(record, "state.json")))), `"terminals":[7]`)
	test.Write(filepath.Join(record, "show"), "7")
	test.Equal(t, "a jump's request", next(), answer{Show: 7})

	test.Write(p.Registry()+".tmp", fmt.Sprintf(`{"version":1,"topics":[{"topic":"ci","value":"a\u001b[1m\nb","size":9,"last_updated":%q}]}`,
		time.Now().Format(time.RFC3339)))
	test.Check(os.Rename(p.Registry()+".tmp", p.Registry()))
	shown := next().View
	test.Equal(t, "the line and the row", []string{shown.Line, shown.Topics[0].Text}, []string{"a b", "a b"})

	questions.Close()
	test.Equal(t, "the end", <-ended, nil)
	_, err := os.Stat(record)
	test.Equal(t, "the record is gone", os.IsNotExist(err), true)
}

func TestOnlyAnUnseenWindowColoursTheLine(t *testing.T) {
	p := testhome.New(t, noSources)
	for want, w := range map[core.Level]roster.Window{
		core.Warn: {Reason: roster.Question}, core.Error: {Reason: roster.Error}, core.Info: {Reason: roster.Error, Seen: true},
	} {
		test.Equal(t, "level", viewOf(p, fleet.Report{Windows: []roster.Window{w}}, test.Noon).Level, want)
	}
}
