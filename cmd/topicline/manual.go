//go:build manual

package main

import "github.com/topicline/topicline/cmd/internal/setup/manual"

// Only `make manual` builds this in, so that the program carries no man page generator.
func init() { manual.WriteAndExit(rootCommand()) }
