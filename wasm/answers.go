package wasm

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
)

const (
	maxAnswers    = 128
	failureMemory = 3 * time.Second
	failedSuffix  = ".failed"
)

// An answerCache is a folder of recent answers and failures, or empty for none.
// Each file starts with a checksum, so a damaged or half-written one is a miss
// and writers need no lock.
type answerCache string

func (f Formatter) answers() answerCache {
	if f.CacheDir == "" {
		return ""
	}
	return answerCache(filepath.Join(f.CacheDir, "answers"))
}

func (c answerCache) get(key string) ([]byte, bool) {
	if c == "" {
		return nil, false
	}
	data, err := files.Read(filepath.Join(string(c), key), 2*maxAnswerBytes)
	sum, answer, _ := bytes.Cut(data, []byte("\n"))
	return answer, err == nil && string(sum) == files.SHA256(answer)
}

func (c answerCache) put(key string, answer []byte) {
	if c != "" && os.MkdirAll(string(c), 0o700) == nil {
		files.Prune(string(c), maxAnswers)
		_ = os.WriteFile(filepath.Join(string(c), key), append([]byte(files.SHA256(answer)+"\n"), answer...), 0o600)
	}
}

func (c answerCache) putFailure(key string, err error) { c.put(key+failedSuffix, []byte(err.Error())) }

// failure returns what went wrong a moment ago under any of the keys, or nil.
func (c answerCache) failure(keys ...string) error {
	for _, key := range keys {
		if message, found := c.get(key + failedSuffix); found {
			info, err := os.Stat(filepath.Join(string(c), key+failedSuffix))
			if err == nil && time.Since(info.ModTime()).Abs() < failureMemory {
				return errors.New(string(message))
			}
		}
	}
	return nil
}
