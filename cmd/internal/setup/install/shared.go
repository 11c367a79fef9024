package install

import (
	"maps"
	"slices"

	"github.com/topicline/topicline/cmd/internal/setup/hosts"
)

// share returns the changes in a folder or file that several hosts need, with these among them.
func (p *Plan) share(folder string, users ...hosts.Host) *changes {
	c := p.record.home(folder)
	for _, h := range users {
		if !slices.Contains(c.Users, h.Folder) {
			c.Users = append(c.Users, h.Folder)
		}
	}
	return c
}

// leaveShared leaves all that the host shares.
func (s session) leaveShared(except ...string) {
	for _, folder := range slices.Sorted(maps.Keys(s.record.Homes)) {
		if !slices.Contains(except, folder) {
			s.leave(folder, s.host)
		}
	}
}

// leave undoes share, and removes what no other host needs.
func (p *Plan) leave(folder string, h hosts.Host) {
	c := p.record.Homes[folder]
	if c == nil || !slices.Contains(c.Users, h.Folder) {
		return
	}
	c.Users = slices.DeleteFunc(c.Users, func(user string) bool { return user == h.Folder })
	if len(c.Users) == 0 {
		p.removeOwn(folder, c)
	}
}
