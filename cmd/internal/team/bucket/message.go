// Package bucket keeps topics in a NATS JetStream key-value bucket.
package bucket

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/status"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
	"github.com/topicline/topicline/internal/link"
)

const (
	// maxFromCells has room for any name that a hub or a config allows.
	maxFromCells = 64
	// maxAge bounds what a message can claim, so that the sums of times stay in range.
	maxAge = 50 * 365 * 24 * time.Hour

	// A clear is the deletion that every client knows. It has no body, so these headers carry its fields.
	operationHeader = "KV-Operation"
	idHeader        = "Topicline-Id"
	ageHeader       = "Topicline-Age"
	fromHeader      = "Topicline-From"
	clearedHeader   = "Topicline-Cleared"
)

// An Entry is one message of the bucket. The topic of a clear has no value.
type Entry struct {
	core.Topic
	// ID is the outbox item's, or empty if another program wrote it.
	ID   string
	Tick bool
	// At is when it was published. The topic's own time is earlier if its value was put back.
	At time.Time
	// RestoredBy is who put the value back after a clear.
	RestoredBy string
	// cleared is what a clear has removed. It is zero if the clear does not say.
	cleared removal
	// Stored is when it reached the bucket, by the server's clock.
	Stored   time.Time
	revision uint64
}

// A removal names the value that a clear removed, and says when that was published.
type removal struct {
	id string
	at time.Time
}

// encodeKey keeps the characters that a key may have, and writes any other byte as =XX.
func encodeKey(name string) string {
	const kept = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_/-"
	var key strings.Builder
	for i, b := range []byte(name) {
		if isInnerDot := b == '.' && i > 0 && i < len(name)-1 && name[i-1] != '.'; isInnerDot || strings.IndexByte(kept, b) >= 0 {
			key.WriteByte(b)
		} else {
			fmt.Fprintf(&key, "=%02X", b)
		}
	}
	return key.String()
}

// decodeKey takes a key that encodeKey would not have written as it is.
func decodeKey(key string) string {
	if name, err := url.PathUnescape(strings.ReplaceAll(key, "=", "%")); err == nil && encodeKey(name) == key {
		return name
	}
	return key
}

// encode makes the message for an entry. Its times
// are relative, so that they are right whatever the two machines' clocks say.
func encode(e Entry, now time.Time) (header nats.Header, body []byte) {
	at := cmp.Or(e.At, e.Updated)
	if e.Value == "" {
		age := func(t time.Time) string { return strconv.FormatFloat(max(now.Sub(t), 0).Seconds(), 'f', -1, 64) }
		header = nats.Header{operationHeader: {"DEL"}, idHeader: {e.ID}, fromHeader: {url.PathEscape(e.From)}, ageHeader: {age(at)}}
		if !e.cleared.at.IsZero() {
			header.Set(clearedHeader, age(e.cleared.at)+"/"+url.PathEscape(e.cleared.id))
		}
		return header, nil
	}
	var left *float64
	if !e.Until.IsZero() && e.Until.Sub(e.Updated).Abs() < maxAge {
		left = new(e.Until.Sub(e.Updated).Seconds())
	}
	text, _ := printable.JSON(struct { // Every field always encodes.
		Version int `json:"topicline"`
		status.Status
		Size    int           `json:"size,omitempty"`
		TTL     core.Duration `json:"ttl,omitempty"`
		Expect  core.Duration `json:"expect,omitempty"`
		Left    *float64      `json:"left,omitempty"`
		Tick    bool          `json:"tick,omitempty"`
		From    string        `json:"from"`
		ID      string        `json:"id"`
		Age     float64       `json:"age"`
		Earlier float64       `json:"earlier,omitempty"`
		Held    float64       `json:"held,omitempty"`
		By      string        `json:"restored_by,omitempty"`
	}{
		1, status.Of(e.Topic), e.Size, e.TTL, e.Expect, left, e.Tick, e.From, e.ID, max(now.Sub(e.Updated), 0).Seconds(),
		at.Sub(e.Updated).Seconds(), e.Updated.Sub(e.SinceAt(e.Updated)).Seconds(), e.RestoredBy,
	})
	return nats.Header{}, []byte(text)
}

func seconds(n float64) time.Duration {
	if math.IsNaN(n) {
		return 0
	}
	return time.Duration(min(max(n, -maxAge.Seconds()), maxAge.Seconds()) * float64(time.Second))
}

// decode reads a message that arrived at a time by this machine's clock. Anyone
// may have written it, so a field that is wrong is left out. If the key can be no topic's name, the name is empty.
func decode(key string, header nats.Header, body []byte, arrived time.Time) (e Entry) {
	if name := decodeKey(key); name == strings.TrimSpace(name) && (core.Change{Topic: name}).Validate() == nil {
		e.Name = name
	}
	body = bytes.TrimPrefix(body, []byte(files.BOM))
	e.Updated = arrived.UTC()
	switch {
	case header.Get(operationHeader) == "DEL" || header.Get(operationHeader) == "PURGE":
		clearedAge, clearedID, _ := strings.Cut(header.Get(clearedHeader), "/")
		if age, err := strconv.ParseFloat(clearedAge, 64); err == nil {
			e.cleared.at = e.Updated.Add(-max(seconds(age), 0))
			e.cleared.id, _ = url.PathUnescape(strings.Clone(clearedID[:min(len(clearedID), 64)]))
		}
		age, _ := strconv.ParseFloat(header.Get(ageHeader), 64)
		e.From, _ = url.PathUnescape(header.Get(fromHeader))
		e.ID, e.Updated = header.Get(idHeader), e.Updated.Add(-max(seconds(age), 0))
	case json.Valid(body) && gjson.GetBytes(body, "topicline").Type == gjson.Number:
		e.setFields(gjson.ParseBytes(body))
	default:
		e.Value = strings.TrimRight(string(body[:min(len(body), limits.ValueBytes)]), "\r\n")
	}
	e.At = cmp.Or(e.At, e.Updated)
	// The copies let go of the rest of a large message.
	e.Value = strings.Clone(strings.ToValidUTF8(e.Value[:min(len(e.Value), limits.ValueBytes)], ""))
	e.ID, e.From = strings.Clone(e.ID[:min(len(e.ID), 64)]), Sender(e.From)
	if strings.TrimSpace(e.Value) == "" {
		e.Value = ""
	}
	return e
}

// Sender is a member's name as the others see it.
func Sender(name string) string {
	return strings.Clone(printable.Short(name[:min(len(name), 256)], maxFromCells))
}

func (e *Entry) setFields(fields gjson.Result) {
	e.Value, e.ID, e.From, e.Tick = fields.Get("value").String(), fields.Get("id").Str, fields.Get("from").Str, fields.Get("tick").Bool()
	age := max(seconds(fields.Get("age").Num), 0)
	e.Updated = e.Updated.Add(-age)
	e.At = e.Updated.Add(min(max(seconds(fields.Get("earlier").Num), 0), age))
	e.RestoredBy = Sender(fields.Get("restored_by").Str)
	if held := seconds(fields.Get("held").Num); held > 0 {
		e.Since = e.Updated.Add(-held)
	}
	if level, _ := core.ParseLevel(fields.Get("level").Str); level != core.Info {
		e.Level = core.Level(strings.Clone(string(level)))
	}
	e.Size = int(min(max(fields.Get("size").Num, 0), core.MaxSize))
	e.TTL, _ = core.ParseDuration(fields.Get("ttl").Str)
	e.Expect, _ = core.ParseDuration(fields.Get("expect").Str)
	if e.Expect == core.Never {
		e.Expect = 0
	}
	if address := fields.Get("url").Str; link.Check(address) == nil {
		e.URL = strings.Clone(address)
	}
	if until := fields.Get("until").Time().UTC(); until.Year() > 1 && until.Year() <= 9999 {
		e.Until = until
	}
	// While the clocks agree, the exact time is the better one.
	if left := fields.Get("left"); left.Type == gjson.Number {
		if until := e.Updated.Add(seconds(left.Num)); until.Sub(e.Until).Abs() > 2*time.Second {
			e.Until = until.Round(time.Second)
		}
	}
}
