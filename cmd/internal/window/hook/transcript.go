package hook

import (
	"bytes"
	"io"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
)

const transcriptTailBytes = 256 << 10

// lastMessageIn returns what Copilot CLI's agent said last, which only its transcript has. Copilot writes
// that file a moment late, so this waits, briefly, for the record of the very hook that is running.
func lastMessageIn(transcript string) string {
	for range 30 {
		if text, isWhole := lastMessage(tail(transcript)); isWhole {
			return text
		}
		time.Sleep(10 * time.Millisecond)
	}
	return ""
}

func lastMessage(events []byte) (text string, isWhole bool) {
	for line := range bytes.Lines(events) {
		switch event := gjson.ParseBytes(line); event.Get("type").Str {
		case "assistant.message":
			text = event.Get("data.content").Str
		case "hook.start":
			isWhole = event.Get("data.hookType").Str == "agentStop"
		case "hook.end", "user.message":
			isWhole = false
		}
	}
	return text, isWhole
}

func tail(path string) []byte {
	f, info, err := files.Open(path, os.O_RDONLY)
	if err != nil {
		return nil
	}
	defer f.Close()
	data, _ := io.ReadAll(io.NewSectionReader(f, max(info.Size()-transcriptTailBytes, 0), transcriptTailBytes))
	return data
}
