// Package topicline holds the files at the repository's root that the programs carry with them.
package topicline

import _ "embed" // for ConfigReference

// ConfigReference is config.toml, which has every setting at its default.
//
//go:embed config.toml
var ConfigReference string
