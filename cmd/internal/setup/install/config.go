package install

import (
	"slices"
	"strings"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/config/look"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/hosts"
	"github.com/topicline/topicline/cmd/internal/setup/tomledit"
	"github.com/topicline/topicline/cmd/internal/window/checks"
	"github.com/topicline/topicline/internal/files"
)

const (
	configHead  = "# Change the look with `topicline config pick`. For topics alone, delete the next line.\n"
	checksTable = "\n# When an agent runs one of these commands, its outcome becomes a topic.\n" + checks.Usual
	// wholeConfig is for someone who has no status line. inboxConfig adds one row to a line that is there.
	wholeConfig = configHead + config.Starter + "\ngrow = true\n" + checksTable
	inboxConfig = configHead + `line = ["agents", "topics"]` + "\n" + checksTable
)

// installConfig turns on the windows and the checks, in a config that is missing or still as an install wrote it.
// That file stays for as long as any host is set up. The user's own is changed only for notifications.
func (p *Plan) installConfig(targets []hosts.Host, notify bool) error {
	path, firstStep := p.paths.UserConfig, len(p.Steps)
	present, _, err := readText(path)
	isOurs := p.record.mayWriteConfig(path)

	text, changed := present, []string{}
	hadNotifications := desktopChannel(present) != ""
	if isOurs {
		text, changed = p.freshConfig(present)
	} else if advice := linesToAdd(p.paths); advice != "" {
		p.note("Your config is your own, and with it %s", advice)
	}
	if keeps := isOurs && hadNotifications; notify || keeps {
		if err == nil {
			text, err = withNotifications(path, text)
		}
		if err != nil {
			return err
		}
		if !keeps {
			changed = append(changed, "send desktop notifications for windows that wait, finish or go quiet, and for errors")
		}
	}
	if text != present {
		p.add(Step{Path: path, Changes: changed, writes: []write{{path: path, data: []byte(text)}}, byHand: notificationsTable()})
	}
	if isOurs {
		c := p.share(path, targets...)
		c.Files = map[string]string{path: files.SHA256([]byte(text))}
		p.noteFolders(c, path, firstStep)
	} else if p.record.Homes[path] != nil {
		p.share(path, targets...)
	}
	return nil
}

// mayWriteConfig reports whether the config is missing, or as an install wrote it. A link is the user's, even one that leads nowhere.
func (r record) mayWriteConfig(path string) bool {
	isUnedited := r.Homes[path] != nil && r.Homes[path].Files[path] == digestOf(path) && isRegular(path)
	isAbsent := len(missingFolders(path)) > 0
	return (isUnedited || isAbsent) && checkWritable(path) == nil
}

// freshConfig returns this release's config in the place of an earlier install's, and says what it does.
func (p *Plan) freshConfig(earlier string) (text string, changed []string) {
	text, shown := inboxConfig, "show who needs you"
	hadWholeLine := strings.Contains(earlier, `"folder"`)
	if p.fillsLine || hadWholeLine {
		text, shown = wholeConfig, "show the folder, branch, model, context, limits, cost and who needs you"
	}
	if strings.HasPrefix(earlier, text) {
		return text, nil
	}
	return text, []string{shown, "turn the outcome of tests and builds into topics"}
}

// ConfigAdvice says how to turn on the windows and the checks. It is empty if they are on.
func ConfigAdvice(p paths.Paths) string {
	advice := linesToAdd(p)
	if r, _ := readRecord(p.InstallRecord()); advice != "" && p.Override == "" && r.mayWriteConfig(p.UserConfig) {
		return "the windows and the checks are not all on; run `topicline install`"
	}
	return advice
}

func linesToAdd(p paths.Paths) string {
	c := config.Load(p)
	if c.Err != nil {
		return "" // What it would say once it is mended cannot be known.
	}
	var advice []string
	if !slices.Contains(slices.Concat(c.Line...), look.Agents) {
		place := "before any [table]"
		if text, _, _ := readText(p.Config()); tomledit.Get(text, "line") != "" {
			place = "in the place of its line"
		}
		advice = append(advice, "the line does not show which windows need you. To show them, put this into "+p.Config()+", "+place+":\n"+
			indented(tomledit.Line("line", withWindows(c.Line))))
	}
	if len(c.Checks) == 0 {
		advice = append(advice, "no outcome of a test or a build becomes a topic. For that, put this at the end of "+p.Config()+":\n"+
			indented(checks.Usual))
	}
	return strings.Join(advice, "\nAlso, ")
}

func indented(lines string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(lines), "\n", "\n    ")
}

// withWindows puts the segment agents before the topics, or else last.
func withWindows(line [][]string) [][]string {
	line = slices.Clone(line)
	row, at := len(line)-1, len(line[len(line)-1])
	for r, segments := range line {
		if i := slices.Index(segments, look.Topics); i >= 0 {
			row = r
			at = i
		}
	}
	line[row] = slices.Insert(slices.Clone(line[row]), at, look.Agents)
	return line
}
