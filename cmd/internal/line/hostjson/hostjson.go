// Package hostjson reads what a status line's host sends on stdin.
package hostjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
)

const (
	maxHostBytes = files.MiB
	hostWait     = 100 * time.Millisecond
)

// Host is the JSON that a status line's host sends, or empty. Hosts disagree
// on the types of many fields, so each is looked up only when it is needed.
type Host string

// Read reads one JSON object from stdin. Some hosts keep stdin open, so it
// stops when the object is whole, and after 100 ms in any case. What is not a
// JSON object counts as nothing sent.
func Read(stdin *os.File) (Host, error) {
	if info, err := stdin.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
		return "", nil //nolint:nilerr // A closed stdin, like a terminal, sends nothing.
	}
	var host Host
	var err error
	done := make(chan struct{})
	go func() {
		host, err = readObject(stdin)
		close(done)
	}()
	// On a busy machine this process may stand still for all of one wait, with the JSON there to be read.
	const steps = 10
	for range steps {
		select {
		case <-done:
			return host, err
		case <-time.After(hostWait / steps):
		}
	}
	return "", nil
}

// ReadFile reads a host's JSON that was saved. Unlike Read, it says if that is not an object.
func ReadFile(path string) (Host, error) {
	data, err := files.ReadText(path, maxHostBytes)
	if err != nil {
		return "", err
	}
	if err := json.Unmarshal(data, new(map[string]json.RawMessage)); err != nil {
		return "", fmt.Errorf("%s is not a JSON object: %w", path, err)
	}
	return Host(data), nil
}

func readObject(r io.Reader) (Host, error) {
	var data []byte
	for chunk := make([]byte, 4096); ; {
		n, err := r.Read(chunk)
		data = append(data, chunk[:n]...)
		if len(data) > maxHostBytes {
			return "", errors.New("the host's JSON is larger than the limit of 1 MiB")
		}
		text := bytes.TrimPrefix(data, []byte(files.BOM))
		if bytes.HasSuffix(bytes.TrimSpace(chunk[:n]), []byte("}")) && json.Valid(text) {
			return Host(text), nil
		}
		if err != nil {
			return "", nil //nolint:nilerr // The input ended without an object.
		}
		if n == len(chunk) {
			chunk = make([]byte, 2*n)
		}
	}
}

// Folder is where the host's session works, if it says.
func (h Host) Folder() string {
	for _, path := range [...]string{"workspace.project_dir", "workspace.current_dir", "cwd"} {
		if folder := gjson.Get(string(h), path).Str; folder != "" {
			return folder
		}
	}
	return ""
}

// Session identifies the host's window, if it says.
func (h Host) Session() string {
	return gjson.Get(string(h), "session_id").String() + " " + gjson.Get(string(h), "transcript_path").String()
}

// WithoutTimers returns text that differs between two of a host's messages
// unless they differ only in counts of milliseconds.
func (h Host) WithoutTimers() string {
	var out strings.Builder
	for rest, found := string(h), true; found; {
		var before string
		before, rest, found = strings.Cut(rest, `_ms":`)
		out.WriteString(before)
		rest = strings.TrimLeft(rest, " 0123456789.")
	}
	return out.String()
}

// Get returns the value at a dotted name.
func (h Host) Get(name string) gjson.Result {
	// Only dots are special: the rest of gjson's syntax is no part of the config.
	return gjson.Get(string(h), strings.ReplaceAll(gjson.Escape(name), `\.`, "."))
}

// Fields returns those of the dotted names that the host sent, with their values.
func (h Host) Fields(names []string) map[string]any {
	fields := map[string]any{}
	for _, name := range names {
		if value := h.Get(name); value.Exists() {
			fields[name] = json.RawMessage(value.Raw)
		}
	}
	return fields
}

// Columns is the width that the host has room for, or 0 if that is unknown.
func (h Host) Columns(margin func() int) int {
	if n := gjson.Get(string(h), "render_width_chars").Int(); n > 0 { // Cursor's
		return int(n)
	}
	if n, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && n > 0 {
		return max(n-margin(), 1)
	}
	return 0
}
