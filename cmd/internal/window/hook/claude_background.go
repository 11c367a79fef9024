package hook

import (
	"bytes"
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/internal/files"
)

// backgroundRun reads the prompt by which Claude Code reports that a task has ended. Only a transcript has the task's command.
// The run is empty for a subagent's end, and for a command that a subagent has started.
func (in *Input) backgroundRun(report string) checks.Run {
	element := func(name string) string {
		_, rest, _ := strings.Cut(report, "<"+name+">")
		text, _, _ := strings.Cut(rest, "</"+name+">")
		return text
	}
	call, code := element("tool-use-id"), regexp.MustCompile(`exit code (\d+)\)?$`).FindStringSubmatch(element("summary"))
	if call == "" || code == nil || in.Transcript == "" {
		return checks.Run{}
	}
	// A task outlasts /clear, which starts a new transcript.
	for _, path := range latestTranscripts(filepath.Dir(in.Transcript)) {
		if run := commandOf(call, in.readTail(path, maxOutputBytes)); run.Command != "" {
			run.Status, _ = strconv.Atoi(code[1])                                 // It has only digits.
			output, _ := files.ReadStored(element("output-file"), maxOutputBytes) // Without it, the status still tells.
			run.Output = strings.TrimSuffix(strings.TrimSpace(string(output)), "[exited with code "+code[1]+"]")
			return run
		}
	}
	return checks.Run{}
}

// latestTranscripts returns the few in a project's folder that were written last, the newest first.
func latestTranscripts(folder string) []string {
	const most = 8
	paths := files.Glob(folder, "*.jsonl")
	ages, now := map[string]time.Duration{}, time.Now()
	for _, path := range paths {
		ages[path] = files.Age(path, now)
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(ages[a], ages[b]) })
	return paths[:min(len(paths), most)]
}

// commandOf finds the shell command of a tool call in a transcript.
func commandOf(call string, transcript []byte) checks.Run {
	for line := range bytes.Lines(transcript) {
		if !bytes.Contains(line, []byte(call)) {
			continue
		}
		record := gjson.ParseBytes(line)
		for _, part := range record.Get("message.content").Array() {
			if tool := part.Get("name").Str; part.Get("id").Str == call && (tool == "Bash" || tool == "PowerShell") {
				return checks.Run{
					Command: part.Get("input.command").Str, PowerShell: tool == "PowerShell",
					StartFolder: record.Get("cwd").Str, Began: record.Get("timestamp").Time(),
				}
			}
		}
	}
	return checks.Run{}
}
