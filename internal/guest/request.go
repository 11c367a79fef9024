package guest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/paint"
	"github.com/topicline/topicline/render"
)

// Request returns the JSON that the guest would read on stdin for a frame.
func (f Formatter) Request(frame render.Frame) ([]byte, error) {
	r, err := f.newRequest(frame)
	if err != nil {
		return nil, err
	}
	if !f.TopicsOnly {
		r.Line = each(frame.Line, newParts)
	}
	neutral := paint.Neutral(frame.Colors)
	r.Blocks = newStyles(frame.Colors, func(p paint.Paint) paint.Paint { return p.Block(neutral) })
	layout, _ := render.Default{}.Format(context.Background(), frame)
	r.Rows = []row{}
	for _, drawn := range layout.Rows {
		if len(drawn.Segments) > 0 {
			r.Rows = append(r.Rows, newRow(drawn))
		}
	}
	return json.Marshal(r)
}

// newRequest has all but the drawn line.
func (f Formatter) newRequest(frame render.Frame) (r request, err error) {
	tick := int64(max(cmp.Or(f.Tick, time.Minute), time.Second) / time.Second)
	now := frame.Now.Unix() / tick * tick
	_, offset := frame.Now.Zone()
	options, optionsErr := object(f.Options)
	host, hostErr := object(frame.Host)
	if err := errors.Join(optionsErr, hostErr); err != nil {
		return r, fmt.Errorf("the formatter's options or host fields cannot be written as JSON: %w", err)
	}
	r = request{
		ABI: 1, Now: now, UTCOffset: offset, Columns: frame.Columns, Separator: frame.Separator, MaxRows: frame.MaxRows,
		Options: options, Host: host, Ellipsis: frame.Ellipsis, AmbiguousWide: frame.AmbiguousWide, Grow: frame.Grow,
		Colors:  newStyles(frame.Colors, func(p paint.Paint) paint.Paint { return p }),
		Topics:  each(frame.Items, func(item render.Item) topic { return newTopic(item, now) }),
		Windows: each(frame.Windows, func(w render.Window) window { return newWindow(w, now) }),
	}
	r.Script, err = f.script()
	return r, err
}

func object(members map[string]any) (json.RawMessage, error) {
	if len(members) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(members)
}

func (f Formatter) script() (script, error) {
	if f.Script == "" {
		return script{}, nil
	}
	s := script{Name: filepath.Base(f.Script), Source: f.Source}
	if s.Source == "" {
		source, err := files.ReadText(f.Script, MaxScriptBytes)
		if err != nil {
			return s, fmt.Errorf("cannot read the formatter's script: %w", err)
		}
		s.Source = string(source)
	}
	return s, nil
}
