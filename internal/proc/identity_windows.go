package proc

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

func open(pid int) (windows.Handle, error) {
	return windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
}

// Find looks up a process. One that has ended is not found, even if another still holds its handle.
func Find(pid int) (Process, bool) {
	handle, err := open(pid)
	if err != nil {
		return Process{}, false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var created, unused windows.Filetime
	var info windows.PROCESS_BASIC_INFORMATION
	err = errors.Join(windows.GetProcessTimes(handle, &created, &unused, &unused, &unused),
		windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil))
	if err != nil || info.ExitStatus != windows.STATUS_PENDING {
		return Process{}, false
	}
	parent := livingParent(int(info.InheritedFromUniqueProcessId), created)
	return Process{PID: pid, Parent: parent, Start: strconv.FormatInt(created.Nanoseconds(), 10)}, true
}

// livingParent returns zero for an id that a younger process has taken. Windows goes on naming a parent that has ended.
func livingParent(pid int, childCreated windows.Filetime) int {
	handle, err := open(pid)
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var created, unused windows.Filetime
	if windows.GetProcessTimes(handle, &created, &unused, &unused, &unused) != nil || created.Nanoseconds() > childCreated.Nanoseconds() {
		return 0
	}
	return pid
}

// Program is the file name of the program that a process runs, without .exe, or empty.
func Program(pid int) string {
	handle, err := open(pid)
	if err != nil {
		return ""
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	path, length := make([]uint16, windows.MAX_LONG_PATH), uint32(windows.MAX_LONG_PATH)
	if windows.QueryFullProcessImageName(handle, 0, &path[0], &length) != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(filepath.Base(windows.UTF16ToString(path))), ".exe")
}

func namespace() string { return "" }
