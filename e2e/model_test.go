//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A turn is what the scripted model does next: it calls a tool, fails, says something, or thinks until the host hangs up.
type turn struct {
	tool, arguments, failure, text string
	thinks                         bool
}

// A model speaks the protocols of OpenAI, Google and Anthropic on loopback.
type model struct {
	url   string
	turns chan turn
}

func (b box) model() *model {
	m := &model{turns: make(chan turn, 10)}
	server := httptest.NewServer(m)
	b.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) will(turns ...turn) {
	for _, t := range turns {
		m.turns <- t
	}
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := gjson.ParseBytes(must(io.ReadAll(r.Body)))

	tools, t := request.Get("tools").Raw, turn{text: "done"}
	// Side requests, such as the one for a title, come without our tool.
	if strings.Contains(tools, "publish_status") {
		select {
		case t = <-m.turns:
		default:
		}
	}
	if name := regexp.MustCompile(`"name": ?"([\w.-]*` + t.tool + `)"`).FindStringSubmatch(tools); t.tool != "" && name != nil {
		t.tool = name[1]
	}
	var events []string
	switch path := r.URL.Path; {
	case t.thinks:
		<-r.Context().Done()
		return
	case t.failure != "":
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"type":"error","error":{"code":400,"type":"invalid_request_error","message":%q}}`, t.failure)
		return
	case strings.HasSuffix(path, "/chat/completions"):
		events = t.forChat()
	case strings.HasSuffix(path, "/responses"):
		events = t.forResponses(request)
	case strings.HasSuffix(path, ":streamGenerateContent"):
		events = t.forGemini()
	case strings.HasSuffix(path, "/messages"):
		events = t.forClaude()
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if kind := gjson.Get(event, "type").Str; kind != "" {
			fmt.Fprintf(w, "event: %s\n", kind)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

func newID() string { return fmt.Sprint("id_", time.Now().UnixNano()) }

func (t turn) forChat() []string {
	delta, reason := fmt.Sprintf(`"content":%q`, t.text), "stop"
	if t.tool != "" {
		const call = `"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":%q}}]`
		delta, reason = fmt.Sprintf(call, newID(), t.tool, t.arguments), "tool_calls"
	}
	const chunk = `{"id":"1","object":"chat.completion.chunk","created":1,"model":"scripted","choices":[{"index":0,%s}]%s}`
	return []string{
		fmt.Sprintf(chunk, `"delta":{"role":"assistant",`+delta+`}`, ""),
		fmt.Sprintf(chunk, `"delta":{},"finish_reason":"`+reason+`"`, `,"usage":{"prompt_tokens":9,"completion_tokens":1,"total_tokens":10}`),
		"[DONE]",
	}
}

func (t turn) forResponses(request gjson.Result) []string {
	item := fmt.Sprintf(`"type":"message","role":"assistant","content":[{"type":"output_text","text":%q}]`, t.text)
	if t.tool != "" {
		item = fmt.Sprintf(`"type":"function_call","call_id":%q,"name":%q,"arguments":%q`, newID(), t.tool, t.arguments)
		if space := request.Get(`tools.#(tools.#(name=="` + t.tool + `")).name`); space.Exists() {
			item += `,"namespace":` + space.Raw
		}
	}
	return []string{
		`{"type":"response.created","response":{"id":"1"}}`,
		fmt.Sprintf(`{"type":"response.output_item.done","item":{"id":%q,%s}}`, newID(), item),
		`{"type":"response.completed","response":{"id":"1"}}`,
	}
}

func (t turn) forGemini() []string {
	part := fmt.Sprintf(`{"text":%q}`, t.text)
	if t.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":{"wait_for_previous":true,%s}}`, t.tool, t.arguments[1:])
	}
	return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
}

func (t turn) forClaude() []string {
	block, delta, reason := `"type":"text","text":""`, fmt.Sprintf(`"type":"text_delta","text":%q`, t.text), "end_turn"
	if t.tool != "" {
		block = fmt.Sprintf(`"type":"tool_use","id":%q,"name":%q,"input":{}`, newID(), t.tool)
		delta, reason = fmt.Sprintf(`"type":"input_json_delta","partial_json":%q`, t.arguments), "tool_use"
	}
	const usage = `"usage":{"input_tokens":10,"output_tokens":1}`
	return []string{
		`{"type":"message_start","message":{"id":"` + newID() + `","type":"message","role":"assistant","content":[],"model":"m",` + usage + `}}`,
		`{"type":"content_block_start","index":0,"content_block":{` + block + `}}`,
		`{"type":"content_block_delta","index":0,"delta":{` + delta + `}}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + reason + `"},` + usage + `}`,
		`{"type":"message_stop"}`,
	}
}
