package hook

import (
	"bytes"
	"io"
	"os"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/window/roster"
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

// NoteSilentFailures ends the turns that the API has stopped with no hook, as it does in Codex.
// Such a window would count as working for ever. It returns the roster as it then is.
func NoteSilentFailures(p paths.Paths, known *roster.Roster, now time.Time) *roster.Roster {
	for _, w := range known.Windows {
		if w.Transcript == "" || w.Turn.Phase != roster.Working && w.Turn.Phase != roster.Dialog {
			continue
		}
		if e, failed := silentFailure(tail(w.Transcript), w.Turn); failed {
			// A roster that cannot be stored is still right, and the next look tries again.
			known, _ = roster.Update(p, now, func(r *roster.Roster) { e.apply(r.Window(w.Source, w.ID, w.PID)) })
		}
	}
	return known
}

func silentFailure(transcript []byte, turn roster.Turn) (e Event, failed bool) {
	for line := range bytes.Lines(transcript) {
		if !bytes.Contains(line, []byte(`"task_complete"`)) {
			continue
		}
		end := gjson.GetBytes(line, "payload")
		if message := end.Get("error.message").Str; message != "" && end.Get("turn_id").Str == turn.Prompt {
			// The hook of the turn's prompt may have started after the turn had already failed.
			at := slices.MaxFunc([]time.Time{gjson.GetBytes(line, "timestamp").Time(), turn.At}, time.Time.Compare)
			return Event{Kind: TurnFailure, At: at, Prompt: turn.Prompt, Text: apiMessage(message)}, true
		}
	}
	return e, false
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
