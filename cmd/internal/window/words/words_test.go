package words

import (
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/topicline/topicline/internal/test"
)

func TestAnOpenQuestionIsFound(t *testing.T) {
	for message, want := range map[string]string{
		"I looked. **Postgres or SQLite?** Both work.":  "Postgres or SQLite?",
		"Shall I run this?\n\n```sh\nmake\n```":         "Shall I run this?",
		"Postgres ou SQLite ?":                          "Postgres ou SQLite ?",
		"On y va ? Tout marche.":                        "On y va ?",
		"どちらにしますか？":                                     "どちらにしますか？",
		"Ready\x1b[2J?\r\n":                             "Ready?",
		"It builds. Want me to add tests? 🙂":            "Want me to add tests?",
		"Delete the branch? (y/n)":                      "Delete the branch?",
		`Should I call it "draft?"`:                     `Should I call it "draft?"`,
		"Shall I use a cache, e.g. Redis, for `get()`?": "Shall I use a cache, e.g. Redis, for get()?",

		"Shall I migrate?\n\nThe steps would be:\n\n1. Dump\n2. Load":                       "Shall I migrate?",
		"Shall I migrate?\n\nI would run:\n\n```sh\nmake db\n```":                           "Shall I migrate?",
		"Which store?\n\nA) Postgres\n\nB) SQLite\n\nI recommend A. It scales.":             "Which store?",
		"Which store?\n\n- Postgres\n\n- SQLite\n\nSources:\n- [Why SQLite?](http://a.b/c)": "Which store?",
		"## Which store do you want?\n\n1. Postgres\n2. SQLite":                             "Which store do you want?",
		"Two questions:\n\n1. Is the API public? That affects naming.\n\nThen I'll start.":  "Is the API public?",
		"Is the API public?\n\nLet me know which.":                                          "Is the API public?",

		"It is ready, so please confirm the deploy.": "It is ready, so please confirm the deploy.",
		"A is quick, and B is safe, so pick one.":    "A is quick, and B is safe, so pick one.",
		"I need the address to go on.":               "I need the address to go on.",
		`Reply "yes" to start.`:                      `Reply "yes" to start.`,
		"Paste the log and I'll find the cause.":     "Paste the log and I'll find the cause.",
		"このテーブルを削除してもいいでしょうか。":                       "このテーブルを削除してもいいでしょうか。",
		"请确认是否删除该表。":                                 "请确认是否删除该表。",

		"I can drop it now or keep it. Which do you prefer?":                      "I can drop it now or keep it. Which do you prefer?",
		"Both work. Let me know which you prefer.":                                "Both work. Let me know which you prefer.",
		"Done. Shall I push? Or wait for the review?":                             "Shall I push? Or wait for the review?",
		"Which one?\n\n1. Postgres\n2. SQLite":                                    "Which one? Postgres / SQLite",
		"1. Postgres. It scales.\n2. SQLite\n\nWhich one?":                        "Which one? Postgres / SQLite",
		"Want me to:\n- **A.** Push it\n- **B.** Wait":                            "Want me to: Push it / Wait",
		"Should I:\n- push it?\n- or wait?\n\nThe fix is small.":                  "Should I: push it? / or wait?",
		"The first is safer. Want me to do (1)?":                                  "The first is safer. Want me to do (1)?",
		"Both build, so tell me which branch to keep.":                            "Both build, so tell me which branch to keep.",
		"What is the target?\n\nA) Linux\n\nB) macOS":                             "What is the target?",
		"What port does it use? I couldn't find it.":                              "What port does it use?",
		"Should I push? No tests have run.":                                       "Should I push?",
		"Keep the old flag? It was never documented.":                             "Keep the old flag?",
		"Which store?\n\n### Option A\nIt is quick.\n\n### Option B\nIt is safe.": "Which store?",
		`To proceed, type "yes".`:                                                 `To proceed, type "yes".`,
		"Let me know when you've added the key.":                                  "Let me know when you've added the key.",
		"Please review the plan before I start.":                                  "Please review the plan before I start.",
		"Choose one:\n\nA) keep\nB) drop":                                         "Choose one: keep / drop",
		"How would you like to go on:\n1. Revert\n2. Fix":                         "How would you like to go on: Revert / Fix",
		"Done.\n\n> **Decision needed:** keep the API or remove it?":              "Decision needed: keep the API or remove it?",
		"Run `id` and paste the output here.":                                     "Run id and paste the output here.",
		"Could you share the log.":                                                "Could you share the log.",
		"Θέλετε να συνεχίσω;":                                                     "Θέλετε να συνεχίσω;",
		"Shall I merge it? ✅":                                                     "Shall I merge it?",
		"## Want me to add the index?\n\nIt makes the search quick.":              "Want me to add the index?",
		"## Soll ich den Index anlegen?\n\nDie Suche wird schneller.":             "Soll ich den Index anlegen?",
		"Please send the log, and I'll take a look.":                              "Please send the log, and I'll take a look.",
		"Paste it and I'll fix it if I can.":                                      "Paste it and I'll fix it if I can.",
		"I am waiting for you to add the key.":                                    "I am waiting for you to add the key.",
		"On y va ?!":                                                              "On y va ?!",
		"\n```\nShall I push it?":                                                 "Shall I push it?",
		"## Do you need the old API?":                                             "Do you need the old API?",
		"A) Postgres\n\nB) SQLite\n\nWhich one?":                                  "Which one? Postgres / SQLite",
		"- I would drop the flag. Agree?":                                         "I would drop the flag. Agree?",
		"- Want me to go on? No, is a fine answer.":                               "Want me to go on?",
		"Il y a deux plans. Lequel voulez-vous ?":                                 "Il y a deux plans. Lequel voulez-vous ?",
		"Il y en a deux. Lequel des plans voulez-vous ?":                          "Lequel des plans voulez-vous ?",
		"Please open the port, and I'll try again.":                               "Please open the port, and I'll try again.",
		"Once the key is there, let me know and I'll deploy.":                     "Once the key is there, let me know and I'll deploy.",
		"把端口号发给我，我来改配置。":                                                          "把端口号发给我，我来改配置。",
		"Run it and tell me what happens.":                                        "Run it and tell me what happens.",
		"I can fix it or file it — your call.":                                    "I can fix it or file it — your call.",
		"Your call: keep it or drop it.":                                          "Your call: keep it or drop it.",
		"Say the word and I'll push.":                                             "Say the word and I'll push.",
		"I would drop the flag. Agree?":                                           "I would drop the flag. Agree?",
		"Option 2 is quicker.\n\nShall I use it?":                                 "Option 2 is quicker. Shall I use it?",
		"- Option A — keep it\n- Option B — drop it\n\nWhich one?":                "Which one? keep it / drop it",
		"Дальше можно:\n1. Собрать\n2. Или подождать?":                            "Дальше можно: Собрать / Или подождать?",
		"上限はありますか？（設計に影響します）":                                                     "上限はありますか？",
		"```md\nRun:\n```sh\nmake\n```\n```\n\nShall I add it to the README?":     "Shall I add it to the README?",
		"Please provide:\n- the host\n- the port":                                 "Please provide: the host / the port",
	} {
		c := Read(message)
		test.Equal(t, "whether this asks: "+message, c.Asks, true)
		test.Equal(t, "what this says: "+message, c.Said, want)
	}
}

func TestWhatNeedsNoAnswer(t *testing.T) {
	for _, message := range []string{
		"Is it slow? Yes.\n\nIt is fixed. All tests pass.",
		"Done.\n\n```go\nok := a ? b\nwhy?\n```",
		"Use `a?` here, or https://example.com/?q=1",
		"It is now a ? b : c in all files.",
		"Done. Let me know if you need anything else.",
		"The form says `please confirm` now.",
		`The script now asks "Overwrite the file?"`,
		"The script now asks: Do you want to overwrite the file?",
		"It prints:\n\n> Do you want to go on?",
		"Why did it fail? The cache was stale.",
		"Does it scale? Yes, to a million rows.",
		"The cause? A stale cache.",
		"## Is it safe?\n\nNothing is deleted.",
		"**What changed?**\n\n- The parser\n- The tests",
		"| Question | Answer |\n|---|---|\n| Do you need it? | Yes |",
		"- **Is it one-time or a daemon?**\n  It runs once.",
		"Reply to the review with `done`.",
		"The log does not tell me what failed.",
		"Confirm it with `gh repo view`.",
		"テストは通っていますから、マージできます。",
		"Was it the cache? I checked, and it was.",
		"**Do you need to do anything?** Only restart the server.",
		"The dialog now says: Please confirm your email.",
		"Tell me what you see if it fails again.",
		"Type `/help` to see the commands.",
		"If two share history, say `a` and `b`, both are read.",
		"- Can you get a token from it?\n  - Not cleanly.",
		"I need nothing else from you.",
		"Please note that I can only read this folder.",
		"日志告诉我们缓存过期了。",
		"有问题告诉我。",
		"为什么变慢了？\n\n- 缓存过期了\n- 索引没有建",
		"Let me know if it fails and I'll look.",
		"The build has started and I'll report back.",
		`It logs "please confirm" now.`,
		"? opens the help.",
		"(A flake?)",
		"The installer asks:\n- Do you want a shortcut?\n- Do you want updates?",
		"## Can you undo it?\n\nEvery change is in the log.",
		"I kept the flag, per your call.",
		"If you want it gone, say the word and I'll drop it.",
		"Open the search, type a name, and press Tab to confirm that it narrows.",
		"It is:\n\n```\na\n```\n\n```text\nShall I?",
		"- Tests pass? ✅\n- Lint clean? ✅",
		"**Cause?** A race.\n\n**Fix?** A mutex.",
		"The query now ends in WHERE id = ?",
		"It failed once (a flake?)",
		"Things to check:\n- Does it load?\n- Is it quick?",
		"If it fails again, tell me which test it was.",
		"問題があれば教えてください。",
		"I needed a lock to continue safely.",
		"See [How do I undo a commit?](https://example.com)",
		"Should I split it?\n\n## Result\n\nI split it. It has two parts. Both are tested.\n\nIt builds. It is pushed.",
		"",
	} {
		c := Read(message)
		test.Equal(t, "whether this asks: "+message, c.Asks, false)
	}
}

func TestAMessageMovesOnFromItsQuestion(t *testing.T) {
	for start, most := range map[string]int{
		"Shall I push?":                     maxSentencesAfter,
		"Please confirm the deploy.":        maxSentencesAfterRequest,
		"Open questions:\n- Is it public?":  maxSentencesAfterRequest,
		"Shall I push?\n\n## Other changes": 1,
	} {
		message := start + "\n\n" + strings.Repeat("It builds. ", most)
		test.Equal(t, "whether this asks: "+message, Read(message).Asks, true)
		message += "It runs."
		test.Equal(t, "whether this asks: "+message, Read(message).Asks, false)
	}
}

func TestAFinishedTurnIsSummedUp(t *testing.T) {
	for message, want := range map[string]string{
		"Done. Let me know if you need more.":                                     "Done.",
		"Perfect! The parser now takes empty files. I also added a test.":         "The parser now takes empty files.",
		"It is fixed. All tests pass.":                                            "It is fixed. All tests pass.",
		"## Summary\n\nAll three services are deployed.\n\n| a | b |\n|--|--|":    "All three services are deployed.",
		"I changed two files:\n\n- `a.go`\n- `b.go`":                              "I changed two files: a.go / b.go",
		"The server starts with this command:\n\n```sh\nmake run\n```":            "The server starts with this command…",
		"All done.\n\n## Files\n\n- The parser\n- The tests":                      "All done. The parser / The tests",
		"Here is a summary:\n\n- The parser takes empty files\n- Tests are new":   "The parser takes empty files / Tests are new",
		"It builds. Here's what changed:\n- The parser\n\nThe rest is as it was.": "It builds. The parser",
		"Done. Here's a summary.\n\nThe parser takes empty files.":                "Done. The parser takes empty files.",
		"改了两处：\n- 布局\n- 间距":                                                       "改了两处： 布局 / 间距",
		"Checked:\n- Does it build? Yes\n- Is it quick? No":                       "Checked: Does it build? Yes / Is it quick? No",
		"All done! The parser takes empty files.":                                 "The parser takes empty files.",
		"The parser takes an empty one. It builds.":                               "The parser takes an empty one.",
		"Here is why the parser failed. It builds.":                               "Here is why the parser failed.",
		"It reads many formats, e.g.":                                             "It reads many formats, e.g.",
		"Done.\n\n-\n":                                                            "Done.",
		"- The parser\n- The tests":                                               "The parser / The tests",
		"> A note\n\n## The parser":                                               "The parser",
		"## The parser":                                                           "The parser",
		"Done!":                                                                   "Done!",
	} {
		c := Read(message)
		test.Equal(t, "what this says: "+message, c.Said, want)
	}
}

func TestALongSentenceBeforeAQuestionLeavesRoomForIt(t *testing.T) {
	c := Read("I can " + strings.Repeat("really ", 50) + "drop it. Which do you prefer?")
	test.Equal(t, "the end of "+c.Said, strings.HasSuffix(c.Said, "… Which do you prefer?"), true)
}

func TestTheSentenceBeforeAQuestionIsLeftOutIfLittleOfItFits(t *testing.T) {
	question := "Or w" + strings.Repeat("a", maxCells-minContextCells-len(" Or wit?")) + "it?"
	test.Equal(t, "with room", Read("Push it. "+question).Said, "Push it. "+question)
	question = strings.Replace(question, "a", "aa", 1)
	test.Equal(t, "with a cell less", Read("Push it. "+question).Said, question)
}

func TestAQuestionIsAlsoKeptAtLength(t *testing.T) {
	long := strings.Repeat("It is so. ", 200)
	full := "A" + strings.Repeat("a", maxLongLetters-len("A.\nShall I push?")) + ".\nShall I push?"
	for message, want := range map[string]string{
		"Shall I push?":            "",
		"Done. It works.":          "",
		full:                       full,
		"Shall I push?\n- " + long: ("Shall I push?\n• " + long)[:maxLongLetters-2+len("•")] + "…",
		"Both work.\n\nWhich **store**?\n\nA) Postgres. It scales.\nB) SQLite": "Both work.\nWhich store?\nA) Postgres. It scales.\nB) SQLite",
		long + "\n\n1. Is it public?\n2. May I drop v1?":                       "• Is it public?\n• May I drop v1?",
		long + "Shall I push? It builds.":                                      "Shall I push? It builds.",
		"Shall I push? " + long:                                                ("Shall I push? " + long)[:maxLongLetters-1] + "…",
	} {
		test.Equal(t, message, Read(message).Whole, want)
	}
}

func TestALongMessageIsReadAtBothEnds(t *testing.T) {
	code := "The generator is rewritten and tested.\n\n```\n" + strings.Repeat("Shall I?\n", 5000) + "```\n"
	c := Read(code)
	test.Equal(t, "the summary", c.Said, "The generator is rewritten and tested.")
	test.Equal(t, "whether code asks", c.Asks, false)
	c = Read(code + "\nShall I push it?")
	test.Equal(t, "the question", c.Said, "Shall I push it?")
}

var hostile = []string{"[", "[a](", "*a ", "> ", "- ", "`a ", "a? ", "Why a?\n", "\"", "<a ", "\n", "[a](b) ", "e.g. A", "Tell me which. "}

func TestHostileInputEnds(t *testing.T) {
	start := time.Now()
	for _, part := range hostile {
		Read(strings.Repeat(part, 4<<20/len(part)))
	}
	if took := time.Since(start); took > time.Minute {
		t.Errorf("it took %v", took)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, part := range append(hostile, "The parser now takes `empty` files, and I have added a test for that.\n\n") {
		message := strings.Repeat(part, 64<<10/len(part))
		b.Run(part[:min(len(part), 10)], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Read(message)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add("## A?\n\nA) \"b\" `c\nd` [e](f) <g>\n\n- Which?\x1b[2J")
	f.Fuzz(func(t *testing.T, message string) {
		if said := Read(message).Said; strings.ContainsFunc(said, unicode.IsControl) || width(said) > maxCells {
			t.Errorf("%q", said)
		}
	})
}
