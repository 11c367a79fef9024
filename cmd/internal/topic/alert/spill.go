package alert

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/topicline/topicline/internal/files"
)

// spilled has the contents of each file that this process could not write, by path. A full disk
// is a likely reason for a job to go overdue, and the alert must still go out, and only once.
var spilled sync.Map

// save writes a file. After an error, the other functions here find its contents in memory.
func save(file string, data []byte) error {
	err := files.Replace(file, data)
	if err != nil {
		spilled.Store(file, data)
	} else {
		spilled.Delete(file)
	}
	return err
}

func load(file string) []byte {
	if data, found := spilled.Load(file); found {
		return data.([]byte)
	}
	data, _ := files.ReadStored(file, 4*files.MiB)
	return data
}

func remove(file string) error {
	_, wasSpilled := spilled.LoadAndDelete(file)
	if err := files.Remove(file); err != nil && !wasSpilled {
		return err
	}
	return nil
}

func jsonFiles(folder string) []string {
	all := files.Glob(folder, "*.json")
	for key := range spilled.Range {
		if file := key.(string); filepath.Dir(file) == folder {
			all = append(all, file)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
