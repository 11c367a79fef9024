package guest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

// Request returns the JSON that the guest would read on stdin for a frame.
func (f Formatter) Request(frame render.Frame) ([]byte, error) { return f.request(frame, false) }

// request returns only what identifies the answer if it is to be steady. That leaves out the text of
// ticking segments, and has the settings in place of the rows and colours that follow from them.
//
// Every render needs it to find the kept answer, so it is written without
// encoding/json's reflection, whose first use costs more than all the rest.
func (f Formatter) request(frame render.Frame, steady bool) ([]byte, error) {
	tick := int64(max(cmp.Or(f.Tick, time.Minute), time.Second) / time.Second)
	now := frame.Now.Unix() / tick * tick
	_, offset := frame.Now.Zone()
	options, optionsErr := object(f.Options)
	host, hostErr := object(frame.Host)
	if err := errors.Join(optionsErr, hostErr); err != nil {
		return nil, fmt.Errorf("the formatter's options or host fields cannot be written as JSON: %w", err)
	}
	out := fmt.Appendf(make([]byte, 0, 4096), `{"abi":1,"now":%d,"utc_offset":%d,"columns":%d,`, now, offset, frame.Columns)
	out = fmt.Appendf(out, `"separator":%s,"max_rows":%d,"options":%s,"host":%s,`, quote(frame.Separator), frame.MaxRows, options, host)
	out = fmt.Appendf(out, `"ellipsis":%s,"ambiguous_wide":%t,"grow":%t,`, quote(frame.Ellipsis), frame.AmbiguousWide, frame.Grow)
	if f.Script != "" {
		script, err := f.scriptJSON()
		if err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, `"script":%s,`, script)
	}
	if f.Line != nil {
		out = append(appendList(append(out, `"line":`...), f.Line, func(out []byte, row []Part) []byte {
			return appendList(out, row, func(out []byte, p Part) []byte {
				if p.Steady != "" && steady {
					return append(out, quote(p.Name+p.Steady+f.Window)...)
				}
				return appendPart(out, p)
			})
		}), ',')
	}
	out = appendColors(append(out, `"colors":`...), frame.Colors, func(p paint.Paint) paint.Paint { return p })
	if steady {
		out = append(out, f.Look...)
	} else {
		neutral := paint.Neutral(frame.Colors)
		out = appendColors(append(out, `,"blocks":`...), frame.Colors, func(p paint.Paint) paint.Paint { return p.Block(neutral) })
		out = appendList(append(out, `,"rows":`...), f.rows(frame), appendRow)
	}
	out = appendList(append(out, `,"topics":`...), frame.Items, func(out []byte, t render.Item) []byte { return appendTopic(out, t, now) })
	return append(out, '}'), nil
}

func (f Formatter) source() (string, error) {
	if f.Source != "" {
		return f.Source, nil
	}
	source, err := files.ReadText(f.Script, MaxScriptBytes)
	return string(source), err
}

func appendTopic(out []byte, t render.Item, now int64) []byte {
	out = fmt.Appendf(out, `{"topic":%s,"value":%s,"text":%s,"width":%d,"size":%d,"level":%s,"scope":%s,"age":%d,"stale":%t,"pinned":%t`,
		quote(t.Topic), quote(t.Value), quote(t.Text), t.Width, t.Size, quote(string(t.Level)), quote(string(t.Scope)),
		max(now-t.Updated.Unix(), 0), t.Stale, t.Pinned)
	out = appendGiven(out, "label", t.Label, "note", t.Note, "url", t.URL, "channel", t.Channel, "publisher", t.From)
	if !t.Until.IsZero() {
		out = fmt.Appendf(out, `,"until":%d`, t.Until.Unix())
	}
	if t.Expect > 0 {
		out = fmt.Appendf(out, `,"expect":%g`, time.Duration(t.Expect).Seconds())
	}
	if t.Overdue {
		out = append(out, `,"overdue":true`...)
	}
	return append(out, '}')
}

// appendGiven adds the members, given as name and text in turn, whose text is not empty.
func appendGiven(out []byte, members ...string) []byte {
	for member := range slices.Chunk(members, 2) {
		if member[1] != "" {
			out = gjson.AppendJSONString(append(append(append(out, `,"`...), member[0]...), `":`...), member[1])
		}
	}
	return out
}

func appendList[T any](out []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendItem(out, item)
	}
	return append(out, ']')
}

func quote(s string) []byte { return gjson.AppendJSONString(make([]byte, 0, len(s)+len(s)/8+2), s) }

func object(members map[string]any) ([]byte, error) {
	if len(members) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(members)
}

func (f Formatter) rows(frame render.Frame) []Row {
	if f.Rows == nil {
		return topicRows(frame)
	}
	return f.Rows()
}

func (f Formatter) scriptJSON() ([]byte, error) {
	source, err := f.source()
	if err != nil {
		return nil, fmt.Errorf("cannot read the formatter's script: %w", err)
	}
	return fmt.Appendf(nil, `{"name":%s,"source":%s}`, quote(filepath.Base(f.Script)), quote(source)), nil
}
