//go:build !unix

package files

const nonBlocking = 0

func inheritOwner(string, string) {}

func syncFolder(string) {}
