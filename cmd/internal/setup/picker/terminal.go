package picker

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/topicline/topicline/cmd/internal/text/printable"
)

// A key is a letter, or one of these.
type key string

const (
	up, down, left, right key = "up", "down", "left", "right"
	space, enter, escape  key = " ", "enter", "escape"
)

var keyNames = map[string]key{
	"\x1b[A": up, "\x1bOA": up, "k": up, "\x1b[B": down, "\x1bOB": down, "j": down, "\t": down,
	"\x1b[D": left, "\x1bOD": left, "h": left, "\x1b[C": right, "\x1bOC": right, "l": right,
	"\r": enter, "\n": enter, "\x1b": escape, "\x03": escape, "\x04": escape, "q": escape,
}

// splitKeys reads what a terminal sent in one piece, which is how it sends each escape sequence.
func splitKeys(input string) (keys []key) {
	for input != "" {
		n := 1
		if strings.HasPrefix(input, "\x1b[") || strings.HasPrefix(input, "\x1bO") {
			n = 3 + strings.IndexFunc(input[2:], func(r rune) bool { return r >= '@' })
		}
		keys, input = append(keys, cmp.Or(keyNames[input[:n]], key(strings.ToLower(input[:n])))), input[n:]
	}
	return keys
}

// Run shows the picker until the person saves or cancels, or ctx ends. The terminal must be both in and out.
func Run(ctx context.Context, in, out *os.File, start Choices, draw Drawer) (chosen Choices, saved bool, err error) {
	state, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return start, false, err
	}
	defer func() { _ = term.Restore(int(in.Fd()), state) }()
	fmt.Fprint(out, printable.EnterScreen)
	defer fmt.Fprint(out, printable.LeaveScreen)
	keys := make(chan key)
	go readKeys(in, keys)
	p := newPicker(start)
	for shown := ""; ; {
		columns, height, _ := term.GetSize(int(out.Fd()))
		height = cmp.Or(height, 24)
		rows := p.screen(draw, cmp.Or(columns, 80), height)
		if screen := strings.Join(rows[:min(len(rows), height)], "\x1b[K\r\n"); screen != shown {
			shown = screen
			fmt.Fprint(out, "\x1b[H", screen, "\x1b[J")
		}
		select {
		case <-ctx.Done():
			return start, false, nil
		case <-time.After(250 * time.Millisecond): // The terminal's size or the topics may have changed.
		case k := <-keys:
			if k == escape || k == enter && !p.asking {
				return p.Choices, k == enter, nil
			}
			p.press(k)
		}
	}
}

func readKeys(in io.Reader, keys chan<- key) {
	for buffer := make([]byte, 4096); ; {
		n, err := in.Read(buffer)
		for _, k := range splitKeys(string(buffer[:n])) {
			keys <- k
		}
		if err != nil {
			keys <- escape
			return
		}
	}
}
