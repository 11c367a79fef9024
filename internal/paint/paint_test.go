package paint

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestStylesAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"bold #2e3440 on 3": "{#2e3440 3 true} ", "on red": "{ red false} ", "red blue": "{red  false} blue", "red on": "{red  false} on",
		"256": "{  false} 256",
	} {
		p, wrong := Parse(text)
		test.Prints(t, want, p, wrong)
	}
}

func TestEveryColourMakesAReadableBlock(t *testing.T) {
	for i := range 256 {
		if b := Of(strconv.Itoa(i)).Block(Neutral(nil)); b.BG != strconv.Itoa(i) || Contrast(b.FG, b.BG) < Readable {
			t.Errorf("%+v", b)
		}
	}
	test.Prints(
		t,
		"4.54 5f87af 808080",
		fmt.Sprintf("%.2f %x %x", Contrast("#767676", "231"), ParseColor("67").RGB(), ParseColor("244").RGB()),
	)
}
