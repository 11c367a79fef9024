package proc

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

func confine(left time.Duration, memory uint64) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{ProcessMemoryLimit: uintptr(memory)}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY | windows.JOB_OBJECT_LIMIT_PROCESS_TIME
	limits.BasicLimitInformation.PerProcessUserTimeLimit = int64((left + time.Second) / 100) // in units of 100 ns
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

// Yield makes this process give way to others.
func Yield() {
	_ = windows.SetPriorityClass(windows.CurrentProcess(), windows.BELOW_NORMAL_PRIORITY_CLASS)
}

func killGroup(leader int) error {
	return exec.Command("taskkill", "/F", "/T", "/PID", strconv.Itoa(leader)).Run()
}

// Once its leader has exited, Windows cannot find a process's descendants.
func groupExists(int) bool { return false }

// Shell is what Claude Code runs a status line command with: Git Bash if it is
// installed, and else PowerShell. A bare "bash" may be WSL's.
func Shell() []string {
	if git, err := exec.LookPath("git"); err == nil {
		if bash, err := exec.LookPath(filepath.Join(git, "..", "..", "bin", "bash.exe")); err == nil {
			return []string{bash, "-c"}
		}
	}
	return []string{"powershell", "-NoProfile", "-Command"}
}
