package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/topicline/topicline/cmd/internal/config"
	"github.com/topicline/topicline/cmd/internal/team/bucket"
	"github.com/topicline/topicline/cmd/internal/team/share"
	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/cmd/internal/topic/alert"
	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
)

// checkChannels posts and sends nothing.
func (d *doctor) checkChannels(ctx context.Context) {
	for _, name := range slices.Sorted(maps.Keys(d.config.Channels)) {
		c := d.config.Channels[name]
		if slices.Contains(c.Forward, config.Waiting) && d.config.Fleet.AlertAfter == core.Never {
			d.print("!", "channel", name+` forwards "waiting", but alert_after under [fleet] is "never"; remove it, or give it a time`)
		}
		d.checkAlerts(name)
		switch c.Type {
		case config.Log:
		case config.Desktop:
			if runtime.GOOS == "darwin" {
				d.print("!", "channel", "macOS shows nothing for "+name+" until you allow it once: in System Settings, under Notifications, "+
					"turn on Script Editor, or terminal-notifier if you have that")
			}
		case config.NATS:
			d.checkShared(ctx, share.In(d.paths, d.config, name))
		default:
			err := c.CheckSecrets()
			if err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
			d.report("channel", name+" has a URL", err, "set it in the config, or in the environment that the host starts in")
		}
	}
}

func (d *doctor) checkAlerts(name string) {
	events, reason := alert.Unsent(d.paths, name, time.Now())
	if len(events) == 0 {
		return
	}
	const shown = 5
	var list strings.Builder
	for _, e := range events[:min(len(events), shown)] {
		fmt.Fprintf(&list, "\n%s: %s (%s ago)", e.Topic, printable.Short(e.Value, 100), render.Age(time.Since(e.Time)))
	}
	d.fault("alerts", "mend the channel; each message is tried for a day, by a process that has the channel's URL",
		"%d unsent for %s: %s%s", len(events), name, cmp.Or(reason, "it has not been tried yet"), list.String())
}

var sharingFixes = map[bucket.Kind]string{
	bucket.Unreachable: "check the network and that the server runs; what you publish meanwhile is sent later",
	bucket.Refused:     "check the channel's url and creds, or ask for a new invitation",
	bucket.Revoked:     "ask whoever runs the server for new credentials, or run topicline leave",
	bucket.ChangedCertificate: "ask whoever runs the hub whether it was set up anew; if so, run topicline leave and join with " +
		"a new invitation",
	bucket.Untrusted: "name the file of the authority that signed it with ca, under the channel",
	bucket.Forbidden: "ask for the permissions that docs/team.md lists",
}

func (d *doctor) checkShared(ctx context.Context, m share.Client) {
	health, err := m.Check(ctx)
	fine := m.Channel + " is connected"
	if err != nil {
		err = fmt.Errorf("%s: %w", m.Channel, err)
	} else if !health.Exists {
		fine += "; its bucket will be made by the first publish"
	}
	d.report("channel", fine, err, cmp.Or(sharingFixes[bucket.KindOf(err)], "see the channel's settings in docs/team.md"))
	if health.DropsAt > 0 {
		d.print("!", "channel", fmt.Sprintf("the bucket of %s drops its oldest topic once it has %d topics and clears; "+
			"upgrade the hub, or see \"A bucket from release 0.2\" in docs/team.md", m.Channel, health.DropsAt))
	}
	if notices := m.Notices(); notices != nil {
		d.print("!", "outbox", notices.Error())
	}
	waiting, err := m.Waiting()
	if err != nil {
		d.report("outbox", "", err, "publish that topic again")
	}
	if refusal := m.Refusal(); refusal != nil && len(waiting) > 0 {
		d.fault("outbox", "mend that on the server; what waits is then sent", "%s refuses writes: %w", m.Channel, refusal)
	}
	if len(waiting) > 0 {
		d.print("!", "outbox", fmt.Sprintf("%d waiting for %s, the oldest for %s; topicline sync --once sends now, or says why not",
			len(waiting), m.Channel, render.Age(time.Since(waiting[0].At))))
	}
}
