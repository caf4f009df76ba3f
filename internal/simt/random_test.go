package simt_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

var (
	firstSeed = flag.Uint64("first", 0, "the seed of the first generated kernel")
	kernels   = flag.Uint64("kernels", 40, "how many kernels to generate")
	keepIn    = flag.String("keep", "", "write generated kernels that fail to this `folder`")
)

func TestGeneratedKernels(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*kernels; seed++ {
		source, r := generate(seed)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { check(t, source, r) }) && *keepIn != "" {
			if err := os.WriteFile(filepath.Join(*keepIn, fmt.Sprintf("%d.ll", seed)), []byte(source), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}
