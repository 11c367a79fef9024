package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/files"
)

const maxMessageBytes = files.MiB

// A transport answers one JSON-RPC message to a line, in the order sent.
//
// mcp-go's own stdio server reads lines of any length, lets two publishes
// overtake each other, and cancels what is queued when the input ends.
type transport struct {
	server  *server.MCPServer
	out     io.Writer
	writing sync.Mutex
	// aside counts the calls that are answered out of turn.
	aside sync.WaitGroup
}

type message struct {
	// data is only the beginning if tooLong is set.
	data    []byte
	tooLong bool
	err     error
}

func (t *transport) serve(ctx context.Context, in io.Reader) error {
	defer t.aside.Wait()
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
		if messages <- m; err != nil {
			return
		}
	}
}

func (t *transport) handle(ctx context.Context, m message) {
	switch {
	case m.tooLong:
		// With the request's id, if it came early, the client need not wait for a timeout.
		id := mcp.NewRequestId(gjson.GetBytes(m.data, "id").Value())
		t.send(mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, "the message is larger than the limit of 1 MiB", nil))
	case gjson.GetBytes(m.data, "params.name").Str == fleetToolName:
		// It waits for other programs, and no publish should wait for it.
		t.aside.Go(func() { t.send(t.server.HandleMessage(ctx, m.data)) })
	case len(m.data) > 0:
		t.send(t.server.HandleMessage(ctx, m.data))
	}
}

func (t *transport) send(response mcp.JSONRPCMessage) {
	if response != nil {
		t.writing.Lock()
		defer t.writing.Unlock()
		// If the client has gone, its end of stdin has too, and that ends the server.
		_ = json.NewEncoder(t.out).Encode(response)
	}
}
