package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/registryfile"
)

const formatVersion = registryfile.Version

var (
	// ErrCorrupt means that the registry does not parse. The next write sets it aside.
	ErrCorrupt = errors.New("is not a valid registry")
	// ErrNewer means that a later release wrote the registry. It is left alone.
	ErrNewer = errors.New("was written by a newer topicline")

	errUnknownField = errors.New("unknown field")
)

// A document is the whole file.
type document struct {
	topics []Topic
	// unknown is as in Topic.
	unknown string
}

// decode uses gjson because every render calls it once, and encoding/json's
// first use of a type costs more than reading a hundred records.
func decode(data []byte) (d document, err error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return d, nil
	}
	if !json.Valid(data) {
		syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(any)))
		return d, corrupt(fmt.Errorf("at %s, %w", files.Position(string(data), int(syntax.Offset)-1), syntax))
	}
	var version, records gjson.Result
	for key, value := range gjson.ParseBytes(data).ForEach {
		switch key.Str {
		case "version":
			version = value
		case "topics":
			records = value
		default:
			d.unknown += member(key, value)
		}
	}
	if version.Float() > formatVersion {
		return document{}, fmt.Errorf("%w (format version %.20s, and this one reads %d); upgrade topicline", ErrNewer, version.Raw, formatVersion)
	}
	if version.Float() != formatVersion || !records.IsArray() {
		return document{}, corrupt(errors.New(`it needs "version": 1 and a list of "topics"`))
	}
	d.topics = make([]Topic, 0, bytes.Count(data, []byte(`"last_updated"`)))
	for _, record := range records.ForEach {
		d.topics = append(d.topics, Topic{})
		if err := d.topics[len(d.topics)-1].decode(record); err != nil {
			return document{}, corrupt(fmt.Errorf("record %d %w", len(d.topics), err))
		}
	}
	return d, nil
}

func (t *Topic) decode(record gjson.Result) (err error) {
	var sinceOf time.Time
	record.ForEach(func(key, value gjson.Result) bool {
		if key.Str == "since_of" {
			sinceOf, _ = parseTime(value.Str)
			return true
		}
		switch fieldErr := t.setField(key.Str, value); {
		case fieldErr == nil:
		case errors.Is(fieldErr, errUnknownField):
			t.unknown += member(key, value)
		default:
			err = fmt.Errorf("cannot have %.40s as its %s", value.Raw, key.Str)
		}
		return err == nil
	})
	// An earlier release keeps the fields that it does not know, also when it gives the topic another level.
	if !sinceOf.IsZero() && !sinceOf.Equal(t.LastSeen()) {
		t.Since, t.failingSince = time.Time{}, time.Time{}
	}
	if err == nil && (t.Name == "" || t.Updated.IsZero()) {
		return errors.New(`needs "topic" and "last_updated"`)
	}
	return err
}

func member(key, value gjson.Result) string { return "," + key.Raw + ":" + value.Raw }

// setField reads one field by the names in Topic's JSON tags.
func (t *Topic) setField(name string, value gjson.Result) (err error) {
	text := value.String() // a hand edit may have a number for text, or the reverse
	switch name {
	case "topic":
		t.Name = text
	case "value":
		t.Value = text
	case "size":
		t.Size, err = strconv.Atoi(text)
	case "last_updated":
		t.Updated, err = parseTime(text)
	case "level":
		t.Level = Level(text)
	case "ttl":
		t.TTL, err = ParseDuration(text)
	case "project":
		t.Project = files.UnescapePath(text)
	default:
		return t.setAddedField(name, value, text)
	}
	if text == "" {
		return nil
	}
	return err
}

// setAddedField reads the fields that version 1 gained after its first release.
// A file could hold anything under these names then, so none makes it corrupt.
func (t *Topic) setAddedField(name string, value gjson.Result, text string) error {
	switch name {
	case "repo":
		t.Repo = files.UnescapePath(value.Str)
	case "expect":
		t.Expect, _ = ParseDuration(text)
	case "until":
		t.Until, _ = parseTime(text)
	case "url":
		t.URL = value.Str
	case "last_seen":
		t.Seen, _ = parseTime(text)
	case "since":
		t.Since, _ = parseTime(text)
	case "failing_since":
		t.failingSince, _ = parseTime(text)
	case "run":
		t.Run = Run{ID: value.Get("id").Str, Live: value.Get("live").Bool(), OwnTTL: value.Get("own_ttl").Bool()}
	case "channel":
		t.Channel = value.Str
	case "from":
		t.From = value.Str
	default:
		return errUnknownField
	}
	return nil
}

func parseTime(text string) (time.Time, error) {
	return time.Parse(time.RFC3339, strings.Replace(text, " ", "T", 1))
}

func corrupt(cause error) error {
	return fmt.Errorf("%w (%w); the next publish sets it aside and starts a new one", ErrCorrupt, cause)
}

// ageMembers is the JSON of failingSince, and of the update to which it and Since belong.
func (t Topic) ageMembers() (members string) {
	if !t.failingSince.IsZero() {
		members = `,"failing_since":"` + t.failingSince.Format(time.RFC3339Nano) + `"`
	}
	if members != "" || !t.Since.IsZero() {
		members += `,"since_of":"` + t.LastSeen().Format(time.RFC3339Nano) + `"`
	}
	return members
}

func (d document) encode() ([]byte, error) {
	records := make([]registryfile.Record, len(d.topics))
	for i, t := range d.topics {
		t.Project, t.Repo, t.Window = files.EscapePath(t.Project), files.EscapePath(t.Repo), 0
		records[i] = registryfile.Record{Topic: t, Extra: t.ageMembers() + t.unknown}
	}
	data, _, err := registryfile.Encode(d.unknown, records, math.MaxInt)
	return data, err
}
