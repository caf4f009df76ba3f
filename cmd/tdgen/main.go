// Tdgen reads processor descriptions in the TableGen language. Run it without
// arguments for its commands.
package main

import (
	"os"

	"github.com/tdgen/tdgen/internal/tdgencli"
)

func main() {
	os.Exit(tdgencli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
