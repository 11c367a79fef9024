package paint

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestStylesAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]struct {
		paint Paint
		wrong string
	}{
		"bold #2e3440 on 3": {paint: Paint{"#2e3440", "3", true}}, "on red": {paint: Paint{BG: "red"}},
		"red blue": {Paint{FG: "red"}, "blue"}, "red on": {Paint{FG: "red"}, "on"}, "256": {wrong: "256"},
	} {
		p, wrong := Parse(text)
		test.Equal(t, text, p, want.paint)
		test.Equal(t, "the wrong word in "+text, wrong, want.wrong)
	}
}

func TestContrastAndTheColoursOfXterm(t *testing.T) {
	test.Equal(t, "grey on white", fmt.Sprintf("%.2f", Contrast("#767676", "231")), "4.54")
	test.Equal(t, "black on white", math.Round(Contrast("#000000", "#ffffff")), 21)
	test.Equal(t, "colour 67", ParseColor("67").RGB(), 0x5f87af)
	test.Equal(t, "colour 244", ParseColor("244").RGB(), 0x808080)
}

// someColours are spread over all that 24 bits have.
func someColours() (all []string) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		all = append(all, fmt.Sprintf("#%06x", random.IntN(1<<24)))
	}
	for i := range 256 {
		all = append(all, fmt.Sprintf("#%06x", i*0x010101))
	}
	return all
}

func TestNoneOfThe256IsNearerThanTheNearest(t *testing.T) {
	for _, name := range someColours() {
		c := ParseColor(name)
		for i := firstInCube; i < 256; i++ {
			if c.distance(Color{Indexed, i}) < c.distance(c.Nearest()) {
				t.Fatalf("%s becomes %d, but %d is nearer", name, c.Nearest().Value, i)
			}
		}
	}
}

func TestRoundingAsChalkDoes(t *testing.T) {
	for name, want := range map[string]int{"#1e1e2e": 59, "#f38ba8": 217, "#808080": 244, "#000000": 16, "#ffffff": 231, "67": 67} {
		test.Equal(t, name, ParseColor(name).rounded().Value, want)
	}
}

func TestEveryColourMakesABlockThatIsReadableInEveryTerminal(t *testing.T) {
	for i := range 256 {
		if b := Of(strconv.Itoa(i)).Block(Neutral(nil)); b.BG != strconv.Itoa(i) || Contrast(b.FG, b.BG) < Readable {
			t.Errorf("%+v", b)
		}
	}
	for _, name := range someColours() {
		b := Of(name).Block(Paint{FG: "#cdd6f4", BG: "#313244"})
		fg, bg := ParseColor(b.FG), ParseColor(b.BG)
		worst := min(fg.contrast(bg), fg.Nearest().contrast(bg.Nearest()), fg.rounded().contrast(bg.rounded()))
		if worst < Readable || bg.Nearest() != ParseColor(name).Nearest() {
			t.Errorf("%s makes %+v, with the contrast %.1f", name, b, worst)
		}
	}
}
