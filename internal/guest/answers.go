package guest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/backoff"
	"github.com/topicline/topicline/internal/files"
)

const (
	maxAnswers   = 128
	failedSuffix = ".failed"
	// A failure is remembered for firstPause, and four times as long each time that it is repeated.
	firstPause, longestPause = 3 * time.Second, 5 * time.Minute
)

// An answerCache is a folder of recent answers and failures, or empty for none.
// Each file starts with a checksum, so a damaged or half-written one is a miss
// and writers need no lock.
type answerCache string

func (j job) answers() answerCache {
	if j.cacheDir == "" {
		return ""
	}
	return answerCache(filepath.Join(j.cacheDir, "answers"))
}

func (c answerCache) file(key string) string { return filepath.Join(string(c), key) }

func (c answerCache) get(key string) ([]byte, bool) {
	if c == "" {
		return nil, false
	}
	data, err := files.ReadStored(c.file(key), 8*MaxAnswerBytes)
	sum, answer, _ := bytes.Cut(data, []byte("\n"))
	return answer, err == nil && string(sum) == files.SHA256(answer)
}

func (c answerCache) put(key string, answer []byte) {
	if c != "" {
		files.Prune(string(c), maxAnswers)
		_ = files.WriteCached(c.file(key), append([]byte(files.SHA256(answer)+"\n"), answer...))
	}
}

func (c answerCache) putTime(key string, t time.Time) {
	c.put(key, strconv.AppendInt(nil, t.UnixNano(), 10))
}

func (c answerCache) getTime(key string) time.Time {
	text, _ := c.get(key)
	n, _ := strconv.ParseInt(string(text), 10, 64)
	return time.Unix(0, n)
}

// A failure is an error that was remembered. Its count is zero if there is none.
type failure struct {
	message string
	count   int
	at      time.Time
}

func (f failure) Error() string { return f.message }

// holds reports whether it is too soon to try again.
func (f failure) holds(now time.Time) bool {
	return f.count > 0 && now.Sub(f.at).Abs() < backoff.Pause(2*f.count-1, firstPause, longestPause)
}

func (c answerCache) putFailure(key string, count int, err error) {
	c.put(key+failedSuffix, fmt.Appendf(nil, "%d %v", count, err))
}

func (c answerCache) forgetFailure(key string) {
	if c != "" {
		_ = os.Remove(c.file(key + failedSuffix))
	}
}

func (c answerCache) failure(key string) (f failure) {
	if text, found := c.get(key + failedSuffix); found {
		if info, err := os.Stat(c.file(key + failedSuffix)); err == nil {
			count, message, _ := strings.Cut(string(text), " ")
			f.count, _ = strconv.Atoi(count)
			f.message, f.at = message, info.ModTime()
		}
	}
	return f
}
