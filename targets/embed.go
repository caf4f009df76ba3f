// Package targets holds the prelude and the shipped descriptions.
package targets

import "embed"

// FS is where tdgen looks for an included file last, so that any description can
// include "prelude/Target.td" or a shipped target.
//
//go:embed *.td */*.td
var FS embed.FS
