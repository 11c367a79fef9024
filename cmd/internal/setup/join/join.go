// Package join makes this machine a member of a hub, reversibly.
package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/BurntSushi/toml"

	"github.com/topicline/topicline/cmd/internal/background"
	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/paths"
	"github.com/topicline/topicline/cmd/internal/setup/configfile"
	"github.com/topicline/topicline/cmd/internal/setup/tomledit"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/invitation"
	"github.com/topicline/topicline/cmd/internal/team/outbox"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/text/say"
	"github.com/topicline/topicline/cmd/internal/topic/store"
	"github.com/topicline/topicline/internal/files"
)

func invitationFile(p paths.Paths, channel string) string {
	return filepath.Join(p.Shared(channel), "invitation")
}

// joinedAs returns the invitation that Join stored for a channel, if the config still uses it.
func joinedAs(s store.Store, channel string) (invitation.Invitation, bool) {
	creds, file := s.Config.Channels[channel].Creds, invitationFile(s.Paths, channel)
	text, _ := files.ReadStored(file, files.MiB)
	i, _ := invitation.Parse(string(text)) // One that is lost can still be left, or replaced.
	return i, creds == file || files.SameFile(creds, file)
}

// Join checks an invitation with its hub, stores it and adds the channel to the
// config. A new invitation from the same hub takes the place of the old.
func Join(ctx context.Context, p paths.Paths, channel string, i invitation.Invitation) error {
	s := store.Open(p)
	if _, missing := os.Stat(p.Config()); s.Config.Err != nil && !errors.Is(missing, fs.ErrNotExist) {
		return fmt.Errorf("mend the config first: %w", s.Config.Err)
	}
	old, joined := joinedAs(s, channel)
	if _, taken := s.Config.Channels[channel]; channel == config.Statusline || taken && (!joined || cmp.Or(old.Pin, i.Pin) != i.Pin) {
		return fmt.Errorf("there already is a channel %s; run topicline leave first, or name another with --channel", channel)
	}
	login := bucket.Login{URL: "tls://" + i.Address, Invitation: i}
	conn, err := bucket.Connect(login, config.DefaultBucket, time.Now)
	if err != nil {
		return fmt.Errorf("the hub at %s: %w", i.Address, err)
	}
	conn.Close()
	err = configfile.Edit(p, func(text string) (string, error) {
		if !joined {
			text = tomledit.Append(text, "["+toml.Key{"channels", channel}.String()+"]\n"+tomledit.Line("type", config.NATS)+
				tomledit.Line("creds", invitationFile(p, channel)))
		}
		text, err := tomledit.Set(text, login.URL, "channels", channel, "url")
		if old.Name != i.Name && err == nil {
			text, err = tomledit.Set(text, i.Name, "channels", channel, "name")
		}
		if err := cmp.Or(err, checkEdit(p, text)); err != nil {
			return "", err
		}
		return text, files.Replace(invitationFile(p, channel), []byte(i.String()+"\n"))
	})
	if err != nil {
		return err
	}
	_, err = share.In(p, config.Load(p), channel).Once(ctx)
	say.Warning(err)
	return nil
}

// Leave undoes Join. It first tries to send the outbox, and returns what it could not.
func Leave(ctx context.Context, p paths.Paths, channel string) (unsent []outbox.Item, err error) {
	s := store.Open(p)
	if _, joined := joinedAs(s, channel); !joined {
		if s.Config.Channels[channel].Type != "" {
			return nil, fmt.Errorf("topicline join did not add the channel %s; remove it with topicline config edit", channel)
		}
		return nil, cmp.Or(s.Config.Err, fmt.Errorf("this machine has joined no hub as the channel %s", channel))
	}
	m := share.In(p, s.Config, channel)
	unsent, _ = m.Waiting()
	if len(unsent) > 0 {
		_, _ = m.Once(ctx) // What is left says how it went.
		unsent, _ = m.Waiting()
	}
	err = configfile.Edit(p, func(text string) (string, error) {
		edited := tomledit.Remove(text, "channels", channel)
		if edited == text {
			return "", fmt.Errorf("%s has no line [channels.%s]; remove the channel with topicline config edit", p.Config(), channel)
		}
		return edited, checkEdit(p, edited)
	})
	if err != nil {
		return nil, err
	}
	// A running sync notices within a second, and would write the folder again until then.
	for start := time.Now(); background.Sync(p).Slot().Running() && time.Since(start) < 1500*time.Millisecond; {
		time.Sleep(20 * time.Millisecond)
	}
	return unsent, os.RemoveAll(p.Shared(channel))
}

func checkEdit(p paths.Paths, text string) error {
	if tomledit.Decode(text, new(map[string]any)) != nil {
		return fmt.Errorf("cannot change the channels in %s; write them as [channels.NAME] tables", p.Config())
	}
	return nil
}
