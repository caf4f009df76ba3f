// Package graphviz helps to write drawings.
package graphviz

import "strings"

// Quote quotes text for Graphviz. Lines are aligned to the left.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;", "\n", `\l`).Replace(strings.ToValidUTF8(text, "?")) + `"`
}
