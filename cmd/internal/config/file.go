package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/topicline/topicline/cmd/internal/text/typo"
	"github.com/topicline/topicline/internal/files"
)

const (
	maxFileBytes = files.MiB
	maxProblems  = 10
)

// A setter checks one TOML value and stores it.
type setter func(value any) error

// keys are the keys that a table may have.
//
// Decoding into a struct would be shorter, but it matches keys in any letter
// case, stops at the first mistake and reads a bare 24 as nanoseconds.
type keys map[string]setter

// A file is a TOML file that is being read.
type file struct {
	path, text string
	// top has the keys that stand outside every table.
	top keys
	at  toml.Key
	// problems are the first few of the mistakes.
	problems []problem
	mistakes int
}

type problem struct {
	key  toml.Key
	line int
	err  error
}

// readFile stores every right value in a file, and reports the wrong ones.
func readFile(read func(string, int64) ([]byte, error), path string, schema func(*file) keys) error {
	data, err := read(path, maxFileBytes)
	if err != nil || len(data) == 0 {
		return err
	}
	f := &file{path: path, text: string(data)}
	if err := f.checkSize(); err != nil {
		return err
	}
	var values map[string]any
	if _, err := toml.Decode(f.text, &values); err != nil {
		return f.syntaxError(err)
	}
	f.top = schema(f)
	return cmp.Or(f.table(f.top)(values), f.report())
}

// table returns the setter for a table with the given keys.
func (f *file) table(known keys) setter {
	return f.walk(func(name string, value any) error {
		if set, found := known[name]; found {
			return set(value)
		}
		unknown := errors.New("unknown key; " + typo.Nearest(name, slices.Sorted(maps.Keys(known))))
		return cmp.Or(f.misplaced(name, value), f.lacksTable(name), unknown)
	})
}

// each returns the setter for a table with keys of the user's choosing.
func (f *file) each(set func(name string, value any) error) setter {
	return f.walk(func(name string, value any) error {
		if err := set(name, value); err != nil {
			return cmp.Or(f.misplaced(name, value), err)
		}
		return nil
	})
}

// misplaced explains a setting that was added at the end of a file, where TOML counts it to the last table. For another key it is nil.
func (f *file) misplaced(name string, value any) error {
	if _, isTable := value.(map[string]any); isTable || f.top[name] == nil {
		return nil
	}
	return fmt.Errorf("%s does not belong under [%s]; move it above the file's first table", name, f.at[:len(f.at)-1])
}

// tableKeys has the keys of the tables that hold settings, by each table's heading.
var tableKeys = map[string]string{
	"fleet":         "alert_after quiet_after sources",
	"jump":          "command",
	"formatter":     "host_fields module options script sha256 tick url",
	"channels.NAME": "bucket ca creds forward name path quote share show token token_env type url url_env",
	"poll.NAME":     "command error every ok scope size timeout warn",
}

// lacksTable explains a table's key that stands above every table. For another key it is nil.
func (f *file) lacksTable(name string) error {
	var homes []string
	for _, heading := range slices.Sorted(maps.Keys(tableKeys)) {
		if slices.Contains(strings.Fields(tableKeys[heading]), name) {
			homes = append(homes, "["+heading+"]")
		}
	}
	if _, isColor := colorKeys(nil)[name]; isColor {
		homes = append(homes, "[colors]")
	}
	isTopOfConfig := len(f.at) == 1 && f.top["fleet"] != nil
	if len(homes) == 0 || !isTopOfConfig {
		return nil
	}
	return fmt.Errorf("%s belongs in a table; move it below the line %s", name, strings.Join(homes, " or "))
}

// walk returns the setter that notes what is wrong with each of a table's keys.
func (f *file) walk(set func(name string, value any) error) setter {
	return func(value any) error {
		table, ok := value.(map[string]any)
		if !ok {
			return fmt.Errorf("must be a table; start it with the line [%s]", f.at)
		}
		for _, name := range slices.Sorted(maps.Keys(table)) {
			f.at = append(f.at, name)
			if err := set(name, table[name]); err != nil {
				f.mistakes++
				if f.mistakes <= maxProblems {
					f.problems = append(f.problems, problem{key: slices.Clone(f.at), err: err})
				}
			}
			f.at = f.at[:len(f.at)-1]
		}
		return nil
	}
}

func (f *file) report() error {
	if len(f.problems) == 0 {
		return nil
	}
	var root toml.Primitive
	meta, _ := toml.Decode(f.text, &root) // it has parsed once already
	for i, p := range f.problems {
		f.problems[i].line = lineOf(&meta, root, p.key)
	}
	slices.SortStableFunc(f.problems, func(a, b problem) int { return a.line - b.line })
	var errs []error
	for _, p := range f.problems {
		errs = append(errs, fmt.Errorf("%s: %.80s: %s", f.place(p.line), p.key, p.err.Error()))
	}
	return errors.Join(errs...)
}

func (f *file) place(line int) string {
	if line == 0 {
		return f.path
	}
	return fmt.Sprintf("%s:%d", f.path, line)
}

// lineOf finds a key's line, or 0. The library tells positions only in errors,
// so this decodes the key into something that refuses it.
func lineOf(meta *toml.MetaData, value toml.Primitive, key toml.Key) int {
	for _, name := range key {
		var table map[string]toml.Primitive
		if meta.PrimitiveDecode(value, &table) != nil {
			return 0
		}
		value = table[name]
	}
	parseErr, _ := errors.AsType[toml.ParseError](meta.PrimitiveDecode(value, new(refuser)))
	return parseErr.Position.Line
}

type refuser struct{}

func (*refuser) UnmarshalTOML(any) error { return errors.ErrUnsupported }

func (f *file) syntaxError(err error) error {
	parseErr, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	message := parseErr.Message
	lines := strings.Split(f.text, "\n")
	switch line := lines[min(max(parseErr.Position.Line, 1), len(lines))-1]; {
	case strings.Contains(strings.TrimSuffix(line, "\r"), "\r"):
		message = "a line ends with a carriage return alone; save the file with LF or CRLF line ends"
	case strings.Contains(line, "://"):
		// The library quotes what it could not read, and a webhook's URL is a secret.
		message = `not valid TOML; write the line once, like url = "…"`
	case strings.Contains(line, "\u00a0"):
		message += "; the line has a no-break space, as text copied from a web page often does"
	case strings.ContainsAny(line, "“”‘’"):
		message += `; use straight quotes: "`
	case strings.Contains(line, `\`):
		message += "; " + backslashHint
	case strings.Contains(line, "=") && !strings.ContainsAny(line, `"'`):
		message += `; text and durations go in quotes, like "24h"`
	}
	if parseErr.LastKey != "" {
		message = fmt.Sprintf("%.80s: %s", parseErr.LastKey, message)
	}
	return fmt.Errorf("%s: %.300s", f.place(parseErr.Position.Line), message)
}
