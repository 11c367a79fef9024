// Package testserver runs a real NATS server on loopback, for the length of a test.
package testserver

import (
	"fmt"
	"net"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/topicline/topicline/internal/test"
)

// A Node is one server.
type Node struct {
	*server.Server
	// Options are those of its next start.
	Options server.Options
}

// New starts a server with JetStream.
func New(t testing.TB, options server.Options) *Node {
	options.Host, options.Port, options.NoSigs, options.JetStream, options.StoreDir = "127.0.0.1", server.RANDOM_PORT, true, true, t.TempDir()
	n := &Node{Options: options}
	n.Restart()
	t.Cleanup(n.Stop)
	return n
}

// Restart starts a server that has been stopped, at the same port.
func (n *Node) Restart() {
	n.Server = test.Must(server.NewServer(n.Options.Clone()))
	n.Start()
	if !n.ReadyForConnections(test.Patience) {
		panic("the server did not start")
	}
	n.Options.Port = n.Addr().(*net.TCPAddr).Port
}

// Stop returns once the server has ended.
func (n *Node) Stop() {
	n.Shutdown()
	n.WaitForShutdown()
}

// Client is another program that uses the server.
func (n *Node) Client(t testing.TB) jetstream.JetStream {
	conn := test.Must(nats.Connect(n.ClientURL()))
	t.Cleanup(conn.Close)
	return test.Must(jetstream.New(conn))
}

// Channel is the config of a shared channel named team, for a machine with a name.
func (n *Node) Channel(machine string) string {
	return fmt.Sprintf("\n[channels.team]\ntype = 'nats'\nname = %q\nurl = %q\n", machine, n.ClientURL())
}
