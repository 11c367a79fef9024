// Package proc starts processes and puts limits on them.
package proc

import (
	"os"
	"os/exec"
)

const relayFlag = "--topicline-relay"

// Claude Code kills a status line with all its descendants. A process escapes
// that only when its parent is gone, so Detach goes through a relay, which
// starts the process and exits.
func init() {
	if len(os.Args) < 3 || os.Args[1] != relayFlag {
		return
	}
	cmd, err := self(os.Args[2:])
	if err == nil {
		cmd.Stdin = os.Stdin
		err = cmd.Start()
	}
	if err != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// Detach runs this program again with other arguments, in the background and
// outside this process's tree and session. Its output is discarded.
func Detach(stdin []byte, args ...string) error {
	cmd, err := self(append([]string{relayFlag}, args...))
	if err != nil {
		return err
	}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_, err = pipe.Write(stdin)
	pipe.Close()
	go func() { _ = cmd.Wait() }()
	return err
}

func self(args []string) (*exec.Cmd, error) {
	path, err := os.Executable()
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = detached()
	return cmd, err
}
