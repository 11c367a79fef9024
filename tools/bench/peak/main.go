//go:build unix

// Command peak runs a program, and prints on stderr the peak resident bytes of
// its largest process.
//
// A child inherits its parent's peak, so the parent has to be this small.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

func main() {
	pid, err := syscall.ForkExec(os.Args[1], os.Args[1:], &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 1}})
	var usage syscall.Rusage
	if err == nil {
		_, err = syscall.Wait4(pid, nil, 0, &usage)
	}
	if err != nil {
		panic(err)
	}
	if runtime.GOOS != "darwin" {
		usage.Maxrss *= 1024
	}
	_, _ = os.Stderr.WriteString(strconv.FormatInt(usage.Maxrss, 10))
}
