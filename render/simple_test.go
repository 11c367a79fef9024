package render

import "testing"

func TestSimpleTextIsCleanedAndMeasuredAsAnyOther(t *testing.T) {
	simple := 0
	for c := range rune(0x10000) {
		text := string([]rune{c, c, 'a', c})
		if !isSimple(text) {
			continue
		}
		simple++
		for _, ruler := range []Ruler{{}, {AmbiguousWide: true}} {
			width := 0
			for _, cells := range ruler.clusters(text) {
				width += cells
			}
			if ruler.Width(text) != width || dropUnseen(dropControls(text)) != text {
				t.Fatalf("%U is not simple", c)
			}
		}
	}
	if simple < 20_000 || !isSimple("ODM→██░░ ✓ 测试 é…") {
		t.Errorf("only %d characters take the short way", simple)
	}
}
