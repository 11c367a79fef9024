package wasm_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/core"
	"github.com/topicline/topicline/render"
	"github.com/topicline/topicline/wasm"
)

func Example() {
	dir, err := os.MkdirTemp("", "formatter")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	module := filepath.Join(dir, "powerline.wasm")
	build := exec.Command("go", "build", "-o", module, "../formatters/powerline")
	build.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if err := build.Run(); err != nil {
		log.Panic(err)
	}

	now := time.Now()
	frame := render.NewFrame([]core.Topic{{Name: "ci", Value: "✓ passed", Size: 16, Updated: now}}, render.Options{}, now)
	formatter := wasm.Formatter{Module: module, Options: map[string]any{"patched_font": false}}
	layout, err := formatter.Format(context.Background(), frame)
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%q\n", render.Fit(layout, frame.Options).Plain())
	// Output: " ✓ passed "
}
