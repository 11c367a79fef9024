package runner

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/render"
)

const (
	maxProgressCells = 60
	// Once the command has exited, its output is read until it pauses for
	// lastOutputWait or for lastReads more, because a background job may hold it open.
	lastOutputWait = 200 * time.Millisecond
	lastReads      = 64
)

// A progress finds the last match of a pattern in a command's output. Without a pattern it does nothing.
type progress struct {
	pattern *regexp.Regexp
	match   atomic.Pointer[string]
	exited  atomic.Bool
}

func (p *progress) last() string {
	if match := p.match.Load(); match != nil {
		return printable.Short(*match, maxProgressCells)
	}
	return ""
}

// start starts a command with its output passing through here. Call finish when it has exited.
func (p *progress) start(child *exec.Cmd) (finish func(), err error) {
	var pipes []*os.File
	var copying sync.WaitGroup
	for _, stream := range []*io.Writer{&child.Stdout, &child.Stderr} {
		if p.pattern == nil {
			break
		}
		r, w, err := os.Pipe()
		if err != nil {
			return nil, err
		}
		defer w.Close()
		destination := *stream
		*stream, pipes = w, append(pipes, r)
		copying.Go(func() { p.copy(destination, r) })
	}
	return func() {
		p.exited.Store(true)
		for _, pipe := range pipes {
			_ = pipe.SetReadDeadline(time.Now().Add(lastOutputWait))
		}
		copying.Wait()
	}, child.Start()
}

func (p *progress) copy(to io.Writer, from *os.File) {
	defer from.Close() // A reader that has gone then shows to the command as it would without us.
	var unfinished []byte
	for buffer, left := make([]byte, 64<<10), lastReads; left > 0; {
		if p.exited.Load() {
			left--
			_ = from.SetReadDeadline(time.Now().Add(lastOutputWait))
		}
		n, readErr := from.Read(buffer)
		if _, err := to.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
		unfinished = p.scan(append(unfinished, buffer[:n]...))
	}
}

// scan notes the last match, and returns the last line if more of it may follow.
func (p *progress) scan(output []byte) []byte {
	lines := bytes.FieldsFunc(output, func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range slices.Backward(lines) {
		if matches := p.pattern.FindAllString(render.Clean(string(line)), -1); len(matches) > 0 {
			p.match.Store(&matches[len(matches)-1])
			break
		}
	}
	rest := output[bytes.LastIndexAny(output, "\r\n")+1:]
	return bytes.Clone(rest[max(len(rest)-tailBytes, 0):])
}
