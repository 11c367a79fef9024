package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/internal/backoff"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

const (
	// BeatEvery is how often a report is repeated while nothing changes, and silentAfter how long the other side waits for one.
	BeatEvery   = 5 * time.Second
	silentAfter = 15 * time.Second
	// commandTime is how long a command that a person waits for may take.
	commandTime = 8 * time.Second

	maxLineBytes      = files.MiB
	maxComplaintBytes = 2000
	// maxOtherLines leaves room for what a login prints.
	maxOtherLines = 200
	// linePause bounds what a remote that floods can cost.
	linePause = 50 * time.Millisecond
	// complaintPause does that for stderr. It is short, so that a full pipe is still read to its end after the command has exited.
	complaintPause = 10 * time.Millisecond
)

// A Remote is one row of the [remotes] table.
type Remote struct {
	Name    string
	Command []string
}

// A Failure is why a remote's windows cannot be known.
type Failure struct {
	// State is a word or two for the status line.
	State string
	// Cure is what the person can do.
	Cure  string
	cause string
}

func (f Failure) Error() string { return f.cause }

// complaints keeps the end of a command's stderr, because the cause of a failure comes after a login's banner.
type complaints struct{ end string }

func (c *complaints) Write(p []byte) (int, error) {
	c.end += string(p)
	if excess := len(c.end) - maxComplaintBytes; excess > 0 {
		c.end = c.end[excess:]
		time.Sleep(complaintPause)
	}
	return len(p), nil
}

func (c *complaints) lastLine() string {
	lines := strings.Split(strings.TrimSpace(c.end), "\n")
	return printable.Short(lines[len(lines)-1], 200)
}

// command runs topicline there. It has no terminal and no helper that asks, so nothing can ask for a password.
func (r Remote) command(ctx context.Context, stderr io.Writer, args ...string) *exec.Cmd {
	cmd := proc.Group(ctx, r.Command[0], slices.Concat(r.Command[1:], []string{"topicline"}, args)...)
	cmd.Env = append(os.Environ(), "SSH_ASKPASS_REQUIRE=never")
	cmd.Stderr = stderr
	return cmd
}

// Follow calls heard with each of the remote's reports, until that returns false, ctx ends or the connection fails.
func (r Remote) Follow(ctx context.Context, heard func(List) (more bool)) error {
	return r.follow(ctx, silentAfter, heard)
}

// Ask returns the remote's first report.
func (r Remote) Ask(ctx context.Context) (first List, err error) {
	err = r.follow(ctx, commandTime, func(list List) bool {
		first = list
		return false
	})
	return first, err
}

func (r Remote) follow(ctx context.Context, patience time.Duration, heard func(List) bool) error {
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := time.AfterFunc(patience, func() {
		stop(Failure{"silent", "check the network and that machine", fmt.Sprintf("%s is silent: nothing has come for %v", r.Name, patience)})
	})
	defer silence.Stop()
	stderr := &complaints{}
	cmd := r.command(running, stderr, "fleet", "--json", "--follow")
	output, writer := io.Pipe()
	cmd.Stdout = writer
	ended := make(chan error, 1)
	go func() {
		ended <- proc.Run(cmd)
		writer.Close()
	}()
	cause := r.read(running, output, func(list List) bool {
		silence.Reset(patience)
		return heard(list)
	})
	stop(cause)
	_ = output.Close() // It cannot fail.
	exit := <-ended
	if failure, ok := errors.AsType[Failure](context.Cause(running)); ok {
		return failure
	}
	if !errors.Is(cause, io.EOF) {
		return ctx.Err()
	}
	return r.failure(exit, stderr)
}

// read returns io.EOF if the output has ended, and nil if no more is wanted.
func (r Remote) read(ctx context.Context, output io.Reader, heard func(List) bool) error {
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, maxLineBytes)
	for others := 0; others < maxOtherLines; {
		if !lines.Scan() {
			if errors.Is(lines.Err(), bufio.ErrTooLong) {
				break
			}
			return io.EOF
		}
		list, isReport := parse(r.Name, lines.Bytes(), time.Now())
		if !isReport {
			others++
		} else if !heard(list) || !backoff.Sleep(ctx, linePause) {
			return nil
		}
	}
	return Failure{"unreadable", "see what its command prints", r.Name + " is unreadable: what it prints is not a list of windows"}
}

// failure explains a command that has ended by itself.
func (r Remote) failure(exit error, stderr *complaints) Failure {
	said := stderr.lastLine()
	if said == "" && exit != nil {
		said = exit.Error()
	} else if said == "" {
		said = "the connection has ended"
	}
	status, _ := errors.AsType[*exec.ExitError](exit)
	isNotFound := strings.Contains(said, "topicline") && strings.Contains(said, "not found")
	switch {
	case status != nil && (status.ExitCode() == 127 || isNotFound):
		const cure = "install it there, in a folder on the PATH of a command that has no login shell, such as /usr/local/bin; " +
			`or end the remote's command with "env", "PATH=/its/folder:/usr/bin:/bin"`
		return Failure{"lacks topicline", cure, r.Name + " lacks topicline, or it is not on the PATH there: " + said}
	case strings.Contains(stderr.end, "unknown flag: --follow"):
		return Failure{"too old", "upgrade topicline there", r.Name + " has a topicline that is too old to be followed"}
	default:
		const cure = "make its command work without a password or a question, as with a key in ssh-agent"
		return Failure{"unreachable", cure, r.Name + " is unreachable: " + said}
	}
}

// run returns what a command of topicline prints there.
func (r Remote) run(ctx context.Context, args ...string) ([]byte, error) {
	if len(r.Command) == 0 {
		return nil, fmt.Errorf("%s is no longer under [remotes] in the config", r.Name)
	}
	ctx, cancel := context.WithTimeout(ctx, commandTime)
	defer cancel()
	stdout, stderr := &proc.Buffer{Limit: 16 << 10}, &complaints{}
	cmd := r.command(ctx, stderr, args...)
	cmd.Stdout = stdout
	switch err := proc.Run(cmd); {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s did not answer within %v", r.Name, commandTime)
	case err != nil:
		return nil, fmt.Errorf("on %s, topicline %s failed (%w) %s", r.Name, args[0], err, stderr.lastLine())
	}
	return stdout.Bytes, nil
}
