// A guest that reports what it can find out about the machine.
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	_, fileErr := os.ReadFile("/etc/passwd")
	_, dirErr := os.ReadDir(".")
	fmt.Printf(`{"rows":[{"segments":[{"spans":[{"text":"file=%t folder=%t env=%d year=%d"}]}]}]}`,
		fileErr == nil, dirErr == nil, len(os.Environ()), time.Now().Year())
}
