package board

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/publish"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/limits"
)

// maxBodyBytes has room for the longest value with every byte escaped.
const maxBodyBytes = 32 << 10

func answer(w http.ResponseWriter, status int, v any) {
	text, _ := printable.JSON(v) // Each of these was read from JSON, or is text.
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintln(w, text)
}

func fail(w http.ResponseWriter, status int, cause string) {
	answer(w, status, map[string]string{"error": cause})
}

func (b *Board) store() store.Store { return store.Open(b.Publisher.Paths) }

func (b *Board) list(w http.ResponseWriter, _ *http.Request) {
	s := b.store()
	if !b.Publisher.Syncs {
		say.Warning(s.CatchUp())
	}
	topics, err := s.All(time.Now())
	if err != nil {
		fail(w, http.StatusInternalServerError, err.Error())
		return
	}
	records := make([]store.Record, len(topics))
	for i, t := range topics {
		records[i] = newRecord(t, time.Now())
	}
	answer(w, http.StatusOK, slices.DeleteFunc(records, func(r store.Record) bool { return r.Value == "" }))
}

// change is PUT and DELETE.
func (b *Board) change(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if errors.As(err, new(*http.MaxBytesError)) {
		fail(w, http.StatusRequestEntityTooLarge, "the body is larger than the limit of 32 KiB, and a value's limit is "+limits.ValueText)
		return
	}
	var request publish.Request
	if err == nil {
		request, err = b.request(r, body)
	}
	if err != nil {
		fail(w, http.StatusBadRequest, err.Error())
		return
	}
	result, err := b.Publisher.Publish(r.Context(), request)
	report(w, result, err, map[string]string{})
}

// report answers with the outcome of a publish, which it adds to said.
func report(w http.ResponseWriter, result publish.Result, err error, said map[string]string) {
	said["result"] = result.Text
	if result.Warning != nil {
		said["warning"] = result.Warning.Error()
	}
	switch {
	case errors.As(err, new(publish.InvalidError)):
		fail(w, http.StatusBadRequest, err.Error())
	case err != nil:
		fail(w, http.StatusInternalServerError, err.Error())
	case result.Nowhere:
		fail(w, http.StatusBadRequest, result.Text)
	case result.Queued:
		answer(w, http.StatusAccepted, said)
	default:
		answer(w, http.StatusOK, said)
	}
}

func (b *Board) request(r *http.Request, body []byte) (request publish.Request, err error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return request, fmt.Errorf("the query cannot be read: %w", err)
	}
	project := query.Get("project")
	query.Del("project")
	if request, err = parseRequest(r.Method, r.PathValue("name"), query, r.Header.Get("Content-Type"), body); err != nil {
		return request, err
	}
	request.Project = project
	switch named := strings.ToLower(request.Channel); {
	case project != "" && (b.Channel != "" || !filepath.IsAbs(project)):
		return request, errors.New("project must be a folder's whole path, and a hub has no projects")
	case b.Channel != "" && named != "" && named != b.Channel && named != config.Statusline:
		return request, errors.New("a hub has only the team's topics; leave channel out")
	}
	return b.from(r, request), nil
}

// from puts a request in its visitor's name. On a hub it goes to the team.
func (b *Board) from(r *http.Request, request publish.Request) publish.Request {
	request.Publisher = visitorOf(r).Name
	if b.Channel != "" {
		request.Channel, request.From = b.Channel, request.Publisher
	}
	return request
}

// parseRequest takes the tool's arguments from the path, the query and the body.
func parseRequest(method, name string, query url.Values, contentType string, body []byte) (publish.Request, error) {
	arguments := map[string]any{}
	kind, _, _ := mime.ParseMediaType(contentType)
	body = bytes.TrimPrefix(body, []byte(files.BOM))
	switch {
	case method == http.MethodDelete:
	// curl -d calls anything a form, so only text/plain makes a value of what looks like arguments.
	case kind == "application/json" || kind != "text/plain" && json.Valid(body) && gjson.GetBytes(body, "value").Exists():
		var given map[string]json.RawMessage
		if err := json.Unmarshal(body, &given); err != nil || given == nil {
			return publish.Request{}, errors.New(`the body is not a JSON object; send {"value":"CI passed"}, or the value alone as text/plain`)
		}
		for key, value := range given {
			arguments[key] = value
		}
	case len(body) > 0 || !query.Has("value"):
		arguments["value"] = strings.TrimRight(string(body), "\r\n")
	}
	for key, values := range query {
		if _, twice := arguments[key]; twice || len(values) > 1 || key == "value" && method == http.MethodDelete {
			return publish.Request{}, fmt.Errorf("%.40q is given twice, or where it has no place", key)
		}
		arguments[key] = values[0]
	}
	if arguments["topic"] == nil {
		arguments["topic"] = name
	}
	data, _ := json.Marshal(arguments) // It has only text, and what was read as JSON.
	request, err := publish.ParseArguments(data)
	if !utf8.ValidString(name) {
		err = errors.New("the topic in the path is not UTF-8 text")
	} else if err == nil && name != "" && strings.TrimSpace(request.Topic) != strings.TrimSpace(name) {
		err = errors.New("topic differs from the name in the path; leave it out")
	}
	return request, err
}
