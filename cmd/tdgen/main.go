// Tdgen reads processor descriptions in the TableGen language. Run it without
// arguments for its commands.
package main

import (
	"os"

	"github.com/tdgen/tdgen/internal/support/startup"
	"github.com/tdgen/tdgen/tdgen"
)

func main() {
	startup.Tune()
	os.Exit(tdgen.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
