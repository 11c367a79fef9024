// Package jsontext checks JSON quickly enough for the drawing path.
package jsontext

import (
	"bytes"
	"encoding/json"

	"github.com/tidwall/gjson"
)

// Valid is json.Valid at several times its speed. gjson recurses without a
// limit, so text that may be nested deeper than encoding/json allows is left to that.
func Valid(data []byte) bool {
	const maxDepth = 10_000
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) >= maxDepth {
		return json.Valid(data)
	}
	return gjson.ValidBytes(data)
}
