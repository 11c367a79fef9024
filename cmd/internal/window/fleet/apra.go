package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
)

const maxApraBytes = 16 * files.MiB

func apraFiles() (registry, states string) {
	dir := os.Getenv("APRA_FLEET_DATA_DIR")
	if dir == "" {
		home, _ := os.UserHomeDir()
		dir = filepath.Join(home, ".apra-fleet", "data")
	}
	return filepath.Join(dir, "registry.json"), filepath.Join(dir, "statusline-state.json")
}

func apraMembers(context.Context) ([]roster.Member, error) {
	registryFile, statesFile := apraFiles()
	// The registry also holds secrets, so only these fields are decoded.
	var registry struct {
		Agents []struct{ ID, FriendlyName string }
	}
	if err := readInPlaceJSON(registryFile, &registry); err != nil || len(registry.Agents) == 0 {
		return nil, err
	}
	var states map[string]string
	if err := readInPlaceJSON(statesFile, &states); err != nil {
		return nil, err
	}
	var members []roster.Member
	for _, agent := range registry.Agents {
		state, _, _ := strings.Cut(states[agent.ID], "(") // as in busy(02:14)
		members = append(
			members,
			roster.Member{ID: agent.ID, Name: cmp.Or(agent.FriendlyName, agent.ID), State: cmp.Or(strings.TrimSpace(state), "idle")},
		)
	}
	return members, nil
}

// readInPlaceJSON reads a file that may be missing, or in the middle of being written.
func readInPlaceJSON(path string, v any) error {
	for try := 1; ; try++ {
		data, err := files.ReadStored(path, maxApraBytes)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		if err = json.Unmarshal(data, v); err == nil {
			return nil
		}
		if try == 3 {
			return fmt.Errorf("%s cannot be read: %w", path, err)
		}
		time.Sleep(30 * time.Millisecond)
	}
}

func apraHint() string {
	var hint strings.Builder
	registry, states := apraFiles()
	for _, path := range []string{registry, states} {
		if info, err := os.Stat(path); err == nil {
			hint.WriteString(path + files.Stamp(info))
		}
	}
	return hint.String()
}
