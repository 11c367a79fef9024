package share

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/team/testserver"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/internal/test"
)

// slowNode is for the tests of faults, which wait for real timeouts.
func slowNode(t *testing.T, options server.Options) *testserver.Node {
	if testing.Short() {
		t.Skip("this takes seconds")
	}
	return testserver.New(t, options)
}

// startCluster returns three nodes and the URL that names them all.
func startCluster(t *testing.T) (nodes []*testserver.Node, address string) {
	var listeners []net.Listener
	var routes []*url.URL
	for range 3 {
		l := test.Must(net.Listen("tcp", "127.0.0.1:0"))
		listeners, routes = append(listeners, l), append(routes, &url.URL{Scheme: "nats", Host: l.Addr().String()})
	}
	for i, l := range listeners {
		l.Close()
		n := slowNode(t, server.Options{
			ServerName: fmt.Sprint("node", i), Routes: routes,
			Cluster: server.ClusterOpts{Name: "test", Host: "127.0.0.1", Port: l.Addr().(*net.TCPAddr).Port},
		})
		nodes, address = append(nodes, n), address+","+n.ClientURL()
	}
	return nodes, address[1:]
}

// A wire carries connections to a node. While it is silent it loses what it gets, and closes nothing.
type wire struct {
	url    string
	silent atomic.Bool
	// losesAck makes it fall silent as the next write of a topic goes through, so that only the answer is lost.
	losesAck atomic.Bool
}

func newWire(t *testing.T, to *testserver.Node) *wire {
	l, target := test.Must(net.Listen("tcp", "127.0.0.1:0")), to.Addr().String()
	t.Cleanup(func() { l.Close() })
	w := &wire{url: "nats://" + l.Addr().String()}
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			far, err := net.Dial("tcp", target)
			if err != nil {
				near.Close()
				continue
			}
			var broken atomic.Bool
			go w.carry(near, far, &broken)
			go w.carry(far, near, &broken)
		}
	}()
	return w
}

func (w *wire) carry(from, to net.Conn, broken *atomic.Bool) {
	defer to.Close()
	for buffer := make([]byte, 64<<10); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		broken.CompareAndSwap(false, w.silent.Load())
		if !broken.Load() {
			if bytes.Contains(buffer[:n], []byte("HPUB $KV.")) && w.losesAck.CompareAndSwap(true, false) {
				broken.Store(true)
			}
			_, _ = to.Write(buffer[:n])
		}
	}
}

// A machine is a member with a home of its own.
type machine struct {
	Client
	t     *testing.T
	store store.Store
}

func newMachine(t *testing.T, name, url, settings string) *machine {
	home := t.TempDir()
	p := paths.Paths{UserConfig: filepath.Join(home, "config.toml"), State: home}
	test.Check(
		os.WriteFile(p.UserConfig, fmt.Appendf(nil, "[channels.team]\ntype = 'nats'\nname = %q\nurl = %q\n%s", name, url, settings), 0o600),
	)
	s := store.Open(p)
	test.Check(s.Config.Err)
	return &machine{In(p, s.Config, "team"), t, s}
}

// syncing follows the channel until the test ends.
func (m *machine) syncing() *machine {
	var running sync.WaitGroup
	running.Go(func() { m.follow(m.t.Context(), func(string) {}) })
	m.t.Cleanup(running.Wait)
	return m
}

func (m *machine) publish(topic, value string) error {
	item := test.Must(m.Queue(core.Change{Topic: topic, Value: value}, ""))
	_, _, err := m.Show(item, "test")
	return errors.Join(err, m.Deliver(m.t.Context(), item))
}

// sees lists the values by name.
func (m *machine) sees() string {
	var all []string
	for _, t := range test.Must(m.store.All(m.now())) {
		all = append(all, t.Name+"="+t.Value)
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func (m *machine) state() string {
	return fmt.Sprintf("out of date: %v, waiting: %d", m.mirror.OutOfDate(time.Now()), len(test.Must(m.Waiting())))
}

const settled = "out of date: false, waiting: 0"
