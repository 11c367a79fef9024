package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"
)

// NewSession keeps a process away from the console and its events.
func NewSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(leader int) error {
	return exec.Command("taskkill", "/F", "/T", "/PID", strconv.Itoa(leader)).Run()
}

// Once its leader has exited, Windows cannot find a process's descendants.
func groupExists(int) bool { return false }

// Shell is what Claude Code runs a status line command with: Git Bash if it is
// installed, and else PowerShell. A bare "bash" may be WSL's.
func Shell() []string {
	candidates := []string{os.Getenv("CLAUDE_CODE_GIT_BASH_PATH")}
	if git, err := exec.LookPath("git"); err == nil {
		// git.exe lies in Git\cmd or Git\bin, or in Git\mingw64\bin for those who start from Git Bash.
		candidates = append(candidates, filepath.Join(git, `..\..\bin\bash.exe`), filepath.Join(git, `..\..\..\bin\bash.exe`))
	}
	for _, candidate := range candidates {
		if bash, err := exec.LookPath(candidate); err == nil {
			return []string{bash, "-c"}
		}
	}
	return []string{"powershell", "-NoProfile", "-Command"}
}

// Exists reports whether some process has an id.
func Exists(pid int) bool {
	_, found := Find(pid)
	return found
}
