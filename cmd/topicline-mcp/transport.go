package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/internal/files"
)

const (
	maxMessageBytes = files.MiB
	// Reading pauses while this many requests, or this many bytes of them, are unanswered.
	maxUnanswered      = 1024
	maxUnansweredBytes = 32 * files.MiB
)

// A transport answers one JSON-RPC message to a line.
//
// Requests take their turns in the order sent, and one that has to wait for
// something slow ends its turn early. mcp-go's own stdio server reads lines of
// any length, lets two publishes overtake each other, and cancels what is queued when the input ends.
type transport struct {
	server  *server.MCPServer
	out     io.Writer
	writing sync.Mutex
	// lastTurn is closed when the latest request's turn has ended.
	lastTurn   chan struct{}
	room       chan struct{}
	unanswered sync.WaitGroup
	// cancels has a function for each unanswered request, by the JSON of its id.
	cancels sync.Map
	client  atomic.Pointer[string]
}

type turnKey struct{}

// endTurn lets the next request start before the one in ctx is answered.
func endTurn(ctx context.Context) { ctx.Value(turnKey{}).(func())() }

// clientName is what the client calls itself, if it has said.
func (t *transport) clientName() string {
	if name := t.client.Load(); name != nil {
		return *name
	}
	return ""
}

type message struct {
	// data is only the beginning if tooLong is set.
	data    []byte
	tooLong bool
	err     error
}

func (t *transport) serve(ctx context.Context, in io.Reader) error {
	t.lastTurn, t.room = make(chan struct{}), make(chan struct{}, maxUnanswered)
	close(t.lastTurn)
	defer t.unanswered.Wait()
	messages := make(chan message)
	go readMessages(in, messages)
	for {
		select {
		case <-ctx.Done():
			return nil
		case m := <-messages:
			t.handle(ctx, m)
			if errors.Is(m.err, io.EOF) {
				return nil
			}
			if m.err != nil {
				return m.err
			}
		}
	}
}

func readMessages(in io.Reader, messages chan<- message) {
	lines := bufio.NewReaderSize(in, maxMessageBytes+len("\n"))
	for {
		line, err := lines.ReadSlice('\n')
		m := message{data: bytes.Clone(bytes.TrimSpace(bytes.TrimPrefix(line, []byte(files.BOM))))}
		for errors.Is(err, bufio.ErrBufferFull) {
			m.tooLong = true
			_, err = lines.ReadSlice('\n')
		}
		m.err = err
		messages <- m
		if err != nil {
			return
		}
	}
}

func (t *transport) handle(ctx context.Context, m message) {
	var batch []json.RawMessage
	switch {
	case m.tooLong:
		// With the request's id, if it came early, the client need not wait for a timeout.
		id := mcp.NewRequestId(gjson.GetBytes(m.data, "id").Value())
		t.send(mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, "the message is larger than the limit of 1 MiB", nil))
	case len(m.data) == 0:
	case m.data[0] == '[' && json.Unmarshal(m.data, &batch) == nil && len(batch) > 0:
		t.handleBatch(ctx, batch)
	default:
		t.start(ctx, m.data, t.send)
	}
}

// handleBatch serves revision 2025-03-26, the only one that has batches.
func (t *transport) handleBatch(ctx context.Context, batch []json.RawMessage) {
	responses := make([]mcp.JSONRPCMessage, len(batch))
	var answered sync.WaitGroup
	answered.Add(len(batch))
	for i, data := range batch {
		t.start(ctx, data, func(response mcp.JSONRPCMessage) {
			responses[i] = response
			answered.Done()
		})
	}
	t.unanswered.Go(func() {
		answered.Wait()
		responses = slices.DeleteFunc(responses, func(r mcp.JSONRPCMessage) bool { return r == nil })
		if len(responses) > 0 {
			t.send(responses)
		}
	})
}

// start calls answer once, with nil for a notification or a request that was cancelled.
func (t *transport) start(ctx context.Context, data []byte, answer func(mcp.JSONRPCMessage)) {
	request := gjson.ParseBytes(data)
	if name := cmp.Or(request.Get("params.clientInfo.name").Str, request.Get(`params._meta.*clientInfo.name`).Str); name != "" {
		t.client.Store(new(printable.Short(name, 40)))
	}
	switch request.Get("method").Str {
	case "notifications/cancelled":
		if cancel, found := t.cancels.Load(request.Get("params.requestId").Raw); found {
			cancel.(context.CancelFunc)()
		}
		answer(nil)
		return
	case "tools/call", "resources/read":
	default: // Nothing else depends on an earlier publish, so a ping never waits for one.
		answer(t.server.HandleMessage(ctx, data))
		return
	}
	shares := 1 + len(data)/(maxUnansweredBytes/maxUnanswered)
	for range shares {
		t.room <- struct{}{}
	}
	previous, turn := t.lastTurn, make(chan struct{})
	end := sync.OnceFunc(func() { close(turn) })
	// A signal ends the reading, but what was read is still carried out.
	callCtx, cancel := context.WithCancel(context.WithValue(context.WithoutCancel(ctx), turnKey{}, end))
	t.lastTurn = turn
	t.cancels.Store(request.Get("id").Raw, cancel)
	t.unanswered.Go(func() {
		<-previous
		var response mcp.JSONRPCMessage
		if callCtx.Err() == nil {
			response = t.server.HandleMessage(callCtx, data)
		}
		t.cancels.Delete(request.Get("id").Raw)
		if callCtx.Err() != nil {
			response = nil
		}
		answer(response)
		end()
		cancel()
		for range shares {
			<-t.room
		}
	})
}

func (t *transport) send(response mcp.JSONRPCMessage) {
	if response != nil {
		t.writing.Lock()
		defer t.writing.Unlock()
		// If the client has gone, its end of stdin has too, and that ends the server.
		_ = json.NewEncoder(t.out).Encode(response)
	}
}
