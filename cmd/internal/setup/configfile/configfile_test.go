package configfile

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/topicline/topicline/cmd/internal/paths/testhome"
	"github.com/topicline/topicline/internal/test"
)

func TestAConfigIsChangedWholeOrNotAtAll(t *testing.T) {
	for before, want := range map[string]string{
		"# mine\n[formatter]\nmodule = 'x'\n": "# mine\n[formatter]\nurl = \"u\"\n<nil>",
		"broken =":                            "broken =" + "%s:1:",
		"formatter = {}":                      "formatter = {}%s: formatter is written in a form",
	} {
		p := testhome.New(t, before)
		err := Set(p, "formatter", Key{Name: "module"}, Key{"url", "u"})
		test.Has(t, fmt.Sprint(string(test.Must(os.ReadFile(p.UserConfig))), err), strings.Replace(want, "%s", p.UserConfig, 1))
	}
}

func TestAConfigThatEndsUpEmptyIsRemovedUnlessItWasNamed(t *testing.T) {
	for _, isNamed := range []bool{false, true} {
		p := testhome.New(t, "theme = 'nord'\n")
		if isNamed {
			p.Override = p.UserConfig
		}
		test.Check(Set(p, "", Key{Name: "theme"}))
		_, err := os.Stat(p.UserConfig)
		test.Equal(t, "whether the file stays", err == nil, isNamed)
	}
}
