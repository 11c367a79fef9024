//go:build !linux && !darwin

package proc

// Environment is empty on this system.
func Environment(int) []string { return nil }

// TTYPath is empty on this system.
func TTYPath(int) string { return "" }

// All is empty on this system.
func All() []Process { return nil }
