package hostjson

import (
	"encoding/json"
	"fmt"
	"time"
)

// Sample stands in for Claude Code, in a folder, when a line is tried by hand.
func Sample(folder string, now time.Time) Host {
	quoted, _ := json.Marshal(folder) // a string always encodes
	// Whole hours keep the sample the same from one call to the next.
	hour := now.Truncate(time.Hour)
	return Host(fmt.Sprintf(`{"cwd":%s,"workspace":{"current_dir":%[1]s,"project_dir":%[1]s},
"session_id":"topicline-sample","session_name":"checkout","version":"2.1.358",
"model":{"id":"claude-opus","display_name":"Opus"},"effort":{"level":"high"},"output_style":{"name":"default"},
"cost":{"total_cost_usd":0.42,"total_duration_ms":60000,"total_lines_added":12,"total_lines_removed":3},
"context_window":{"context_window_size":200000,"used_percentage":42,"remaining_percentage":58},
"rate_limits":{"five_hour":{"used_percentage":24,"resets_at":%d},"seven_day":{"used_percentage":41,"resets_at":%d}},
"pr":{"number":57,"url":"https://example.com/shop/pull/57","review_state":"approved"}}`,
		quoted, hour.Add(3*time.Hour).Unix(), hour.Add(76*time.Hour).Unix()))
}
