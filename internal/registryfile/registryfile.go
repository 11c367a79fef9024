// Package registryfile writes the file format that the registry shares with the mirrors of shared channels.
package registryfile

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Version is the version of the format.
const Version = 1

// A Record is one topic. Extra is the JSON of further members, each after a comma.
type Record struct {
	Topic any
	Extra string
}

// Encode writes one record to a line, which suits grep and a hand edit. extra has further members
// for the whole file, as in a Record. It stops at the record that would pass maxBytes, and says how many fitted.
func Encode(extra string, records []Record, maxBytes int) (data []byte, fitted int, err error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, `{"version": %d%s, "topics": [`, Version, extra)
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, record := range records {
		before := out.Len()
		if fitted > 0 {
			out.WriteByte(',')
		}
		out.WriteString("\n  ")
		if err := encoder.Encode(record.Topic); err != nil {
			return nil, 0, err
		}
		out.Truncate(out.Len() - len("}\n"))
		out.WriteString(record.Extra + "}")
		if out.Len() > maxBytes {
			out.Truncate(before)
			break
		}
		fitted++
	}
	out.WriteString("]}\n")
	return out.Bytes(), fitted, nil
}
