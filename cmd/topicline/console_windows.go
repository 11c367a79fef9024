package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes makes a legacy console act on colours and not print their codes.
func enableEscapes() {
	var mode uint32
	if console := windows.Handle(os.Stdout.Fd()); windows.GetConsoleMode(console, &mode) == nil {
		_ = windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
}
