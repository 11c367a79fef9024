package guest

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"github.com/topicline/topicline/render"
)

// fingerprint is the same for two frames that may share an answer. It leaves out the text of ticking
// segments, and has the style in place of the rows and blocks that follow from it.
func (f Formatter) fingerprint(frame render.Frame) (string, error) {
	r, err := f.newRequest(frame)
	r.Line = each(frame.Line, func(segments []render.Segment) []part {
		return each(segments, func(s render.Segment) part {
			if s.Steady != "" {
				return part{Name: s.Name, Text: s.Steady + f.Window, More: s.More}
			}
			return newPart(s)
		})
	})
	out := fmt.Append(make([]byte, 0, 4096), frame.Style, f.TopicsOnly)
	return string(appendValue(out, reflect.ValueOf(r))), err
}

// appendValue writes bytes that differ for any two values of a type. It does not use encoding/json, because every
// drawing looks for a kept answer, and that package's first use of our types costs over a tenth of a drawing.
func appendValue(out []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() { //nolint:modernize // Fields would also describe each field, which is slow.
			out = appendValue(out, v.Field(i))
		}
		return out
	case reflect.Slice:
		out = binary.AppendUvarint(out, uint64(v.Len()))
		for i := range v.Len() {
			out = appendValue(out, v.Index(i))
		}
		return out
	case reflect.String:
		return append(binary.AppendUvarint(out, uint64(v.Len())), v.String()...)
	case reflect.Bool:
		return strconv.AppendBool(out, v.Bool())
	case reflect.Int, reflect.Int64:
		return binary.AppendVarint(out, v.Int())
	case reflect.Float64:
		return binary.AppendUvarint(out, math.Float64bits(v.Float()))
	default:
		return fmt.Appendf(out, "%v;", v)
	}
}
