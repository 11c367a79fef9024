// Package mcpclient is just enough of an MCP client to check and to time our
// own server, without linking an SDK into the status line's program.
package mcpclient

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"

	"github.com/tidwall/gjson"
)

// A Client talks to one server process.
type Client struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Scanner
	id  int
}

// Start starts a server and shakes hands. The command's context is the only timeout.
func Start(cmd *exec.Cmd) (*Client, error) {
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &Client{cmd: cmd, in: in, out: bufio.NewScanner(out)}
	_, err := c.Call("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"topicline","version":"1"}}`)
	if err == nil {
		_, err = fmt.Fprintln(in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// Call sends a request with params, which are JSON, and returns its result.
func (c *Client) Call(method, params string) (gjson.Result, error) {
	c.id++
	// If the server has gone, the missing answer says so better than a write error.
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params)
	if !c.out.Scan() {
		return gjson.Result{}, fmt.Errorf("it did not answer %s", method)
	}
	result := gjson.Get(c.out.Text(), "result")
	if !result.IsObject() || result.Get("isError").Bool() {
		return result, fmt.Errorf("it answered %s with %.200s", method, c.out.Text())
	}
	return result, nil
}

// Close ends the server's input and waits for it to exit.
func (c *Client) Close() error {
	c.in.Close()
	return c.cmd.Wait()
}
