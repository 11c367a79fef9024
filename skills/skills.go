// Package skills holds the agent skills that `topicline install` copies.
package skills

import "embed"

// Files has a folder for each skill.
//
//go:embed */*.md
var Files embed.FS
