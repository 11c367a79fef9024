//go:build unix

package e2e

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTheInboxIsEmptiedByDismissing(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	asks, _ := b.newWindow()
	done, _ := b.newWindow()
	asks.says("Postgres or SQLite?")
	done.says("It is deployed.")
	b.listed("pay-retry pay-refund", asks, done)
	asks.statusline(`{"session_name":"Choose a database"}`)
	inbox := func() string { return gjson.Get(b.ok("fleet", "--json"), `members.#(reason!="")#.label`).Raw }

	b.contains(b.fails("dismiss", "pay"), "fits 2 windows", "pay-retry", "pay-refund")
	b.contains(b.fails("dismiss"), "not in an agent's window")
	b.contains(b.fails("dismiss", "pay", "--all"), "not both")
	b.equal(b.ok("dismiss", "database"), "Dismissed ? pay-retry")
	b.equal(inbox(), `["pay-refund"]`)
	b.equal(done.ok("dismiss"), "Dismissed ✓ pay-refund")
	b.equal(b.ok("jump"), "No window needs you.")
	asks.says("And which version?")
	b.equal(inbox(), `["pay-retry"]`)
	b.equal(asks.ok("jump"), "No other window needs you.")
	b.ok("dismiss", "--all")
	b.equal(inbox(), `[]`)
}

func TestAHungWindowGoesQuietAndAKilledOneIsInTheRecap(t *testing.T) {
	b := newBox(t)
	b.ok("install")
	b.write("tl/config.toml", "fleet.quiet_after = '1ms'")
	w, host := b.newWindow()
	w.tell("PreToolUse", `,"tool_name":"Bash","tool_input":{"command":"make release"}`)
	b.equal(gjson.Get(b.ok("fleet", "--json"), "members.0.[state,reason,doing]").Raw, `["busy","quiet","Bash: make release"]`)
	b.matches(b.ok("recap"), `Needs you\n  … project .* quiet: Bash: make release`)
	kill(host)
	b.matches(b.ok("recap"), `^Ended in the middle of a turn\n  ✗ project.* Bash: make release$`)
}

func TestNothingClaimsCalmWithoutHooks(t *testing.T) {
	b := newBox(t)
	w, _ := b.newWindow()
	b.listed("shop", w)
	for _, answer := range []string{b.ok("recap"), b.fails("jump"), b.ok("fleet")} {
		b.contains(answer, "no hook has come from shop", "run topicline install")
		b.lacks(answer, "Nobody needs you", "No window needs you")
	}
	check(os.Remove(b.path("bin/claude")))
	b.ok("install")
	w.tell("SessionStart", "")
	b.contains(b.ok("recap"), "Nobody needs you")
}

func TestTheLineAloneKeepsOneWatcherAndTopicsAloneNone(t *testing.T) {
	b := newBox(t)
	server := b.connect()
	server.publish(`{"topic":"t","value":"v"}`)
	b.statusline("")
	watchers := func() string { return strconv.Itoa(strings.Count(b.processes(), " watcher ")) }
	b.equal(watchers(), "0")
	check(server.Close())

	b.ok("install")
	w, _ := b.newWindow()
	w.says("Postgres or SQLite?")
	b.becomes(func() string {
		w.statusline("")
		return strings.Fields(b.read("tl/fleet-summary") + " -")[0]
	}, "1↑")
	b.becomes(watchers, "1")
	check(os.RemoveAll(b.path("tl/cache")))
	b.becomes(watchers, "0")
}
