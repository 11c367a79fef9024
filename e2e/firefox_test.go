//go:build unix

package e2e

import (
	"flag"
	"fmt"
	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
	"os"
	"os/exec"
	"testing"

	"github.com/tidwall/gjson"
)

var withFirefox = flag.Bool("firefox", false, "run the board in Firefox")

// firefox starts it, and returns a function that sends one command of WebDriver BiDi.
func (b box) firefox() func(method, params string) gjson.Result {
	program, err := exec.LookPath("firefox")
	if err != nil {
		program = must(exec.LookPath("firefox-esr"))
	}
	b.write("profile/user.js", "")
	b.startServer(
		b.with("PATH="+os.Getenv("PATH")).command(program, "--headless", "--profile", b.path("profile"), "--remote-debugging-port", "0"),
	)
	address := func() string { return b.read("profile/WebDriverBiDiServer.json") }
	b.comesToHave(address, "}")
	conn, _, _, err := ws.Dial(b.Context(), "ws://127.0.0.1:"+gjson.Get(address(), "ws_port").Raw+"/session")
	check(err)
	b.Cleanup(func() { conn.Close() })
	return func(method, params string) gjson.Result {
		check(wsutil.WriteClientText(conn, fmt.Appendf(nil, `{"id":1,"method":%q,"params":{%s}}`, method, params)))
		answer := gjson.ParseBytes(must(wsutil.ReadServerText(conn)))
		b.equal(answer.Get("message").Str, "")
		return answer.Get("result")
	}
}

func TestTheBoardInFirefox(t *testing.T) {
	if !*withFirefox {
		t.Skip("`make firefox` runs this")
	}
	b := newBox(t)
	w, server := b.board()
	send := b.firefox()
	send("session.new", `"capabilities":{}`)
	var page string
	for range 7 {
		page = `"context":` + send("browsingContext.create", `"type":"tab"`).Get("context").Raw
		send("browsingContext.navigate", fmt.Sprintf(`%s,"url":%q,"wait":"complete"`, page, w.url+"?token="+w.token))
	}
	run := func(script string) string {
		return send(
			"script.evaluate",
			fmt.Sprintf(`"target":{%s},"awaitPromise":false,"expression":%q`, page, script),
		).Get("result.value").
			String()
	}
	text := func() string { return run("document.body.innerText") }
	b.ok("publish", "ci", "<b>tests 41/50</b>", "--level", "error")
	b.comesToHave(text, "<b>tests 41/50</b>")
	b.contains(run("document.title"), "(1)")

	point := run(
		`(r => '"x":' + Math.round(r.x + 5) + ',"y":' + Math.round(r.y + 5))(document.querySelector("#needs .clear").getBoundingClientRect())`,
	)
	send("input.performActions", page+`,"actions":[{"type":"pointer","id":"mouse","actions":[{"type":"pointerMove",`+point+`},`+
		`{"type":"pointerDown","button":0},{"type":"pointerUp","button":0}]}]`)
	b.comesToHave(text, "Cleared ci.")
	b.equal(b.plain(), "")
	run(`document.querySelector("#toast button").click()`)
	b.becomes(b.plain, "<b>tests 41/50<…")
	run(`document.querySelector("#note-text").value = "金曜日まではマージしない"; document.querySelector("#note").requestSubmit()`)
	b.comesToHave(b.plain, "金曜日まではマージしない |")
	kill(server)
	b.comesToHave(text, "Connection lost")
}
