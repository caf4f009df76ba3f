package bitstest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestX86(t *testing.T) {
	t.Parallel()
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

func TestX86InlineAssembly(t *testing.T) {
	name := testtool.Path(t, "internal/test/bitstest/testdata/x86_inline.s")
	source, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	object, err := driver.Assemble(name, source, driver.Options{}, x86.Backend)
	if err != nil {
		t.Fatal(err)
	}
	ours, theirs := filepath.Join(t.TempDir(), "ours.o"), filepath.Join(t.TempDir(), "theirs.o")
	if err := os.WriteFile(ours, object, 0o666); err != nil {
		t.Fatal(err)
	}
	testtool.Run(t, testtool.Need(t, "llvm-mc"), "-triple=x86_64", "-filetype=obj", name, "-o", theirs)
	listing := func(file string) []string {
		_, text, _ := strings.Cut(testtool.Run(t, testtool.Need(t, "llvm-objdump"), "-dr", file), file)
		return strings.Split(text, "\n")
	}
	if diff := cmp.Diff(listing(theirs), listing(ours)); diff != "" {
		t.Errorf("-llvm-mc +ours:\n%s", diff)
	}
}

func TestX86Refusals(t *testing.T) {
	for _, line := range []string{
		"movb %ah, %sil", "movb %ah, (%r8)", "movzbq %ah, %rax", // these need REX
		"add $1, (%rax)", "shl %cl, (%rax)", // nothing shows the size
		"addq $0x80000000, %rax", "addb $256, %al", "movl 0x80000000(%rax), %eax",
		"movl (%rax,%rsp), %eax", "movl (%rax,%ebx), %eax", "movl (%rax,%rbx,3), %eax",
		"addps %xmm16, %xmm0", "vmovaps %zmm0, (%rax) {%k1}{z}", "vaddps %zmm0, %zmm1, %zmm2 {%k0}",
		"vaddps (%rax){1to8}, %zmm1, %zmm2", "vpgatherdd (%rax,%zmm1), %zmm0", "loop elsewhere",
	} {
		if _, err := driver.Assemble("a.s", []byte(line), driver.Options{}, x86.Backend); err == nil || !strings.Contains(err.Error(), "a.s:1:") {
			t.Errorf("%s gives %v, want an error with its place", line, err)
		}
	}
}
