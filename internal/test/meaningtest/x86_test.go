package meaningtest

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/target"
)

func TestX86(t *testing.T) {
	m := loadModel(t, "X86.td")
	checkTarget(t, m, x86Host(t, m))
}

// Each of these instructions is changed so that it no longer does what it says.
func TestWrongMeaningsAreCaught(t *testing.T) {
	m := loadModel(t, "X86.td")
	cases := []struct {
		name, old, text, want string
	}{
		{"SUB32rr", "subl", "sbbl", "is wrong about"},
		{"CMP64rr", "cmpq", "testq", "is wrong about the flags"},
		{"NOT32r", "notl", "xorl $$-1,", "is wrong about the flags"},
		{"MOV32rm", "movl $1, $0", "movl $1, $0\nleaq 1(%rsp), %rsp", "is wrong about SP"},
		{"BSF32", "rep bsf", "bsr", "is wrong about"},
		{"MOV8mr", "movb $0, $1", "movw $$0, $1\nmovb $0, $1", ""},
		{"MOVUPS_SSErm", "movups", "movaps", "segmentation fault"},
		{"MOVSSrm", "movss", "movups", "segmentation fault"},
		{"JFloatsDiffer", "jp $t", "", "whether it jumps"},
		{"MINSDrr", "minsd $2, $0", "maxsd $2, $0", "is wrong about XMM"},
		{"LEA64rr", "leaq ($1,$2), $0", "movq $1, $0\nleaq ($0,$2), $0", "is wrong about"},
		{"UD2", "ud2", "nop", "does not trap"},
		{"CMPXCHG32", "", "", "is wrong about AX"},
	}
	var insts []*model.Inst
	for _, c := range cases {
		inst := *m.Insts[slices.IndexFunc(m.Insts, func(inst *model.Inst) bool { return inst.Name == c.name })]
		inst.Asm = strings.Replace(inst.Asm, c.old, c.text, 1)
		if c.old == "" {
			inst.Traits &^= target.KeepsHolder
		}
		insts = append(insts, &inst)
	}
	b := newBench(t, m, x86Host(t, m))
	b.check(t, insts)
	for _, c := range cases {
		if got := b.faults[c.name]; got == "" || !strings.Contains(got, c.want) {
			t.Errorf("%s with %q: got %q, want a fault with %q", c.name, c.text, got, c.want)
		}
	}
}

func x86Host(t *testing.T, m *model.Model) processor {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the host is not Linux on x86-64")
	}
	gcc := testtool.Need(t, "gcc")
	mc := testtool.Need(t, "llvm-mc")
	return processor{
		features: x86Features(t, m),
		flagBits: []int{0, 2, 6, 7, 11},
		jump:     "jmp",
		hidden:   func(string) bool { return false },
		runner:   x86Runner,
		allow: func(features []string) string {
			return strings.Join(append([]string{".arch generic64"}, features...), "\n.arch .") + "\n"
		},
		assemble: func(t *testing.T, source string) {
			testtool.Run(t, gcc, "-c", "-Wa,--fatal-warnings", "-o", source+".o", source)
			testtool.Run(t, mc, "-triple", m.Tables.Triple, "-filetype=obj", "--fatal-warnings", "-o", source+".o", source)
		},
		link: func(t *testing.T, source, script, program string) []string {
			testtool.Run(t, gcc, "-nostdlib", "-static", "-Wl,--build-id=none,-T,"+script, "-o", program, source)
			return []string{program}
		},
	}
}

func x86Features(t *testing.T, m *model.Model) (set target.FeatureSet) {
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(string(info))
	kernelNames := map[string]string{"sse3": "pni", "sse4.1": "sse4_1", "sse4.2": "sse4_2", "lzcnt": "abm", "bmi": "bmi1"}
	for i, f := range m.Tables.Features {
		if slices.Contains(words, cmp.Or(kernelNames[f.Name], f.Name)) {
			set |= 1 << i
		}
	}
	return set
}

func x86Runner(b *bench) string {
	move := func(name string, bytes int) string {
		switch {
		case strings.HasPrefix(name, "%k"):
			return "kmovq"
		case bytes == 8:
			return "movq"
		case bytes == 16:
			return "movups"
		}
		return "vmovups"
	}
	loads := b.eachRegister(func(name string, bytes, at int) string {
		return fmt.Sprintf("%s state+%d, %s", move(name, bytes), at, name)
	})
	stores := b.eachRegister(func(name string, bytes, at int) string {
		return fmt.Sprintf("%s %s, state+%d", move(name, bytes), name, at)
	})
	return strings.NewReplacer("LOADS", loads, "STORES", stores, "BYTES", fmt.Sprint(b.stateBytes), "FLAGS", fmt.Sprint("state+", flagsWord),
		"JUMPED", fmt.Sprint("state+", jumpedWord), "CALLED", fmt.Sprint("state+", calledWord)).Replace(`
.section .landing,"ax"
.globl _start, jumped, called
jumped:	movb $1, JUMPED
	jmp save
.balign 64
called:	movb $1, CALLED
	ret
_start:	movl $0, %eax  # read
	movl $0, %edi
	movl $state, %esi
	movl $BYTES, %edx
	syscall
	cmpq $BYTES, %rax
	jne exit
	movq state, %rax
	movq stubs(,%rax,8), %rax
	movq %rax, page
	movl $page+64, %esp
	pushq FLAGS
	popfq
LOADS	jmp *page
save:
STORES	movl $page+64, %esp
	pushfq
	popq FLAGS
	movl $1, %eax  # write
	movl $1, %edi
	movl $state, %esi
	movl $BYTES, %edx
	syscall
	jmp _start
exit:	movl %eax, %edi
	movl $60, %eax
	syscall
`)
}
