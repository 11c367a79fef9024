package alert

import (
	"errors"
	"io/fs"
	"os"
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
	err := create(file, data)
	if errors.Is(err, fs.ErrExist) {
		err = files.Replace(file, data)
	}
	if err != nil {
		spilled.Store(file, data)
	} else {
		spilled.Delete(file)
	}
	return err
}

// create writes a new file in place, because no later writer would take over the temporary file of a message whose writer was killed.
// A reader skips a message that is not yet whole.
func create(file string, data []byte) error {
	if err := files.MakeFolder(filepath.Dir(file)); err != nil {
		return err
	}
	f, _, err := files.Open(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		_ = os.Remove(file)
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
