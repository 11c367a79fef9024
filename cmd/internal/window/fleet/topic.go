package fleet

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// summaryFile keeps the last summary, so that the next watcher can tell it from
// a value published by hand even if this one is killed.
func summaryFile(p paths.Paths) string { return filepath.Join(p.State, "fleet-summary") }

func lastSummary(p paths.Paths) string {
	data, _ := files.ReadStored(summaryFile(p), files.MiB)
	return strings.TrimSpace(string(data))
}

// publishSummary blanks the topic if the summary is empty. A value that someone
// published by hand gives way only to a summary that is news.
func publishSummary(p *publish.Publisher, s summary, news bool) error {
	file := summaryFile(p.Paths)
	unlock, err := files.Lock(file, files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	last := lastSummary(p.Paths)
	if s.text == "" && last == "" {
		return nil
	}

	request := publish.Request{
		Topic:     Topic,
		Value:     s.value(),
		Level:     string(s.level),
		Scope:     string(core.Global),
		FitSize:   true,
		Publisher: Topic,
	}
	if !news || s.text == "" {
		request.OnlyOver = []string{"", last}
	}
	result, err := p.Publish(context.Background(), request)
	say.Warning(result.Warning)
	switch {
	case err != nil:
		return err
	case s.text == "":
		return errors.Join(p.Register(Topic), os.Remove(file))
	default:
		return files.Replace(file, []byte(s.value()+"\n"))
	}
}
