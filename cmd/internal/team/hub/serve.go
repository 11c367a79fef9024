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
	dir     Dir
	gate    *gate
	// Own lets the hub in as a client of itself, for as long as it runs.
	Own  invitation.Invitation
	stop func()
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
	h = &Hub{dir: d, Own: invitation.Invitation{Name: "hub", Secret: rand.Text()[:invitation.SecretLength]}}
	h.gate = &gate{dir: d, own: Credential{Name: h.Own.Name, Role: Machine, Hash: hash(h.Own.Secret)}, clients: map[uint64]string{}}
	h.stop = func() {
		cancel()
		if h.gate.server != nil {
			h.gate.server.Shutdown()
			h.gate.server.WaitForShutdown()
		}
		unlock()
	}
	if err := h.start(ctx, address); err != nil {
		h.stop()
		return nil, err
	}
	go h.gate.keep(ctx)
	return h, nil
}

// Stop closes every connection and the store.
func (h *Hub) Stop() { h.stop() }

func (h *Hub) start(ctx context.Context, address *net.TCPAddr) error {
	_, membersErr := h.dir.Members()
	certificate, err := h.dir.certificate()
	if err = cmp.Or(membersErr, err); err != nil {
		return err
	}
	options := &server.Options{
		ServerName: "topicline-hub", Port: cmp.Or(address.Port, server.RANDOM_PORT), NoSigs: true, MaxConn: maxConnections, MaxPayload: 64 << 10,
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13}, TLSTimeout: 5, AuthTimeout: 5,
		CustomClientAuthentication: h.gate, JetStream: true, StoreDir: string(h.dir), SyncAlways: true,
	}
	if address.IP != nil {
		options.Host = address.IP.String()
	}
	s, err := server.NewServer(options)
	if err != nil {
		return err
	}
	log := &serverLog{fatal: make(chan error, 1)}
	s.SetLogger(log, false, false)
	h.gate.server = s
	s.Start()
	if len(log.fatal) > 0 {
		return <-log.fatal
	}
	if !s.ReadyForConnections(time.Minute) {
		return errors.New("the server did not start")
	}
	port, advertised, local := strconv.Itoa(s.Addr().(*net.TCPAddr).Port), options.Host, options.Host
	if address.IP == nil || address.IP.IsUnspecified() {
		advertised, _ = os.Hostname()
		local = "127.0.0.1"
	}
	h.Address = s.Addr().String()
	h.Own.Address, h.Own.Pin = net.JoinHostPort(local, port), invitation.PinOf(certificate.Leaf)
	conn, err := bucket.Connect(bucket.Login{URL: "tls://" + h.Own.Address, Invitation: h.Own}, config.DefaultBucket, time.Now)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.Create(ctx); err != nil {
		return fmt.Errorf("cannot make the bucket: %w", err)
	}
	return files.Replace(h.dir.path("address"), []byte(net.JoinHostPort(advertised, port)+"\n"))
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
