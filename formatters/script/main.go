// Command script is the Starlark interpreter as a guest. topicline runs scripts
// natively; this serves Go callers of package wasm, and configs that name or pin script.wasm.
package main

import (
	"io"
	"os"

	"github.com/topicline/topicline/internal/guest/script"
)

func main() {
	request, err := io.ReadAll(os.Stdin)
	if err != nil || script.Run(request, os.Stdout, os.Stderr) != nil {
		os.Exit(1)
	}
}
