package proc

// A Buffer keeps the first Limit bytes of a process's output, and notes
// whether there were more. It accepts them all, so the process never blocks.
type Buffer struct {
	Limit    int
	Bytes    []byte
	Overflow bool
}

func (b *Buffer) Write(p []byte) (int, error) {
	room := b.Limit - len(b.Bytes)
	b.Overflow = b.Overflow || len(p) > room
	b.Bytes = append(b.Bytes, p[:min(len(p), room)]...)
	return len(p), nil
}
