// Package formatters holds the bundled Starlark layouts.
package formatters

import "embed"

// Scripts has a file NAME.star for each.
//
//go:embed *.star
var Scripts embed.FS
