package bitstest

import (
	"regexp"
	"testing"

	"github.com/tdgen/tdgen/internal/mc/encode"
)

func TestX86(t *testing.T) {
	m := Load(t, "X86.td")
	for _, inst := range m.Insts {
		if !encode.HasBits(&m.Tables, inst.Opcode) {
			t.Errorf("%s has no bits", inst.Name)
		}
	}
	// llvm-mc lets the linker rewrite these too. We leave them their entry in the GOT, which is always right.
	unasked := regexp.MustCompile(`(?i)^(lea|test).*@gotpcrel|@gotpcrel\(%rip\), %(e..|r\d+d)$`)
	flags := []string{"-triple=x86_64"}
	t.Run("SSE", func(t *testing.T) {
		Hold(t, m, Trial{Features: []string{"sse4.2", "popcnt"}, Flags: flags, Samples: 4, Unasked: unasked})
	})
	t.Run("AVX-512", func(t *testing.T) {
		features := []string{"avx512vl", "avx512bw", "avx512dq", "avx512cd", "lzcnt", "bmi", "bmi2"}
		Hold(t, m, Trial{Features: features, Flags: flags, Samples: 4, Unasked: unasked})
	})
}
