package fleet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// everyHost has the actions that can happen in all hosts.
const everyHost = "prompt,prompt,prompt,prompt,tool,dialog,dialog,ask,approve,approve,approve,tool end,tool end,tool end,escape," +
	"finish,finish,finish,question,question,fail,quit,kill,open,sleep,clock"

func actionsWith(more ...string) []string { return append(strings.Split(everyHost, ","), more...) }

func byPID(w *window) string { return strconv.Itoa(w.pid) }

func questionsOf(c *call) string { return fmt.Sprintf(`{"questions":[{"question":%q}]}`, c.command) }

// agentOf returns the field that names a call's subagent, if it has one.
func agentOf(c *call, field string) string {
	if c.agent == "" {
		return ""
	}
	return fmt.Sprintf(`,%q:%q`, field, c.agent)
}

// stamp is the time of an event as JSON. It is a little later for each, as the events of one host are.
func (world *world) stamp() string {
	world.count++
	return `"` + world.now.Time.Add(time.Duration(world.count)).Format(time.RFC3339Nano) + `"`
}

// hideApprovals is for a host that tells nothing of an approval until the tool has ended.
func (w *window) hideApprovals() {
	w.isUntold = slices.ContainsFunc(w.calls, func(c *call) bool { return c.isApproved })
}
