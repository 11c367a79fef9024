package hub

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/internal/files"
)

// A gate lets members in, and closes the connections of members who have been revoked.
type gate struct {
	dir    Dir
	server *server.Server
	// own is the hub itself, as a client.
	own Credential

	mutex  sync.Mutex
	stamp  string
	byHash map[string]Credential
	// isDamaged is set while the file of members cannot be read.
	isDamaged bool
	// clients has the hash that each NATS connection came in with.
	clients map[uint64]string
}

// reload reads the members if they have changed. A file that is damaged lets nobody in.
func (g *gate) reload() {
	stamp := files.Stamps(g.dir.path("members.json"))
	if stamp == g.stamp {
		return
	}
	members, err := g.dir.Members()
	say.Warning(err)
	g.isDamaged = err != nil
	g.stamp, g.byHash = stamp, map[string]Credential{}
	var hashes []byte
	for _, m := range members {
		g.byHash[m.Hash], hashes = m, append(hashes, m.Hash+"\n"...)
	}
	g.byHash[g.own.Hash] = g.own
	for id, hash := range g.clients {
		if _, found := g.byHash[hash]; !found {
			_ = g.server.DisconnectClientByID(id) // It may have left.
		}
	}
	say.Warning(files.ReplaceCached(g.dir.path("admitted"), hashes))
}

// errNoMembers leaves out the details, since it is shown to people who may be strangers.
var errNoMembers = errors.New("the hub cannot read its list of members; whoever runs it will find the reason in its log")

// Holder returns whose secret this is, or a Credential with no role. An error means that the hub cannot tell.
func (h *Hub) Holder(secret string) (Credential, error) {
	g := h.gate
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.reload()
	if g.isDamaged {
		return Credential{}, errNoMembers
	}
	return g.byHash[hash(secret)], nil
}

// Check implements server.Authentication.
func (g *gate) Check(c server.ClientAuthentication) bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.reload()
	m := g.byHash[hash(c.GetOpts().Password)]
	if m.Role != Machine || m.Name != c.GetOpts().Username || c.Kind() != server.CLIENT {
		return false
	}
	user := &server.User{Username: m.Name}
	if m != g.own {
		user.Permissions = permissions(m.Name)
	}
	c.RegisterUser(user)
	g.clients[c.GetID()] = m.Hash
	return true
}

// permissions let a member read and write topics, and not change or remove the bucket.
func permissions(name string) *server.Permissions {
	const stream = "KV_" + config.DefaultBucket
	return &server.Permissions{
		Publish: &server.SubjectPermission{Allow: []string{
			"$KV." + config.DefaultBucket + ".>", "$JS.FC.>", "$JS.API.INFO", "$JS.API.STREAM.INFO." + stream, "$JS.API.STREAM.MSG.GET." + stream,
			"$JS.API.CONSUMER.CREATE." + stream + ".>", "$JS.API.CONSUMER.INFO." + stream + ".*", "$JS.API.CONSUMER.DELETE." + stream + ".*",
		}},
		// The plain prefix is for other NATS clients.
		Subscribe: &server.SubjectPermission{Allow: []string{invitation.Inbox(name) + ".>", "_INBOX.>"}},
	}
}

// keep notices a revocation while nobody is coming in, and forgets the clients that have left.
func (g *gate) keep(ctx context.Context) {
	for looks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-looks:
		}
		g.mutex.Lock()
		g.reload()
		if len(g.clients) > 2*g.server.NumClients() {
			maps.DeleteFunc(g.clients, func(id uint64, _ string) bool { return g.server.GetClient(id) == nil })
		}
		g.mutex.Unlock()
	}
}
