package wasm_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
	"github.com/topicline/topicline/wasm"
)

// hello is about the smallest formatter: it calls fd_write once, with the same answer for any request.
const hello = "\x00asm\x01\x00\x00\x00\x01\x0c\x02\x60\x04\x7f\x7f\x7f\x7f\x01\x7f\x60\x00\x00\x02\x23\x01\x16wasi_snapshot_p" +
	"review1\x08fd_write\x00\x00\x03\x02\x01\x01\x05\x03\x01\x00\x01\x07\x13\x02\x06memory\x02\x00\x06_" +
	"start\x00\x01\x0a\x0f\x01\x0d\x00A\x01A\x00A\x01A\x00\x10\x00\x1a\x0b\x0bQ\x01\x00A\x00\x0bK\x08\x00\x00\x00C\x00\x00\x00" +
	`{"rows":[{"segments":[{"spans":[{"text":"hello from a guest"}]}]}]}`

func Example() {
	dir, err := os.MkdirTemp("", "formatter")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	module := filepath.Join(dir, "hello.wasm")
	if err := os.WriteFile(module, []byte(hello), 0o600); err != nil {
		log.Panic(err)
	}

	now := time.Now()
	frame := render.NewFrame([]core.Topic{{Name: "ci", Value: "✓ passed", Size: 16, Updated: now}}, render.Options{Columns: 10}, now)
	layout, err := wasm.Formatter{Module: module}.Format(context.Background(), frame)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(render.Fit(layout, frame.Options).Plain())
	// Output: hello from
}
