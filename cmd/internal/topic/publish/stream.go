package publish

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
	"github.com/topicline/topicline/render"
)

// streamPause is the least time between two writes of a stream.
const streamPause = 250 * time.Millisecond

// maxLineBytes is above the limit on a value, so that Publish is the one to refuse a line.
const maxLineBytes = 2 * limits.ValueBytes

// Stream makes each line that is not blank the value, until the input or ctx
// ends. Lines that come too fast are skipped, but never the last.
func (p *Publisher) Stream(ctx context.Context, r Request, input io.Reader) (result Result, err error) {
	r.Value = "-"
	if err := r.Check(p.Paths.Project); err != nil {
		return result, err
	}
	latest, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		ended <- eachLine(input, func(line string) {
			select {
			case <-latest:
			default:
			}
			latest <- line
		})
	}()
	publish := func(line string) {
		say.Warning(err)
		if len(line) >= maxLineBytes {
			err = errors.New("a line is longer than a value's limit of " + limits.ValueText)
			return
		}
		r.Value = line
		result, err = p.Publish(context.WithoutCancel(ctx), r)
	}
	for lines, resume := latest, (<-chan time.Time)(nil); ; {
		var readErr error
		select {
		case line := <-lines:
			publish(line)
			lines, resume = nil, time.After(streamPause)
			continue
		case <-resume:
			lines = latest
			continue
		case readErr = <-ended:
		case <-ctx.Done():
		}
		select {
		case line := <-latest:
			publish(line)
		default:
		}
		return result, cmp.Or(err, readErr)
	}
}

// eachLine also ends a line at a carriage return, as progress output does, and keeps only maxLineBytes of each.
func eachLine(input io.Reader, use func(string)) error {
	reader := bufio.NewReader(input)
	for line := []byte(nil); ; {
		b, err := reader.ReadByte()
		if err == nil && b != '\n' && b != '\r' {
			if len(line) < maxLineBytes {
				line = append(line, b)
			}
			continue
		}
		if text := strings.TrimPrefix(string(line), files.BOM); render.Clean(text) != "" {
			use(text)
		}
		line = line[:0]
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}
