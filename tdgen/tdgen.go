// Package tdgen is the generator: it checks descriptions and turns them into Go packages.
package tdgen

import (
	"io"

	"github.com/tdgen/tdgen/tdgen/internal/cli"
)

// Main runs the command of tdgen that args name, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	return cli.Main(args, stdin, stdout, stderr)
}
