package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/internal/files"
)

// keepWritable restarts the server after a write has failed, as on a full disk, because it
// would take no other write. Until the folder can be written again, members are told why.
func (h *Hub) keepWritable(ctx context.Context) {
	var trouble error
	var complaint say.Once
	for looks := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-looks:
		}
		isRefusing := trouble != nil
		if trouble = cmp.Or(trouble, storeTrouble(h.gate.server)); trouble == nil {
			continue
		}
		diskErr := files.CheckWritable(string(h.dir))
		if diskErr == nil {
			h.shutDown()
			if trouble, isRefusing = h.start(ctx), false; trouble == nil {
				say.Note("the hub takes writes again")
				continue
			}
		}
		if !isRefusing {
			h.shutDown()
			complaint.Warning(errors.Join(fmt.Errorf("the hub refuses writes until its folder is writable: %w", trouble), h.refuse()))
		}
	}
}

func storeTrouble(s *server.Server) error {
	if !s.JetStreamEnabled() {
		return errors.New("its store has shut down")
	}
	return lastingFailure(func() string { return s.Healthz(nil).Error })
}

// lastingFailure returns what the check finds twice in a row. A failed write lasts, but the
// server's check also fails in passing, as when a busy machine holds it up for a millisecond.
func lastingFailure(check func() (failure string)) error {
	if check() == "" {
		return nil
	}
	time.Sleep(100 * time.Millisecond)
	if failure := check(); failure != "" {
		return errors.New(failure)
	}
	return nil
}

// refuse runs the server without its store, and answers every request with the reason.
func (h *Hub) refuse() error {
	conn, err := h.listen(false)
	if err != nil {
		return err
	}
	// The connection ends with the server.
	return conn.RefuseAll("the hub refuses writes, most likely because its disk is full; it recovers once there is room")
}
