package core_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/topicline/topicline/core"
)

func Example() {
	dir, err := os.MkdirTemp("", "topics")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	registry := core.Registry{Path: filepath.Join(dir, "status-topics.json"), TTL: core.Duration(time.Hour)}
	now := time.Now()
	if _, err := registry.Publish(core.Change{Topic: "ci", Value: "✓ passed", Level: core.OK}, now); err != nil {
		log.Panic(err)
	}
	topics, _ := registry.Read(now)
	fmt.Println(topics[0].Name, topics[0].Value)
	topics, _ = registry.Read(now.Add(2 * time.Hour))
	fmt.Println(len(topics), "left two hours later")
	// Output:
	// ci ✓ passed
	// 0 left two hours later
}
