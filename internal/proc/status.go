package proc

// The exit statuses of a process that package confine ended.
const (
	ExitLate   = 124
	ExitMemory = 125
)
