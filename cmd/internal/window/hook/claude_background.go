package hook

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/internal/files"
)

// backgroundRun reads the prompt by which Claude Code reports that a task has ended. Only the transcript has the task's command.
// The run is empty for a subagent's end, and for a command that a subagent has started.
func (in *Input) backgroundRun(report string) (run checks.Run) {
	element := func(name string) string {
		_, rest, _ := strings.Cut(report, "<"+name+">")
		text, _, _ := strings.Cut(rest, "</"+name+">")
		return text
	}
	call, code := element("tool-use-id"), regexp.MustCompile(`exit code (\d+)\)?$`).FindStringSubmatch(element("summary"))
	if call == "" || code == nil {
		return run
	}
	for line := range bytes.Lines(in.readTail(in.Transcript, maxOutputBytes)) {
		if !bytes.Contains(line, []byte(call)) {
			continue
		}
		record := gjson.ParseBytes(line)
		for _, part := range record.Get("message.content").Array() {
			if tool := part.Get("name").Str; part.Get("id").Str == call && (tool == "Bash" || tool == "PowerShell") {
				run = checks.Run{Command: part.Get("input.command").Str, PowerShell: tool == "PowerShell", StartFolder: record.Get("cwd").Str}
				run.Began = record.Get("timestamp").Time()
				run.Status, _ = strconv.Atoi(code[1])                                 // It has only digits.
				output, _ := files.ReadStored(element("output-file"), maxOutputBytes) // Without it, the status still tells.
				run.Output = strings.TrimSuffix(strings.TrimSpace(string(output)), "[exited with code "+code[1]+"]")
				return run
			}
		}
	}
	return run
}
