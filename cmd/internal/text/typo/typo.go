// Package typo suggests what a misspelt name meant.
package typo

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest suggests the known word that a typo meant, or else lists them all.
func Nearest(typo string, known []string) string {
	typo = strings.ToLower(fmt.Sprintf("%.40s", typo))
	best, least := "", min(len(typo)/3+1, 3)+1
	for _, word := range known {
		if distance := levenshtein.ComputeDistance(typo, word); distance < least {
			best, least = word, distance
		}
	}
	if best == "" {
		return "use one of " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("did you mean %q?", best)
}
