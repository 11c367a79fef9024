package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

const formatVersion = 1

var (
	// ErrCorrupt means that the registry does not parse. The next write sets it aside.
	ErrCorrupt = errors.New("is not a valid registry")
	// ErrNewer means that a later release wrote the registry. It is left alone.
	ErrNewer = errors.New("was written by a newer topicline")
)

func decode(data []byte) ([]Topic, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	var file struct {
		Version int     `json:"version"`
		Topics  []Topic `json:"topics"`
	}
	err := json.Unmarshal(data, &file)
	if err != nil {
		// A later format may fail in any way before its version is reached.
		var head struct {
			Version int `json:"version"`
		}
		_ = json.Unmarshal(data, &head)
		file.Version = head.Version
	}
	switch {
	case file.Version > formatVersion:
		return nil, fmt.Errorf("%w (format version %d, and this one reads %d); upgrade topicline", ErrNewer, file.Version, formatVersion)
	case err != nil:
		return nil, corrupt(err)
	case file.Version != formatVersion || file.Topics == nil:
		return nil, corrupt(errors.New(`it needs "version": 1 and a list of "topics"`))
	}
	for i, t := range file.Topics {
		if t.Name == "" || t.Updated.IsZero() {
			return nil, corrupt(fmt.Errorf(`record %d needs "topic" and "last_updated"`, i+1))
		}
	}
	return file.Topics, nil
}

func corrupt(cause error) error {
	return fmt.Errorf("%w (%w); the next publish sets it aside and starts a new one", ErrCorrupt, cause)
}

// encode writes one record to a line, which suits grep and a hand edit.
func encode(topics []Topic) ([]byte, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, `{"version": %d, "topics": [`, formatVersion)
	records := json.NewEncoder(&out)
	records.SetEscapeHTML(false)
	for i, t := range topics {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n  ")
		if err := records.Encode(t); err != nil {
			return nil, err
		}
		out.Truncate(out.Len() - len("\n"))
	}
	out.WriteString("]}\n")
	return out.Bytes(), nil
}
