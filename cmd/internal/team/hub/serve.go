package hub

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/internal/files"
)

// DefaultListen is on loopback, at the port of NATS.
const DefaultListen = "127.0.0.1:4222"

const maxConnections = 4096

// A Hub is running.
type Hub struct {
	// Address is where it listens.
	Address string
	// Own lets the hub in as a client of itself, for as long as it runs.
	Own invitation.Invitation

	dir     Dir
	address *net.TCPAddr
	gate    *gate
	stop    func()
}

// Start returns once members can connect.
func Start(ctx context.Context, d Dir, listen string) (h *Hub, err error) {
	address, err := net.ResolveTCPAddr("tcp", listen)
	if err != nil {
		return nil, fmt.Errorf("--listen: %w; write it like %s", err, DefaultListen)
	}
	// The server does not lock its store, and two in one folder would ruin it.
	unlock, err := files.Lock(d.path("serve"), time.Second)
	if errors.Is(err, files.ErrLocked) {
		return nil, fmt.Errorf("another hub is running in %s", d)
	} else if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	h = &Hub{dir: d, address: address, Own: invitation.Invitation{Name: "hub", Secret: rand.Text()[:invitation.SecretLength]}}
	h.gate = &gate{dir: d, own: Credential{Name: h.Own.Name, Role: Machine, Hash: hash(h.Own.Secret)}, clients: map[uint64]string{}}
	var chores sync.WaitGroup
	h.stop = func() {
		cancel()
		chores.Wait()
		h.shutDown()
		unlock()
	}
	if _, err = d.Members(); err == nil {
		err = h.start(ctx)
	}
	if err != nil {
		h.stop()
		return nil, err
	}
	chores.Go(func() { h.gate.keep(ctx) })
	chores.Go(func() { h.keepWritable(ctx) })
	return h, nil
}

// Stop closes every connection and the store.
func (h *Hub) Stop() { h.stop() }

func (h *Hub) start(ctx context.Context) error {
	// The port opens before its number is known and written down. Invite waits for this lock.
	unlock, err := files.Lock(h.dir.path("address"), files.WriterWait)
	if err != nil {
		return err
	}
	defer unlock()
	conn, err := h.listen(true)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.Prepare(ctx); err != nil {
		return fmt.Errorf("cannot make the bucket: %w", err)
	}
	host := h.address.IP.String()
	if h.listensEverywhere() {
		host, _ = os.Hostname()
	}
	return files.Replace(h.dir.path("address"), []byte(net.JoinHostPort(host, strconv.Itoa(h.address.Port))+"\n"))
}

func (h *Hub) listensEverywhere() bool { return h.address.IP == nil || h.address.IP.IsUnspecified() }

// maxStoreBytes takes the place of the server's own limit, which goes by the free space. With
// that, a bucket that could be made might not open again once it had used some of the space.
const maxStoreBytes = 1 << 30

// listen starts the server, and returns the hub's own connection to it.
func (h *Hub) listen(withStore bool) (*bucket.Conn, error) {
	certificate, err := h.dir.certificate()
	if err != nil {
		return nil, err
	}
	options := &server.Options{
		ServerName: "topicline-hub", Port: cmp.Or(h.address.Port, server.RANDOM_PORT), NoSigs: true,
		MaxConn: maxConnections, MaxPayload: 64 << 10, CustomClientAuthentication: h.gate, TLSTimeout: 5, AuthTimeout: 5,
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13},
		JetStream: withStore, StoreDir: string(h.dir), SyncAlways: true, JetStreamMaxStore: maxStoreBytes, JetStreamMaxMemory: maxStoreBytes,
	}
	if h.address.IP != nil {
		options.Host = h.address.IP.String()
	}
	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	log := &serverLog{fatal: make(chan error, 1)}
	s.SetLogger(log, false, false)
	h.gate.mutex.Lock()
	h.gate.server = s
	clear(h.gate.clients)
	h.gate.mutex.Unlock()
	s.Start()
	if len(log.fatal) > 0 {
		return nil, <-log.fatal
	}
	if !s.ReadyForConnections(time.Minute) {
		return nil, errors.New("the server did not start")
	}
	if h.Address == "" { // A restart keeps the port and the key.
		host := options.Host
		if h.listensEverywhere() {
			host = "127.0.0.1"
		}
		h.Address, h.address.Port = s.Addr().String(), s.Addr().(*net.TCPAddr).Port
		h.Own.Address, h.Own.Pin = net.JoinHostPort(host, strconv.Itoa(h.address.Port)), invitation.PinOf(certificate.Leaf)
	}
	return bucket.Connect(bucket.Login{URL: "tls://" + h.Own.Address, Invitation: h.Own}, config.DefaultBucket, time.Now)
}

func (h *Hub) shutDown() {
	if h.gate.server != nil {
		h.gate.server.Shutdown()
		h.gate.server.WaitForShutdown()
	}
}

// serverLog passes on the server's errors. Those about one client are left out: a port scan would fill the log with them.
type serverLog struct{ fatal chan error }

func (l *serverLog) Fatalf(format string, v ...any) {
	select {
	case l.fatal <- fmt.Errorf(format, v...):
	default:
	}
}

func (*serverLog) Errorf(format string, v ...any) {
	if text := fmt.Sprintf(format, v...); !strings.Contains(text, " - cid:") {
		say.Warning(errors.New(text))
	}
}
func (*serverLog) Warnf(string, ...any)   {}
func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}
