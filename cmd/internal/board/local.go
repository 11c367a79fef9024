package board

import (
	"crypto/rand"
	"crypto/subtle"
	"net/url"
	"strings"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/internal/files"
)

// LocalToken returns the user's token, and makes it the first time. It is kept, so that an open page outlasts a restart.
func LocalToken(state string) (string, error) {
	file := paths.BoardTokenIn(state)
	unlock, err := files.Lock(file, files.WriterWait)
	if err != nil {
		return "", err
	}
	defer unlock()
	data, err := files.ReadOptional(file, files.MiB)
	token := rand.Text()
	if kept := strings.TrimSpace(string(data)); err != nil || len(kept) >= len(token) && url.QueryEscape(kept) == kept {
		return kept, err
	}
	return token, files.Replace(file, []byte(token+"\n"))
}

// Only admits the holder of one token.
func Only(token string) func(string) (Holder, error) {
	return func(given string) (Holder, error) {
		if subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			return Holder{}, ErrUnknownToken
		}
		return Holder{Name: "board"}, nil
	}
}
