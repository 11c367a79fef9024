package fleet

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/window/roster"
	"github.com/topicline/topicline/internal/test"
)

func claudeHost() host {
	return host{
		source: config.ClaudeCode, id: func(w *window) string { return strconv.Itoa(w.pid) }, tell: claudeTells, look: lookAtClaude,
		actions: strings.Split("prompt,prompt,prompt,prompt,queue,cron,cron,tool,dialog,dialog,ask,approve,approve,approve,tool end,tool end,"+
			"tool end,escape,finish,finish,finish,question,question,fail,subagent,subagent,shell,server,teammate,task end,task end,menu,"+
			"type on,type on,type on,clear,quit,kill,open,resume,resume,sleep,clock", ","),
	}
}

func claudeTells(world *world, w *window, h happening) {
	tell := func(name, fields string) {
		world.hook(w, name, fmt.Sprintf(`{"hook_event_name":%q,"transcript_path":"/nowhere","session_id":%q,"prompt_id":%q%s}`,
			name, w.session, w.turn, fields))
	}
	switch h.kind {
	case "opened":
		tell("SessionStart", `,"source":`+map[bool]string{true: `"startup"`, false: `"resume"`}[h.text == ""])
	case "cleared":
		world.hook(w, "SessionEnd", fmt.Sprintf(`{"hook_event_name":"SessionEnd","session_id":%q,"reason":"clear"}`, h.text))
		tell("SessionStart", `,"source":"clear"`)
	case "quit":
		tell("SessionEnd", `,"reason":"prompt_input_exit"`)
	case "prompted", "queued":
		tell("UserPromptSubmit", fmt.Sprintf(`,"prompt":%q`, world.fresh("prompt")))
	case "scheduled":
		tell("UserPromptSubmit", `,"prompt":"check the build"`)
	case "reported":
		tell("UserPromptSubmit", `,"prompt":"<task-notification>"`)
	case "tool started":
		tell("PreToolUse", claudeTool(h)+fmt.Sprintf(`,"tool_use_id":%q`, h.call.id))
		if h.call.isAsking {
			tell("PermissionRequest", claudeTool(h))
		}
		if h.task.kind == "subagent" || h.task.kind == "teammate" {
			tell("SubagentStart", fmt.Sprintf(`,"agent_id":%q`, h.task.id))
		}
	case "tool ended":
		response := map[string]string{"subagent": `{"isAsync":true,"agentId":%q}`, "teammate": `{"name":%q}`, "": `{"stdout":%q}`}[h.task.kind]
		if response == "" {
			response = `{"backgroundTaskId":%q}`
		}
		tell("PostToolUse", claudeTool(h)+fmt.Sprintf(`,"tool_use_id":%q,"tool_response":`+response, h.call.id, h.task.id))
	case "task ended":
		if h.task.kind == "subagent" {
			tell("SubagentStop", fmt.Sprintf(`,"agent_id":%q`, h.task.id))
		}
	case "ended":
		tell("Stop", fmt.Sprintf(`,"last_assistant_message":%q`, h.text)+claudeBackground(w))
	case "failed":
		tell("StopFailure", fmt.Sprintf(`,"error":"server_error","last_assistant_message":%q`, h.text))
	case "interrupted":
		w.escaped = world.now.Awake
		// Before the first word of an answer, Esc only takes the prompt back.
		if h.call != nil || world.random.IntN(2) == 0 {
			world.write(w, func(timestamp string) string {
				return fmt.Sprintf(`{"type":"user","promptId":%q,"timestamp":%s,`, w.turn, timestamp) +
					`"message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}`
			})
		} else {
			w.silentTurn = w.turn
		}
	}
	w.isUntold = w.isUntold || claudeHides(world, w, h)
	claudeRelists(world, w, h)
}

// claudeHides reports whether neither a hook nor the list can tell of a happening.
func claudeHides(world *world, w *window, h happening) bool {
	switch h.kind {
	case "approved", "refused":
		// The hint alone tells only that something has happened.
		return !world.hasList
	case "unqueued":
		w.unqueued = world.now.Awake // The list can miss a turn that is over in a moment.
		w.hadQueuedTurn = true
		return !world.hasList || len(w.tasks) > 0
	case "prompted":
		// If Esc has ended a queued turn of which no hook had told, this prompt looks like one more that is queued, and so does the next.
		w.hadQueuedTurn = w.hadQueuedTurn && w.escaped > w.unqueued && w.has("shell")
		return w.hadQueuedTurn
	case "reported":
		// An Esc is no longer looked for once the next turn has begun, so the shells of its turn are still waited for.
		return w.has("shell") && world.now.Awake-w.escaped < 4*time.Second
	case "interrupted", "failed":
		// Only a turn that ends well lists its tasks, and so tells a teammate from a subagent, and that a shell has ended.
		tasksAreUnclear := w.has("teammate") || w.hadTaskEnd
		isListBlind := !world.hasList || len(w.tasks) > 0
		return tasksAreUnclear || w.silentTurn == w.turn && isListBlind || world.now.Awake-w.unqueued < 3*time.Second
	case "menu":
		return w.silentTurn == w.turn && w.turn != "" // The list has not always been asked before the menu hides the Esc.
	case "kill":
		return world.now.Awake-w.unqueued < 3*time.Second
	case "task ended":
		w.hadTaskEnd = true
	case "ended":
		w.hadTaskEnd = false
	}
	return false
}

func claudeTool(h happening) (fields string) {
	if h.call.agent != "" {
		fields = fmt.Sprintf(`,"agent_id":%q`, h.call.agent)
	}
	switch {
	case h.call.isQuestion:
		return fields + fmt.Sprintf(`,"tool_name":"AskUserQuestion","tool_input":{"questions":[{"question":%q}]}`, h.call.command)
	case h.call.command == "":
		return fields + `,"tool_name":"Agent","tool_input":{"description":"scan docs"}`
	default:
		return fields + fmt.Sprintf(`,"tool_name":"Bash","tool_input":{"command":%q}`, h.call.command)
	}
}

func claudeBackground(w *window) string {
	var tasks []string
	for _, t := range w.tasks {
		kind, command := t.kind, map[string]string{"shell": "make all", "server": "npm run dev"}[t.kind]
		if command != "" {
			kind = "shell"
		}
		tasks = append(tasks, fmt.Sprintf(`{"id":%q,"type":%q,"status":"running","command":%q}`, t.id, kind, command))
	}
	crons := ""
	if w.hasCron {
		crons = `{"prompt":"check the build"}`
	}
	return `,"background_tasks":[` + strings.Join(tasks, ",") + `],"session_crons":[` + crons + `]`
}

// claudeRelists writes the window's file, a moment late, if its state has changed. The list is made of those files.
func claudeRelists(world *world, w *window, h happening) {
	listed := `"status":"idle"`
	switch dialogs := w.dialogs(); {
	case w.isTyping:
		return
	case len(dialogs) > 0 && dialogs[0].isQuestion:
		listed = `"status":"waiting","waitingFor":"input needed"`
	case len(dialogs) > 0:
		listed = `"status":"waiting","waitingFor":"permission prompt"`
	case w.inMenu:
		listed = `"status":"waiting","waitingFor":"dialog open"`
	case w.working || w.has("subagent"):
		listed = `"status":"busy"`
	case w.has("shell", "server"):
		listed = `"status": "busy"` // The file changes, and the list does not show it.
	}
	if listed == w.told && h.kind != "cleared" {
		return
	}
	w.told = listed
	lag := 60 * time.Millisecond
	if world.random.IntN(8) == 0 {
		lag = time.Second
	}
	w.listedDue = max(w.listedDue, world.now.Awake+world.upTo(lag))
	world.after(w.listedDue-world.now.Awake, func() {
		w.listed, w.touched = listed, world.now.Time
		world.note("    file of %d: %s", w.pid, listed)
	})
}

// lookAtClaude asks for the list when the watcher would. The answer takes a moment to come.
func lookAtClaude(world *world) {
	hints := func() map[int]time.Time {
		all := map[int]time.Time{}
		for _, w := range world.windows {
			if w.isOpen && w.listed != "" {
				all[w.pid] = w.touched
			}
		}
		return all
	}
	if !world.hasList {
		for _, rec := range world.roster.Records {
			if e := answeredWithoutList(rec.Facts(), hints()[rec.PID], world.now); e.Kind != "" {
				world.note("    hint of %d: %s", rec.PID, e.Kind)
				rec.Add(e)
			}
		}
		return
	}
	s := source{name: config.ClaudeCode, profile: simulatedProfile, doubts: func(r *roster.Roster, now roster.Moment) []string {
		return claudeDoubts(r, simulatedProfile, hints(), now)
	}}
	if !s.isDue(world.roster, world.now) {
		return
	}
	world.after(roster.HookLag, func() {
		if !s.isDue(world.roster, world.now) {
			return
		}
		a, before := s.answerAt(world.roster, world.now), hints()
		a.HasList = true
		world.after(140*time.Millisecond, func() {
			var rows []string
			for _, w := range world.windows {
				if w.isOpen && w.listed != "" {
					rows = append(rows, fmt.Sprintf(`{"pid":%d,%s}`, w.pid, w.listed))
				}
			}
			world.note("    list %s", rows)
			world.roster.List(a, test.Must(parseClaudeList([]byte("["+strings.Join(rows, ",")+"]"), before)))
		})
	})
}
