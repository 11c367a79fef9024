package proc

import (
	"os"
	"os/exec"
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestAProcessIsKnownByItsStart(t *testing.T) {
	self, _ := Find(os.Getpid())
	test.Equal(t, "it runs", IsRunning(self.PID, self.Start), true)
	test.Equal(t, "it runs with another start", IsRunning(self.PID, "other"), false)
	test.Equal(t, "its parent", Ancestors(self.PID)[1].PID, os.Getppid())
	ended := exec.Command(os.Args[0], "-test.run=^$")
	test.Check(ended.Run())
	_, found := Find(ended.Process.Pid)
	test.Equal(t, "it is found once it has ended", found, false)
}
