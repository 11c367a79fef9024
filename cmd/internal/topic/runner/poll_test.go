//go:build unix

package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/test"
)

func TestWhatAPollPublishes(t *testing.T) {
	for command, want := range map[string][]string{"echo first; echo fine": {"ok: fine"}, "false": {"error: ✗ ci: exit 1"}} {
		t.Run(command, func(t *testing.T) {
			programs := os.Getenv("PATH")
			home := testhome.NewUser(t)
			t.Setenv("PATH", programs)
			p := test.Must(paths.Find("", home, ""))
			test.Write(p.UserConfig, "[poll.ci]\nevery = '1h'\nok = 'fine'\ncommand = '"+command+"'")
			neverRun := fmt.Sprint(time.Time{}.UnixNano())
			test.Check(Poll([]string{filepath.Join(p.Cache, "poll", "ci"), "", neverRun, "", home, "ci"}))
			var got []string
			for _, topic := range test.Must(store.Open(p).All(time.Now())) {
				got = append(got, fmt.Sprint(topic.Level, ": ", topic.Value))
			}
			test.Equal(t, "the topics", got, want)
		})
	}
}
