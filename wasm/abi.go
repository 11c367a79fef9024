package wasm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

type request struct {
	ABI       int            `json:"abi"`
	Now       int64          `json:"now"`
	UTCOffset int            `json:"utc_offset"`
	Columns   int            `json:"columns"`
	Separator string         `json:"separator"`
	MaxRows   int            `json:"max_rows"`
	Options   map[string]any `json:"options"`
	Host      map[string]any `json:"host"`
	Script    *script        `json:"script,omitempty"`
	Topics    []topic        `json:"topics"`
}

type script struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

type topic struct {
	Topic  string     `json:"topic"`
	Value  string     `json:"value"`
	Text   string     `json:"text"`
	Width  int        `json:"width"`
	Size   int        `json:"size"`
	Level  core.Level `json:"level"`
	Scope  core.Scope `json:"scope"`
	Age    int64      `json:"age"`
	Stale  bool       `json:"stale"`
	Pinned bool       `json:"pinned"`
}

// Request returns the JSON that the module would read on stdin for a frame.
func (f Formatter) Request(frame render.Frame) ([]byte, error) {
	tick := int64(max(cmp.Or(f.Tick, time.Minute), time.Second) / time.Second)
	r := request{
		ABI: 1, Now: frame.Now.Unix() / tick * tick, Columns: frame.Columns, Separator: frame.Separator, MaxRows: frame.MaxRows,
		Options: orEmpty(f.Options), Host: orEmpty(frame.Host), Topics: make([]topic, len(frame.Items)),
	}
	_, r.UTCOffset = frame.Now.Zone()
	for i, item := range frame.Items {
		r.Topics[i] = topic{
			Topic: item.Topic, Value: item.Value, Text: item.Text, Width: item.Width, Size: item.Size, Level: item.Level,
			Scope: item.Scope, Age: max(r.Now-item.Updated.Unix(), 0), Stale: item.Stale, Pinned: item.Pinned,
		}
	}
	if f.Script != "" {
		source, err := files.ReadText(f.Script, maxScriptBytes)
		if err != nil {
			return nil, fmt.Errorf("cannot read the formatter's script: %w", err)
		}
		r.Script = &script{Name: filepath.Base(f.Script), Source: string(source)}
	}
	data, err := json.Marshal(r)
	if err != nil {
		return nil, fmt.Errorf("the formatter's options cannot be written as JSON: %w", err)
	}
	return data, nil
}

func orEmpty(m map[string]any) map[string]any {
	if m == nil {
		return map[string]any{}
	}
	return m
}

func (f Formatter) decode(answer []byte) (render.Layout, error) {
	var layout render.Layout
	if !bytes.HasPrefix(bytes.TrimSpace(answer), []byte("{")) {
		return layout, f.errorf("printed %.60q, which is not a JSON object; diagnostics go to stderr", answer)
	}
	err := json.Unmarshal(answer, &layout)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return render.Layout{}, f.errorf("answered with a %s for %s, which the ABI does not allow", wrong.Value, wrong.Field)
	}
	if err != nil {
		return render.Layout{}, f.errorf("printed an answer that is not JSON: %w", err)
	}
	return layout, nil
}
