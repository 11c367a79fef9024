package bucket

import (
	"cmp"
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/core"
)

var noon = time.Date(2026, 4, 17, 12, 0, 0, 0, time.UTC)

func TestEveryNameHasAKeyThatGivesItBack(t *testing.T) {
	validKey := regexp.MustCompile(`^[-/_=a-zA-Z0-9]+(\.[-/_=a-zA-Z0-9]+)*$`)
	for _, name := range []string{"ci", "a.b", ".", "..", "a..b", "a.", "*", ">", "a b", "=41", "100%", "日本", "a/b"} {
		if key := encodeKey(name); !validKey.MatchString(key) || decodeKey(key) != name {
			t.Errorf("%q has the key %q, which is %q", name, key, decodeKey(key))
		}
	}
	for _, key := range []string{"a=b", "=41", "x="} {
		if decodeKey(key) != key {
			t.Errorf("another client's key %q became %q", key, decodeKey(key))
		}
	}
}

func TestTimesTravelWhateverTheClocksSay(t *testing.T) {
	sent := Entry{Topic: core.Topic{
		Name: "ci", Value: "✓", Level: core.OK, Size: 9, TTL: core.Never, Expect: core.Duration(time.Minute),
		URL: "https://example.com/a?b&c", From: "box", Updated: noon, Until: noon.Add(10 * time.Minute),
	}, ID: "a.b"}
	header, body := encode(sent, sent.Updated.Add(3*time.Minute))
	for _, skew := range []time.Duration{0, time.Hour, -time.Hour} {
		want := sent
		want.At, want.Updated, want.Until = noon.Add(skew), noon.Add(skew), sent.Until.Add(skew)
		if got := decode("ci", header, body, noon.Add(3*time.Minute+skew)); got != want {
			t.Errorf("%v apart:\ngot  %+v\nwant %+v", skew, got, want)
		}
	}
}

func TestWhatOtherClientsWrite(t *testing.T) {
	for body, want := range map[string]core.Topic{
		"v2 is live\n":                {Value: "v2 is live"},
		`{"value":"not marked"}`:      {Value: `{"value":"not marked"}`},
		" \n":                         {},
		"caf\xe9":                     {Value: "caf"},
		strings.Repeat("é", 3000)[1:]: {Value: strings.Repeat("é", 2047)},
		`{"topicline":1,"value":7,"level":"loud","size":1e9,"ttl":"soon","url":"javascript:1","age":-50,"until":"x","from":"a\u001b[2Jb"}`: {
			Value: "7", Size: core.MaxSize, From: "ab",
		},
	} {
		want.Name, want.Updated = "deploy", noon
		if got := decode("deploy", nil, []byte(body), noon).Topic; got != want {
			t.Errorf("%.60q:\ngot  %.200v\nwant %.200v", body, got, want)
		}
	}
	if e := decode("a=1Bb", nil, []byte("x"), noon); e.Name != "" {
		t.Errorf("a name with a control character came through: %q", e.Name)
	}
	if e := decode("a", nats.Header{operationHeader: {"PURGE"}}, []byte("x"), noon); e.Value != "" {
		t.Errorf("a purge has the value %q", e.Value)
	}
}

// The file has a message of each version that a bucket may still hold.
func TestStoredMessages(t *testing.T) {
	body, err := os.ReadFile("testdata/message-v1.json")
	got := decode("ci", nil, body, noon)
	_, again := encode(got, noon)
	if err != nil || !reflect.DeepEqual(gjson.ParseBytes(again).Value(), gjson.ParseBytes(body).Value()) {
		t.Errorf("%v\ngot  %s\nwant %s", err, again, body)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("ci", `{"topicline":1,"value":"x","until":"2026-04-17T12:10:00Z","left":600,"age":1e300}`, "", "")
	f.Add("=E6.a", "", "DEL", "NaN")
	f.Fuzz(func(t *testing.T, key, body, operation, age string) {
		e := decode(key, nats.Header{operationHeader: {operation}, ageHeader: {age}}, []byte(body), noon)
		change := core.Change{
			Topic:  cmp.Or(e.Name, "x"),
			Value:  e.Value,
			Level:  e.Level,
			TTL:    &e.TTL,
			Expect: &e.Expect,
			Until:  e.Until,
			URL:    e.URL,
		}
		if _, err := json.Marshal(e.Topic); err != nil || change.Validate() != nil || e.Updated.After(noon) || decodeKey(encodeKey(key)) != key {
			t.Errorf("%+v: %v, %v", e, err, change.Validate())
		}
	})
}
