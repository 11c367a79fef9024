package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
)

const formatVersion = 1

var (
	// ErrCorrupt means that the registry does not parse. The next write sets it aside.
	ErrCorrupt = errors.New("is not a valid registry")
	// ErrNewer means that a later release wrote the registry. It is left alone.
	ErrNewer = errors.New("was written by a newer topicline")
)

// decode uses gjson because every render calls it once, and encoding/json's
// first use of a type costs more than reading a hundred records.
func decode(data []byte) ([]Topic, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	if !json.Valid(data) {
		syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(any)))
		return nil, corrupt(fmt.Errorf("at %s, %w", files.Position(string(data), int(syntax.Offset)-1), syntax))
	}
	file := gjson.ParseBytes(data)
	version, records := file.Get("version"), file.Get("topics")
	if version.Float() > formatVersion {
		return nil, fmt.Errorf("%w (format version %.20s, and this one reads %d); upgrade topicline", ErrNewer, version.Raw, formatVersion)
	}
	if version.Float() != formatVersion || !records.IsArray() {
		return nil, corrupt(errors.New(`it needs "version": 1 and a list of "topics"`))
	}
	topics := make([]Topic, 0, bytes.Count(data, []byte(`"last_updated"`)))
	for _, record := range records.ForEach {
		var t Topic
		for key, value := range record.ForEach {
			if t.setField(key.Str, value) != nil {
				return nil, corrupt(fmt.Errorf("record %d cannot have %.40s as its %s", len(topics)+1, value.Raw, key.Str))
			}
		}
		if t.Name == "" || t.Updated.IsZero() {
			return nil, corrupt(fmt.Errorf(`record %d needs "topic" and "last_updated"`, len(topics)+1))
		}
		topics = append(topics, t)
	}
	return topics, nil
}

// setField reads one field by the names in Topic's JSON tags, and skips any other.
func (t *Topic) setField(name string, value gjson.Result) (err error) {
	text := value.String() // a hand edit may have a number for text, or the reverse
	if text == "" {
		return nil
	}
	switch name {
	case "topic":
		t.Name = text
	case "value":
		t.Value = text
	case "size":
		t.Size, err = strconv.Atoi(text)
	case "last_updated":
		t.Updated, err = time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1))
	case "level":
		t.Level = Level(text)
	case "ttl":
		t.TTL, err = ParseDuration(text)
	case "project":
		t.Project = text
	}
	return err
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
