package workshop

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/line/draw"
	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/internal/guest/script"
	"github.com/topicline/topicline/internal/task"
	"github.com/topicline/topicline/internal/test"
)

// The child runs scripts without the sandbox's limits, which leave the race detector too little memory.
func TestMain(m *testing.M) {
	task.Dispatch(task.Table{task.RunScript: func([]string) error {
		if script.Run(test.Must(io.ReadAll(os.Stdin)), os.Stdout, os.Stderr) != nil {
			os.Exit(guest.ExitFailed)
		}
		return nil
	}})
	m.Run()
}

const (
	passThrough = "def format(frame): return {'rows': frame.rows}"
	onlyTopics  = "def format(frame): return [t.text for t in frame.topics] or 'none'"
)

func liveDrawing(t *testing.T) *draw.Drawing {
	return draw.Preview(store.Open(testhome.New(t, "line = ['agents', 'topics']")), 76, test.Noon)
}

func scriptFile(t *testing.T, source string) string {
	file := filepath.Join(t.TempDir(), "a.star")
	test.Write(file, source)
	return file
}

func TestTheReportOfACheck(t *testing.T) {
	for _, c := range []struct {
		source, want string
		fails        bool
	}{
		{"print('hello')\n" + passThrough, "compiled)\n  (nothing)\n  stderr: hello\n", false},
		{onlyTopics, "  warning: it leaves out a window that needs you", true},
		{"def format(frame): return frame.topics[0].text", "compiled)\n  error: ", true},
	} {
		var report strings.Builder
		faults := test.Must(Check(t.Context(), &report, liveDrawing(t), test.Must(FromFile(config.Formatter{}, scriptFile(t, c.source)))))
		test.Has(t, report.String(), c.want)
		test.Equal(t, "whether there are faults in "+c.source, len(faults) > 0, c.fails)
	}
}

func TestAStarterPassesItsFixturesUntilItIsChanged(t *testing.T) {
	dir := t.TempDir()
	_, layout, err := New("Starlark", dir)
	test.Check(err)
	fixtures := test.Must(Fixtures(dir))
	test.Equal(t, "the layout beside the fixtures", test.Must(Beside(fixtures[0])), layout)
	run := func(update bool) (string, int) {
		var report strings.Builder
		failures := Test(t.Context(), &report, guest.Formatter{Script: layout}, fixtures[:1], update)
		return report.String(), failures
	}
	for _, step := range []struct {
		change   func()
		update   bool
		want     string
		failures int
	}{
		{func() {}, true, "ok    narrow\n", 0},
		{func() { test.Write(layout, "def format(frame): return 'new'") }, false, "  +new\n", 1},
		{func() {}, true, "wrote narrow\n", 0},
		{func() {}, false, "ok    narrow\n", 0},
		{func() { test.Check(os.Remove(filepath.Join(dir, "fixtures", "narrow.txt"))) }, false, "write it with --update", 1},
	} {
		step.change()
		report, failures := run(step.update)
		test.Has(t, report, step.want)
		test.Equal(t, "the failures with "+step.want, failures, step.failures)
	}
	var report strings.Builder
	test.Equal(t, "whether a replay runs", test.Must(Replay(t.Context(), &report, guest.Formatter{Script: layout}, fixtures[0])), true)
	test.Has(t, report.String(), "\n  new\n")
	_, _, err = New("starlark", dir)
	test.Has(t, err, "exists already")
	_, _, err = New("rsut", dir)
	test.Has(t, err, `did you mean "rust"?`)
}

func TestAddingAFileKeepsItsPlaceAndWarnsOfDroppedErrors(t *testing.T) {
	file := scriptFile(t, onlyTopics)
	added, warning, err := Add(t.Context(), liveDrawing(t), file, files.SHA256([]byte(onlyTopics)))
	test.Check(err)
	test.Equal(t, "the script", added.Script, file)
	test.Equal(t, "the pin", added.SHA256, "")
	test.Equal(t, "whether it warns", errors.Is(warning, errDropsError), true)
	_, _, err = Add(t.Context(), liveDrawing(t), file+".missing", "")
	test.Has(t, err, "neither a file nor a URL")
}

func TestADownloadIsStoredOnlyIfItIsWholeAndRuns(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/good", http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/good":
			fmt.Fprint(w, passThrough)
		case "/page":
			fmt.Fprint(w, "<html>")
		case "/huge":
			w.Header().Set("Content-Length", fmt.Sprint(guest.MaxModuleBytes+1))
		case "/cut":
			w.Header().Set("Content-Length", fmt.Sprint(guest.MaxModuleBytes))
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	live := liveDrawing(t)
	for path, want := range map[string]string{
		"/loop": "redirects too often", "/page": "it fails its check", "/huge": "limit of 32 MiB", "/cut": "broke off",
		"/none": "/none answered 404",
	} {
		_, _, err := Add(t.Context(), live, server.URL+path+"?token=secret", "")
		test.Has(t, err, want)
		test.Equal(t, "whether the error for "+path+" has the token", strings.Contains(err.Error(), "secret"), false)
	}
	added, _, err := Add(t.Context(), live, server.URL+"/moved", "")
	test.Check(err)
	stored := live.Paths.Downloaded(added.SHA256, ".star")
	test.Equal(t, "what is stored", files.Glob(filepath.Dir(stored), "*"), []string{stored})
	test.Equal(t, "its text", string(test.Must(os.ReadFile(stored))), passThrough)
}
