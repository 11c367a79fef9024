package fleet

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/publish"
	"github.com/topicline/topicline/cmd/internal/say"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/files"
)

// summaryFile keeps the last summary, so that the next watcher can tell it from
// a value published by hand even if this one is killed.
func summaryFile(site config.Site) string { return filepath.Join(site.State, "fleet-summary") }

func lastSummary(site config.Site) string {
	data, _ := files.ReadText(summaryFile(site), files.MiB)
	return strings.TrimSpace(string(data))
}

// post publishes a summary; an empty one blanks the topic. A value that someone
// published by hand gives way only to a summary that is news.
func post(p *publish.Publisher, s summary, news bool) error {
	file := summaryFile(p.Site)
	unlock, err := files.Lock(file, files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	last := lastSummary(p.Site)
	if s.text == "" && last == "" {
		return nil
	}

	request := publish.Request{Topic: Topic, Value: s.text, Level: string(s.level), Scope: string(core.Global), Whole: true}
	if !news || s.text == "" {
		request.OnlyOver = []string{"", last}
	}
	result, err := p.Publish(request, time.Now())
	say.Warning(result.Warning)
	switch {
	case err != nil:
		return err
	case s.text == "":
		return errors.Join(p.Register(Topic, time.Now()), os.Remove(file))
	default:
		return files.Replace(file, []byte(s.text+"\n"))
	}
}
