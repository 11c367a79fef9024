// Package limits has the limits on topics that more than one package enforces.
package limits

const (
	// ValueBytes is the length of the longest value.
	ValueBytes = 4 << 10
	// ValueText is how messages write that.
	ValueText = "4 KiB"
	// Topics is how many a registry, a mirror or an outbox holds.
	Topics = 1000
)
