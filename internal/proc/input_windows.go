package proc

import "time"

// LastInput is not known on this system.
func LastInput(int) time.Time { return time.Time{} }
