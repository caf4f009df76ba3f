// Tdgen reads processor descriptions in the TableGen language. Run it without
// arguments for its commands.
package main

import (
	"os"

	"github.com/tdgen/tdgen/internal/support/startup"
	"github.com/tdgen/tdgen/tdgen"
)

// usualHeap is about what a large description takes.
const usualHeap = 256 << 20

func main() {
	startup.Tune()
	startup.UseHugePages(usualHeap)
	os.Exit(tdgen.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
