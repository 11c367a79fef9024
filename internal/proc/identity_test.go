package proc

import (
	"os"
	"os/exec"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestAProcessIsKnownByItsStart(t *testing.T) {
	self, _ := Find(os.Getpid())
	test.Prints(
		t,
		"true false true",
		IsRunning(self.PID, self.Start),
		IsRunning(self.PID, "other"),
		Ancestors(self.PID)[1].PID == os.Getppid(),
	)
	ended := exec.Command(os.Args[0], "-test.run=^$")
	test.Check(ended.Run())
	_, found := Find(ended.Process.Pid)
	test.Prints(t, "false", found)
}
