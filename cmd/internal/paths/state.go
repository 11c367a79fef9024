package paths

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/proc"
)

// This file names what lies at the top of the state folder. The lock of a file is beside it, with .lock after its name.

// Registry is where the topics are.
func (p Paths) Registry() string { return RegistryIn(p.State) }

// RegistryIn is the file of topics in the state folder, or in a window's.
func RegistryIn(folder string) string { return filepath.Join(folder, "status-topics.json") }

// Downloaded is where a formatter from a URL is stored. Its extension is .wasm or .star.
func (p Paths) Downloaded(sha256, extension string) string {
	return filepath.Join(p.State, "formatters", sha256+extension)
}

// FailedRequest has the request on which the formatter last failed.
func (p Paths) FailedRequest() string { return filepath.Join(p.State, "failed-request.json") }

// Shared holds what this machine knows of a shared channel. Its parent is Shared("").
// Another config has its own, because it may give the name to another server.
func (p Paths) Shared(channel string) string {
	parent := "shared"
	if p.Config() != p.UserConfig {
		parent += "-" + files.Key(p.Override)
	}
	return filepath.Join(p.State, parent, strings.ReplaceAll(url.QueryEscape(channel), ".", "%2E"))
}

// SyncFolder has the slot of the background sync.
func (p Paths) SyncFolder() string { return filepath.Join(p.Shared(""), ".sync") }

// WatcherFolder has the slots of the watcher. Another config has its own, and so does another machine that shares the home folder.
func (p Paths) WatcherFolder() string {
	return filepath.Join(p.Cache, "watcher", files.Key(p.State, p.Config(), filepath.Base(p.Windows())))
}

// Roster has the facts of every window.
func (p Paths) Roster() string { return filepath.Join(p.Windows(), "windows.json") }

// RosterSummary has what the status line needs of the Roster.
func (p Paths) RosterSummary() string { return filepath.Join(p.Windows(), "summary") }

// RosterV1 is where release 0.3 keeps its windows.
func (p Paths) RosterV1() string { return filepath.Join(p.Windows(), "roster.json") }

// WindowsWatch is locked by the one watcher that follows the windows.
func (p Paths) WindowsWatch() string {
	return filepath.Join(p.Cache, "watcher", files.Key(p.Windows()))
}

// WatcherLease is the file by which the servers of earlier releases decide which of them watches.
func (p Paths) WatcherLease() string { return filepath.Join(p.State, "fleet-watcher") }

// FleetSummary has the last value that a watcher gave to the topic fleet.
func (p Paths) FleetSummary() string { return filepath.Join(p.State, "fleet-summary") }

// HistoryIn is the history in the state folder, a window's or a shared channel's.
func HistoryIn(folder string) string { return filepath.Join(folder, "history.jsonl") }

// LogIn is the file of the channel log in the state folder.
func LogIn(state string) string { return filepath.Join(state, "topics.log") }

// FailuresIn has the last failure behind each kind of marker.
func FailuresIn(state string) string { return filepath.Join(state, "failures") }

// BoardTokenIn has the token of the local board.
func BoardTokenIn(state string) string { return filepath.Join(state, "board-token") }

// OwnInvitation is the one with which a hub's board joins that hub.
func (p Paths) OwnInvitation() string { return filepath.Join(p.State, "invitation") }

// TrustedModules lists the formatters of projects that the user has allowed.
func (p Paths) TrustedModules() string { return filepath.Join(p.State, "trusted-modules") }

// Queue has the messages that a channel has not taken yet.
func (p Paths) Queue(channel string) string {
	return filepath.Join(p.State, "alerts", files.Key(channel))
}

// Checks has what is kept of each check that is broken.
func (p Paths) Checks() string { return filepath.Join(p.State, "checks") }

// Editors has a folder for each window of an editor that runs the extension. It is not under Windows, whose presence costs every drawing.
func (p Paths) Editors() string { return filepath.Join(p.State, "editors", proc.Realm()) }

// InstallRecord has what uninstall must put back.
func (p Paths) InstallRecord() string { return filepath.Join(p.State, "install.json") }

// CopiedPrograms has the programs that install has taken from a folder which may not last.
func (p Paths) CopiedPrograms() string { return filepath.Join(p.State, "programs") }

// ConfigEdit is locked while a command changes the user's config.
func (p Paths) ConfigEdit() string { return filepath.Join(p.State, "config-edit") }
