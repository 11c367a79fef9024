//go:build !linux

package proc

func bootOfRealm() string { return "" }
