package tdgen_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/tdgen/tdgen/tdgen"
	"github.com/tdgen/tdgen/tdlang"
)

func ExampleCheck() {
	files := fstest.MapFS{"Mine.td": {Data: []byte(`include "RISCV.td"
def : Combine<(sub $a, $a), (add $a, $b)>;`)}}
	findings, err := tdgen.Check("Mine.td", tdgen.Options{FS: files})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range findings {
		if finding.Severity == tdlang.Error {
			fmt.Println(finding.Pos.File, finding.Pos.Line, finding.Message)
		}
	}
	// Output: Mine.td 2 $b is not bound
}

func ExampleGenerate() {
	files := fstest.MapFS{"Mine.td": {Data: []byte(`include "RISCV.td"`)}}
	backend, err := tdgen.Generate("Mine.td", "mine", tdgen.Options{FS: files})
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "mine")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	before, err := backend.Stale(dir)
	fmt.Println("all files are stale:", len(before) == len(backend.Files), err)
	fmt.Println("written:", backend.Write(dir))
	after, err := backend.Stale(dir)
	fmt.Println("stale now:", after, err)
	// Output:
	// all files are stale: true <nil>
	// written: <nil>
	// stale now: [] <nil>
}
