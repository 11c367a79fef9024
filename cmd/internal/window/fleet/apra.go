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

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/files"
)

const maxApraBytes = 16 * files.MiB

const apraRegistry, apraStates = "registry.json", "statusline-state.json"

// apraSources has apra-fleet if it is installed, or was when it was last asked.
func apraSources(r *roster.Roster) []source {
	home, _ := os.UserHomeDir()
	dir := paths.Named("APRA_FLEET_DATA_DIR", home, ".apra-fleet", "data")
	if _, err := os.Stat(filepath.Join(dir, apraRegistry)); err != nil && !r.LastAnswer(config.ApraFleet, dir).HasList {
		return nil
	}
	return []source{{
		name: config.ApraFleet, profile: dir,
		list: func(context.Context) ([]roster.Entry, error) { return apraList(dir) },
		doubts: func(*roster.Roster, roster.Moment) []string {
			return []string{files.Stamps(filepath.Join(dir, apraRegistry), filepath.Join(dir, apraStates))}
		},
	}}
}

func apraList(dir string) (entries []roster.Entry, err error) {
	registryFile, statesFile := filepath.Join(dir, apraRegistry), filepath.Join(dir, apraStates)
	if _, err := os.Stat(registryFile); errors.Is(err, fs.ErrNotExist) {
		return nil, errNoList
	}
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
	for _, agent := range registry.Agents {
		state, _, _ := strings.Cut(states[agent.ID], "(") // as in busy(02:14)
		listing := roster.Listing{State: cmp.Or(strings.TrimSpace(state), roster.Idle)}
		entries = append(entries, roster.Entry{ID: agent.ID, Name: cmp.Or(agent.FriendlyName, agent.ID), IsNamed: true, Listing: listing})
	}
	return entries, nil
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
