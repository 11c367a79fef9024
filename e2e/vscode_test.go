//go:build unix

package e2e

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"
)

var vsixFolder = flag.String("vscode", "", "run the tests that need code-server, with the .vsix in this folder")

const (
	statusItem = `[id="topicline.topicline.line"]`
	activeTab  = ".terminal-wrapper.active .xterm-rows"
)

// A workbench is VS Code in a browser, with the extension installed from its package.
type workbench struct {
	tab
	// desk has the agents, and screen the X server that the browser is on.
	desk, screen desk
}

func newWorkbench(t *testing.T, settings string) workbench {
	if *vsixFolder == "" {
		t.Skip("make vscode runs this")
	}
	b := newSerialBox(t)
	b = b.with("SHELL=/bin/sh", "ENV="+b.path(".shrc"))
	d := deskIn(b)
	// The editor takes its PATH from a login shell, to which the system's profile would give a real `claude`.
	b.write(".profile", "PATH="+b.path("bin")+":"+prefix+"/bin:"+prefix+"/tools\n")
	b.write("project/notes.txt", "a file to edit\n")
	b.write(".local/share/code-server/User/settings.json", `{"workbench.startupEditor": "none", "chat.disableAIFeatures": true,
		"terminal.integrated.gpuAcceleration": "off", "telemetry.telemetryLevel": "off", "git.enabled": false}`)
	b.write(".local/share/code-server/Machine/settings.json", settings)
	// code-server's script needs Node and the usual tools, but nothing else of the developer's PATH is let in.
	server := must(filepath.EvalSymlinks(must(exec.LookPath("code-server"))))
	for _, tool := range []string{"node", "dirname", "readlink", "basename", "uname"} {
		// Its native modules load only in the Node that came with it.
		path, _ := exec.LookPath(filepath.Join(filepath.Dir(server), tool))
		b.script(tool, "exec "+cmp.Or(path, must(exec.LookPath(tool)))+` "$@"`)
	}
	b = b.with("EXTENSIONS_GALLERY={}")
	extensions := "--extensions-dir=" + b.path("extensions")
	b.succeeded(b.exec(nil, server, extensions, "--install-extension", must(filepath.Glob(*vsixFolder + "/*.vsix"))[0]))
	cmd := b.command(server, extensions, "--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check",
		"--disable-workspace-trust", "--ignore-last-opened")
	log := must(os.Create(b.path("log")))
	defer log.Close()
	cmd.Stdout = log
	cmd.Stderr = log
	b.startServer(cmd)
	t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	b.comesToHave(func() string { return b.read("log") }, "listening on http://127.0.0.1")

	for _, program := range []string{"openbox", "xdotool", "xmessage"} {
		b.script(program, "exec "+must(exec.LookPath(program))+` "$@"`)
	}
	screen := d.withX11()
	w := workbench{tab{b, screen.chromium()}, d, screen}
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(b.read("log"))
	w.run(chromedp.Navigate(address + "/?folder=" + b.dir))
	// A new browser has the keyboard in its address bar.
	w.becomes(func() string {
		screen.output("xdotool", "mousemove", "800", "300", "click", "1")
		return fmt.Sprint(must(chromedp.Run(w.ctx, chromedp.Evaluate[bool]("document.hasFocus()"))))
	}, "true")
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the page:\n%s\nthe log:\n%s", must(chromedp.Run(w.ctx, chromedp.Evaluate[string]("document.body.innerText"))), b.read("log"))
		}
	})
	return w
}

// chromium starts a browser that can reach only loopback. Unlike the board's, it has a window, which can lose the focus.
func (d desk) chromium() context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(d.optional("chromium")), chromedp.NoSandbox,
		chromedp.Env(append(d.env, "HOME="+d.path("browser"), "PATH="+os.Getenv("PATH"))...), chromedp.Flag("headless", false),
		chromedp.WindowSize(1270, 900), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true))
	ctx, cancel := context.WithTimeout(context.Background(), 5*patience)
	d.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	d.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	d.Cleanup(cancel)
	return ctx
}

// has waits for the visible elements of a kind to have some texts.
func (w workbench) has(selector string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		w.comesToHave(func() string { return w.text(selector) }, part)
	}
}

func (w workbench) text(selector string) string {
	const script = `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.textContent).join("|")`
	text := must(chromedp.Run(w.ctx, chromedp.Evaluate[string](fmt.Sprintf(script, selector))))
	return strings.NewReplacer("\u00a0", " ", "\u200b", "").Replace(text)
}

// choose types into the list that is open, and takes the row that then has some text.
func (w workbench) choose(typed, row string) {
	w.Helper()
	w.is(`document.activeElement.closest(".quick-input-widget") != null`, "true")
	w.run(chromedp.KeyEvent(typed))
	w.has(".quick-input-list .focused", row)
	w.run(chromedp.KeyEvent(kb.Enter))
}

func (w workbench) command(title string) {
	w.Helper()
	w.run(chromedp.KeyEvent(kb.F1))
	w.choose(title, title)
}

// typeLine inserts the text, because the terminal would take each of the driver's key events for two.
func (w workbench) typeLine(line string) {
	w.Helper()
	w.run(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`void document.execCommand("insertText", false, %q)`, line)))
	w.run(chromedp.KeyEvent(kb.Enter))
}

// startAgent runs an agent in a new terminal tab, and returns its window.
func (w workbench) startAgent(name string) window {
	w.Helper()
	w.write(".shrc", "PS1='start "+name+": '")
	w.command("Terminal: Create New Terminal")
	w.has(activeTab, "start "+name+":")
	w.typeLine("agent " + name)
	w.desk.await(name)
	return w.windowOf(strings.TrimSpace(w.read(name + ".pid")))
}

func TestVSCode(t *testing.T) {
	w := newWorkbench(t, "{}")
	const markup = "$(bug) [x](command:a)"
	w.ok("publish", "ci", markup, "--size", "30")
	w.has(statusItem, markup)
	w.is(fmt.Sprintf(`document.querySelectorAll('%s .codicon').length`, statusItem), "0")

	first, second := w.startAgent("a"), w.startAgent("b")
	isSeen := func(of window) func() string {
		return func() string { return gjson.Get(w.ok("fleet", "--json"), "members.#(pid=="+of.pid+").seen").Raw }
	}
	w.becomes(isSeen(second), "true")
	first.says("Postgres or SQLite?")
	w.has(statusItem+".warning-kind", "? ")

	w.run(chromedp.Click(chromedp.CSS(statusItem)))
	w.has(".quick-input-list", "Postgres or SQLite?", markup)
	w.equal(isSeen(first)(), "false")
	w.choose("Postgres", "Postgres")
	w.becomes(isSeen(first), "true")
	w.comesToHave(func() string { w.typeLine("chosen"); return w.read("a.typed") }, "chosen")
	w.desk.visits(w.typeLine, "b", "a")

	// A tab is not looked at while another program is in front.
	staysUnseen := func(question string) {
		t.Helper()
		first.says(question)
		w.has(statusItem+".warning-kind", "? ")
		time.Sleep(5 * time.Second)
		w.equal(isSeen(first)(), "false")
	}
	cover := w.screen.command(w.path("bin/xmessage"), "another program") // A terminal gets no tty in this user namespace.
	w.startServer(cover)
	// The window manager does not always give a new window the focus.
	coverID := w.screen.output("xdotool", "search", "--sync", "--onlyvisible", "--class", "xmessage")
	w.screen.output("xdotool", "windowactivate", coverID)
	w.is("document.hasFocus()", "false")
	staysUnseen("Now or later?")
	w.contains(w.ok("jump", first.pid), "did not come to the front")
	kill(cover)
	w.becomes(isSeen(first), "true")

	// While the person is in a file, the active terminal is not being looked at.
	w.command("Go to File...")
	w.choose("notes.txt", "notes.txt")
	w.has(".monaco-editor .view-lines", "a file to edit")
	staysUnseen("Tabs or spaces?")

	// A window that cannot be reached gets directions, in which its folder stays text.
	outside, _ := w.newWindow()
	outside.dir = w.path(markup)
	check(os.Mkdir(outside.dir, 0o700))
	outside.says("Shall I deploy?")
	w.becomes(func() string { return fmt.Sprint(strings.Count(w.text(statusItem), "? ") >= 3) }, "true")
	w.run(chromedp.Click(chromedp.CSS(statusItem)))
	w.choose("deploy", "deploy")
	w.has(".notification-list-item-message", markup, "cannot switch to")
	w.is(`document.querySelectorAll(".notification-list-item-message a").length`, "0")
}

func TestVSCodeWithoutThePrograms(t *testing.T) {
	w := newWorkbench(t, `{"topicline.path": "~/moved/topicline"}`)
	w.has(".notification-list-item-message", "cannot run topicline", w.path("moved/topicline"))
	w.has(statusItem, "⚠ topicline")
	w.ok("publish", "ci", "found again")
	check(os.Symlink(prefix+"/bin", w.path("moved")))
	w.run(chromedp.Click(chromedp.CSS(statusItem)))
	w.has(statusItem, "found again")

	// A program that is killed is started again, with no further word.
	pid, _, _ := strings.Cut(filepath.Base(must(filepath.Glob(w.path("tl/editors/*/*")))[0]), "-")
	check(syscall.Kill(must(strconv.Atoi(pid)), syscall.SIGKILL))
	w.ok("publish", "ci", "once more")
	w.has(statusItem, "once more")
	w.equal(strings.Count(w.text(".notification-list-item-message"), "cannot run topicline") <= 1, true)
}
