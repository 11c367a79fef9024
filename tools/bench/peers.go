//go:build unix

package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
)

// peerCases are the other status lines on PATH. Those that can show the same
// values get them as fixed text, which is their cheapest way.
func peerCases(dir string, r repositories) (cases []*benchCase) {
	if os.Getenv(offlineVariable) == "" {
		log.Print("Skipping the peers: `unshare --map-root-user --net` cannot cut the network here.")
		return nil
	}
	add := func(name, want string, every int, program string, args ...string) *benchCase {
		path, err := exec.LookPath(program)
		c := newCase(dir, name, want, append([]string{path}, args...)...)
		c.every = every
		if err == nil {
			cases = append(cases, c)
		} else {
			log.Printf("Skipping %s: %s is not on PATH.", name, program)
		}
		return c
	}
	var segments, widgets []string
	for i, value := range values {
		segments = append(segments, fmt.Sprintf(`{"type":"text","style":"plain","template":"%s | "}`, value))
		widgets = append(widgets, fmt.Sprintf(`{"id":"%d","type":"custom-text","customText":"%s | "}`, i, value))
	}
	// Its rate limits come from the network, so they are left out, in its favour.
	const segment = "[[segments]]\nid = '%s'\nenabled = true\nicon = {plain = '', nerd_font = ''}\ncolors = {}\nstyles = {text_bold = " +
		"false}\noptions = {}\n"
	same := fmt.Sprintf(
		"theme = 'default'\n[style]\nmode = 'plain'\nseparator = ' | '\n"+strings.Repeat(segment, 5),
		"directory",
		"git",
		"model",
		"context_window",
		"cost",
	)
	add("CCometixLine, the same line", "", 1, "ccline").in(r.small).write(".claude/ccline/config.toml", same)
	add("CCometixLine, 100,000 files", "", 30, "ccline").in(r.large).write(".claude/ccline/config.toml", same)
	add("oh-my-posh", values[3], 1, "oh-my-posh", "claude", "--config", "../posh.json").
		write("posh.json", `{"version":3,"blocks":[{"type":"prompt","alignment":"left","segments":[`+strings.Join(segments, ",")+`]}]}`)
	add("ccstatusline", values[3], 30, "ccstatusline").
		write(".config/ccstatusline/settings.json", `{"version":3,"lines":[[`+strings.Join(widgets, ",")+`]]}`)
	return cases
}
