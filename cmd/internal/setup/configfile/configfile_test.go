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
