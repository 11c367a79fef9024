package hook

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// These are phrases with commas between them. A command has one if it has all of its words, in any order.
const (
	// endingPrograms end by themselves, whatever their arguments are called. Even `gh run watch` ends with the run that it follows.
	endingPrograms = "cd,git,gh,curl,rsync,scp,cp,mkdir,rm,echo,grep,sleep,export,source,terraform,systemctl"
	endingWork     = "test,tests,pytest,build,install,ci,lint,deploy,migrate,compose up -d,compose --abort-on-container-exit"
	watching       = "watch,--watch,--watchall,--reload,nodemon,watchexec,tail -f,logs -f,journalctl -f,--follow"
	serving        = "dev,serve,server,start,runserver,preview,storybook,vite,uvicorn,gunicorn,ngrok,port-forward,tunnel,ssh -n -l," +
		"compose up,flask run,streamlit run,rails s,php -s,bootrun,spring-boot run,jupyter lab,jupyter notebook"
	// The agent's description can tell what a command such as `cargo run` does not.
	describedStarts   = "start,starts,starting,restart,launch,run"
	describedServices = "server,servers,watcher,daemon,tunnel"
)

// neverEnds reports whether a task, which has a command and a description, looks like a server or a watcher. No agent waits for those.
func neverEnds(task gjson.Result) bool {
	command := strings.ToLower(fmt.Sprintf("%.2000s", task.Get("command").Str))
	isUnclear := false
	for step := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune("&|;\n", r) }) {
		words := commandWords(step)
		switch {
		case len(words) == 0 || hasPhrase(words[:1], endingPrograms):
		case hasPhrase(words, watching):
			return true
		case hasPhrase(words, endingWork):
		case hasPhrase(words, serving):
			return true
		default:
			isUnclear = true
		}
	}
	described := strings.Fields(strings.ToLower(fmt.Sprintf("%.200s", task.Get("description").Str)))
	if !isUnclear || len(described) == 0 {
		return false
	}
	return hasPhrase(described[:1], describedStarts) && hasPhrase(described, describedServices) && !hasPhrase(described, endingWork)
}

// commandWords takes script names such as dev:web apart, and reads ./cmd/server, server.js, http.server and redis-server as "server".
func commandWords(step string) (words []string) {
	step, _, _ = strings.Cut(step, ">") // The name of a log says nothing.
	for word := range strings.FieldsFuncSeq(step, func(r rune) bool { return strings.ContainsRune(" \t:\"'()", r) }) {
		// A folder named watch, such as a package under test, is no command to watch.
		if base := path.Base(word); base != "watch" {
			word = base
		}
		if strings.HasPrefix(word, "server.") || strings.HasSuffix(word, ".server") || strings.HasSuffix(word, "-server") {
			word = "server"
		}
		words = append(words, strings.TrimPrefix(word, "docker-"))
	}
	return words
}

func hasPhrase(words []string, phrases string) bool {
	isMissing := func(word string) bool { return !slices.Contains(words, word) }
	return slices.ContainsFunc(strings.Split(phrases, ","), func(phrase string) bool {
		return !slices.ContainsFunc(strings.Fields(phrase), isMissing)
	})
}
