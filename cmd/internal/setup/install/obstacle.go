package install

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config/hostsettings"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/internal/proc"
)

// oldestClaude is the first version that tells a hook which window it is in. Some before it ignore a whole settings
// file that names an event that they do not know.
var oldestClaude = []int{2, 1, 214}

// An Obstacle keeps a host from running our hooks. Its Reason is empty if there is none.
type Obstacle struct {
	Reason, Cure string
	// IsTooOld is set if the host must not be given any.
	IsTooOld bool
}

func (o Obstacle) String() string {
	return o.Reason + ", so a window's question or error goes unnoticed; " + o.Cure
}

// HookObstacle asks Claude Code for its version, and reads the settings that hold in p's folder, or in any if p has none.
func HookObstacle(h hosts.Host, managedFolder string, p paths.Paths) Obstacle {
	if h.Name != hosts.Claude {
		return Obstacle{}
	}
	if v := versionOf(h.Program); v != nil && slices.Compare(v, oldestClaude) < 0 {
		reason := fmt.Sprintf("%s %s is older than %s", h.Title, dotted(v), dotted(oldestClaude))
		return Obstacle{Reason: reason, Cure: "upgrade it, and run `topicline install` again", IsTooOld: true}
	}
	reason, cure := hostsettings.ReadClaude(managedFolder, h.Folder, p).HooksOff()
	return Obstacle{Reason: reason, Cure: cure}
}

// versionOf is nil for a program that is not on PATH, as with an editor's extension, or that does not say.
func versionOf(program string) []int {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	var said strings.Builder
	cmd := proc.Group(ctx, program, "--version")
	cmd.Stdout = &said
	if proc.Run(cmd) != nil {
		return nil
	}
	for word := range strings.FieldsSeq(said.String()) {
		v := make([]int, 3)
		if _, err := fmt.Sscanf(word, "%d.%d.%d", &v[0], &v[1], &v[2]); err == nil {
			return v
		}
	}
	return nil
}

func dotted(v []int) string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }
