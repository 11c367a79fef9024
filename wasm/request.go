package wasm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/render"
)

// Request returns the JSON that the module would read on stdin for a frame.
//
// Every render needs it to find the kept answer, so it is written without
// encoding/json's reflection, whose first use costs more than all the rest.
func (f Formatter) Request(frame render.Frame) ([]byte, error) {
	tick := int64(max(cmp.Or(f.Tick, time.Minute), time.Second) / time.Second)
	now := frame.Now.Unix() / tick * tick
	_, offset := frame.Now.Zone()
	options, optionsErr := object(f.Options)
	host, hostErr := object(frame.Host)
	if err := errors.Join(optionsErr, hostErr); err != nil {
		return nil, fmt.Errorf("the formatter's options or host fields cannot be written as JSON: %w", err)
	}
	out := fmt.Appendf(nil, `{"abi":1,"now":%d,"utc_offset":%d,"columns":%d,"separator":%s,"max_rows":%d,"options":%s,"host":%s,`,
		now, offset, frame.Columns, quote(frame.Separator), frame.MaxRows, options, host)
	if f.Script != "" {
		source, err := files.ReadText(f.Script, maxScriptBytes)
		if err != nil {
			return nil, fmt.Errorf("cannot read the formatter's script: %w", err)
		}
		out = fmt.Appendf(out, `"script":{"name":%s,"source":%s},`, quote(filepath.Base(f.Script)), quote(string(source)))
	}
	out = append(out, `"topics":[`...)
	for _, t := range frame.Items {
		out = fmt.Appendf(out, `{"topic":%s,"value":%s,"text":%s,"width":%d,"size":%d,"level":%s,"scope":%s,"age":%d,"stale":%t,"pinned":%t},`,
			quote(t.Topic), quote(t.Value), quote(t.Text), t.Width, t.Size, quote(string(t.Level)), quote(string(t.Scope)),
			max(now-t.Updated.Unix(), 0), t.Stale, t.Pinned)
	}
	return append(bytes.TrimSuffix(out, []byte(",")), "]}"...), nil
}

func quote(s string) []byte { return gjson.AppendJSONString(make([]byte, 0, len(s)+len(s)/8+2), s) }

func object(members map[string]any) ([]byte, error) {
	if len(members) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(members)
}
