package publish

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
)

// A Request is a publish as its caller wrote it, in flags or tool arguments.
// An empty field was not given.
type Request struct {
	Topic, Value, Channel, Size, Level, TTL, Scope string

	// Whole picks a size that shows all of the value.
	Whole bool
	// OnlyOver is core.Change's.
	OnlyOver []string
}

const howToCall = `call it like {"topic":"ci","value":"CI ✓ passed"}, or without "value" to clear the topic`

// ParseArguments reads the JSON arguments of publish_status. A missing value
// deletes, so a name that it does not know is an error, never ignored.
func ParseArguments(data []byte) (Request, error) {
	var r Request
	var given map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &given) != nil {
		return r, errors.New("the arguments are not a JSON object; " + howToCall)
	}
	fields := map[string]*string{
		"topic": &r.Topic, "value": &r.Value, "channel": &r.Channel,
		"size": &r.Size, "level": &r.Level, "ttl": &r.TTL, "scope": &r.Scope,
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field, known := fields[name]
		if !known {
			return r, fmt.Errorf("unknown argument %.40q (%s), so nothing was changed; %s",
				name, say.Nearest(name, slices.Sorted(maps.Keys(fields))), howToCall)
		}
		switch raw := given[name]; raw[0] {
		case '{', '[':
			return r, fmt.Errorf("%s is a JSON object or array; give it as plain text", name)
		case '"', 'n':
			if err := json.Unmarshal(raw, field); err != nil {
				return r, err
			}
		default: // a number, true or false, as it was written
			*field = string(raw)
		}
	}
	if strings.TrimSpace(r.Topic) == "" {
		return r, errors.New("topic is missing; " + howToCall)
	}
	return r, nil
}

// option normalises an argument that is a keyword or a number. Some clients
// send "null" for one that the model left out.
func option(s string) string {
	if s = strings.ToLower(strings.TrimSpace(s)); s != "null" {
		return s
	}
	return ""
}

func (r Request) change(project string) (core.Change, error) {
	c := core.Change{
		Topic: strings.TrimSpace(r.Topic), Value: r.Value, Project: project, OnlyOver: r.OnlyOver,
		Level: core.Level(option(r.Level)), Scope: core.Scope(option(r.Scope)),
	}
	if size := option(r.Size); size != "" {
		n, err := strconv.ParseFloat(size, 64)
		if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
			return c, fmt.Errorf("size is %.40q; it must be a whole number of cells, 1 to %d", r.Size, core.MaxSize)
		}
		c.Size = new(int(n))
	}
	switch option(r.TTL) {
	case "":
	case "default":
		c.TTL = new(core.Duration)
	default:
		ttl, err := core.ParseDuration(r.TTL)
		if err != nil {
			return c, fmt.Errorf("ttl: %w", err)
		}
		c.TTL = &ttl
	}
	return c, c.Validate()
}
