package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

// drawn gives the text, the background and the priority of each block in the first row of the answer to a request.
func drawn(input string) (blocks []string) {
	var r request
	test.Check(json.Unmarshal([]byte(input), &r))
	for _, s := range format(r)[0].Segments {
		blocks = append(blocks, fmt.Sprintf("%s|%s|%g", strings.TrimSpace(s.Spans[0].Text), s.Spans[0].BG, s.Priority))
	}
	return blocks
}

func TestTopicsKeepTheDefaultLinesOrderOfDropping(t *testing.T) {
	got := drawn(`{"topics":[{"text":"a","level":"error"},
		{"text":"b","level":"error","channel":"team","note":"overdue"},{"text":"c","level":"info","label":"wt"},
		{"text":"d","level":"warn","pinned":true}]}`)
	test.Equal(t, "the blocks", got, []string{"a|160|2", "b (overdue)|124|-2", "wt: c|238|0", "d|178|3"})
}

func TestASegmentsLevelComesBeforeItsOwnColour(t *testing.T) {
	const line = `"line":[[{"name":"model","level":"info","spans":[{"text":"Opus"}]},{"name":"cost","level":"info","spans":[{"text":"$1"}]},
		{"name":"context","level":"error","spans":[{"text":"95%"}]}]]`
	test.Equal(t, "without a theme", drawn("{"+line+"}"), []string{"Opus|30|0", "$1|241|0", "95%|160|0"})
	themed := drawn(`{"blocks":{"model":{"bg":"1"},"block":{"bg":"2"},"error":{"bg":"3"},"context":{"bg":"4"}},` + line + "}")
	test.Equal(t, "with a theme", themed, []string{"Opus|1|0", "$1|2|0", "95%|3|0"})
}

func TestAQuestionAndADialogDifferInColour(t *testing.T) {
	got := drawn(`{"line":[[{"name":"agents","level":"warn","spans":[{"text":"! a"}]},
		{"name":"agents","level":"warn","spans":[{"text":"? b"}]}]]}`)
	test.Equal(t, "the blocks", got, []string{"! a|220|0", "? b|25|0"})
}
