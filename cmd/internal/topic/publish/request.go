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
	"time"

	"github.com/topicline/topicline/cmd/internal/repo"
	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/core"
)

// A Request is a publish as its caller wrote it, in flags or tool arguments.
// An empty field was not given.
type Request struct {
	Topic, Value, Channel, Size, Level, TTL, Scope, Expect, Until, URL string

	// FitSize picks a size that shows all of the value.
	FitSize bool
	// OnlyOver skips the publish unless the topic holds one of these values.
	OnlyOver []string
	// Undoable asks for Result.Undo.
	Undoable bool
	// InPlace keeps the topic's place in the line.
	InPlace bool
	// HoldsForward leaves it to the caller to forward the value, with Publisher.Forward.
	HoldsForward bool
	// NotForwardedTo names channels that are told of the same thing in another way.
	NotForwardedTo []string
	// Run is the command that the value reports on.
	Run core.Run
	// BeforeRun is what the topic held as Run began. A result that only repeats it is not forwarded.
	BeforeRun core.Topic
	// Publisher is who the history names.
	Publisher string
	// From, if set, is who a shared channel's members see in place of this machine.
	From string
	// Project and Window, if set, take the place of the Publisher's.
	Project string
	Window  int
	// InOrder, if set, is called when no later request can overtake this one,
	// if the publish then has to wait for the network.
	InOrder func()
}

// ClearOf returns the request that clears exactly this topic, from wherever it is made.
func ClearOf(t core.Topic) Request {
	r := Request{Topic: t.Name, Channel: t.Channel, Project: t.Project, Window: t.Window, Scope: string(t.Scope())}
	if t.Scope() == core.Repo {
		r.Scope = string(core.Project) // This finds it even if the worktree has been removed.
	}
	return r
}

const howToCall = `call it like {"topic":"ci","value":"CI ✓ passed"}, or without "value" to clear the topic`

// IsHostArgument reports whether an argument is one that a host adds to every tool for its own use, as Gemini CLI does.
func IsHostArgument(name string) bool { return name == "wait_for_previous" }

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
		"expect": &r.Expect, "until": &r.Until, "url": &r.URL,
	}
	maps.DeleteFunc(given, func(name string, _ json.RawMessage) bool { return IsHostArgument(name) })
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field, known := fields[name]
		if !known {
			return r, fmt.Errorf("unknown argument %.40q (%s), so nothing was changed; %s",
				name, typo.Nearest(name, slices.Sorted(maps.Keys(fields))), howToCall)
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
	s = strings.ToLower(strings.TrimSpace(s))
	if s != "null" {
		return s
	}
	return ""
}

// options names the arguments that were given and that mean nothing without a value.
func (r Request) options() (names []string) {
	for name, given := range map[string]string{
		"size": r.Size, "level": r.Level, "ttl": r.TTL, "expect": r.Expect, "until": r.Until, "url": r.URL,
	} {
		if option(given) != "" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (r Request) isForWindow() bool { return option(r.Scope) == string(core.Window) }

// Check reports the first mistake in a request for a project.
func (r Request) Check(project string) error {
	_, err := r.change(project, time.Now())
	return err
}

func (r Request) change(project string, now time.Time) (c core.Change, err error) {
	c = core.Change{
		Topic: strings.TrimSpace(r.Topic), Value: r.Value, Project: project, OnlyOver: r.OnlyOver, InPlace: r.InPlace, Run: r.Run,
		Level: core.Level(option(r.Level)), Scope: core.Scope(option(r.Scope)),
	}
	if size := option(r.Size); size != "" {
		n, err := strconv.ParseFloat(size, 64)
		if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 {
			return c, fmt.Errorf("size is %.40q; it must be a whole number of cells, 1 to %d", r.Size, core.MaxSize)
		}
		c.Size = new(int(n))
	}
	if c.TTL, err = keptDuration("ttl", r.TTL); err != nil {
		return c, err
	}
	if c.Expect, err = keptDuration("expect", r.Expect); err != nil {
		return c, err
	}
	if option(r.Until) != "" {
		if c.Until, err = parseUntil(r.Until, now); err != nil {
			return c, err
		}
	}
	if option(r.URL) != "" {
		c.URL = strings.TrimSpace(r.URL)
	}
	switch c.Scope {
	case core.Repo:
		c.Repo = repo.Find(project).ID()
	case core.Window:
		c.Scope = "" // See placeFor.
	}
	return c, c.Validate()
}

// keptDuration is nil if it was not given, and zero for "default".
func keptDuration(name, text string) (*core.Duration, error) {
	switch option(text) {
	case "":
		return nil, nil
	case "default":
		return new(core.Duration), nil
	}
	d, err := core.ParseDuration(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &d, nil
}
