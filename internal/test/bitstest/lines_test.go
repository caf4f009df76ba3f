package bitstest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
)

const allFeatures = ^target.FeatureSet(0)

var shipped = []*target.Description{riscv.Backend.Description, x86.Backend.Description}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"  adid a0, a0, 1":     "2: there is no instruction 'adid'; did you mean 'add'?",
		"slli a0, a1, 64":      "13: expected a number from 0 to 63; the nearest form is 'slli GPR, GPR, uimm6'",
		"sub a0, a1 a2":        "11: expected ','; the nearest form is 'sub GPR, GPR, GPR'",
		"sub a0, a1, a2, a3":   "14: expected the end of the instruction; the nearest form is 'sub GPR, GPR, GPR'",
		"sub a0, fa1, a2":      "8: expected an operand of the kind GPR, such as 's2'; the nearest form is 'sub GPR, GPR, GPR'",
		"mul a0, a1, a2":       "0: this form of 'mul' needs the features +m",
		"sub a0, \x00\x80\x80": `8: an instruction cannot hold the character '\x00'`,
	} {
		_, err := encode.NewParser(riscv.Backend.Description).Parse(text, 0, Expressions)
		fault, ok := errors.AsType[*encode.SyntaxError](err)
		if !ok {
			t.Errorf("%q gives %v", text, err)
		} else if diff := cmp.Diff(want, fmt.Sprintf("%d: %s", fault.Offset, fault.Message)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

// listing assembles a line for RISC-V, and returns the instructions of its bytes.
func listing(t *testing.T, text string) (lines []string) {
	d := riscv.Backend.Description
	p, err := newAssembler(d, allFeatures).assemble(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	decoder := encode.NewDecoder(d, allFeatures)
	for len(p.bytes) > 0 {
		inst := decoder.Decode(p.bytes)
		lines = append(lines, string(encode.AppendText(nil, d, inst, nil)))
		p.bytes = p.bytes[inst.Size:]
	}
	return lines
}

func TestBranchesGrow(t *testing.T) {
	for text, want := range map[string][]string{
		"beqz a0, .+254":     {"beqz a0, .+254"},
		"beqz a0, .+256":     {"beqz a0, .+256"},
		"beqz a0, .+4096":    {"bnez a0, .+6", "j .+4094"},
		"bgt a0, a1, .-4098": {"bge a1, a0, .+8", "j .-4102"},
	} {
		if diff := cmp.Diff(want, listing(t, text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
	if _, err := newAssembler(riscv.Backend.Description, allFeatures).assemble("j .+1048576"); !errors.Is(err, encode.ErrReach) {
		t.Errorf("a jump beyond its reach gives %v", err)
	}
}

// llvm-mc builds large constants in other ways, so ours are computed here.
func TestLoadedConstants(t *testing.T) {
	sampler := encode.NewSampler(riscv.Backend.Description, 1)
	constants := []int64{0x7ffff7ff, 0x7ffff800, 0x7fffffff, 0x80000000, 0xfffff800, 0x7ffff800_00000000, -0x80000001}
	for range 500 {
		constants = append(constants, sampler.Number(math.MinInt64, math.MaxInt64))
	}
	for _, want := range constants {
		var got int64
		lines := listing(t, fmt.Sprint("li a0, ", want))
		for _, line := range lines {
			n, _ := strconv.ParseInt(line[strings.LastIndexByte(line, ' ')+1:], 10, 64)
			got = map[string]int64{
				"li": n, "lui": int64(int32(n << 12)), "addi": got + n, "mv": got, "addiw": int64(int32(got + n)),
				"sext.w": int64(int32(got)), "slli": got << (n & 63), "srli": int64(uint64(got) >> (n & 63)),
			}[encode.FirstWord(line)]
		}
		if got != want {
			t.Errorf("%q gives %#x, want %#x", lines, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"ld a0, %lo(sym+4)(a1)", "bgt a0, a1, sym", "li a0, 0x123456789", "lock addq $1, %fs:8(%rax,%r9,4)",
		"vaddps (%rax), %zmm1, %zmm2 {%k1}{z}", "sd a0, sym, t1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range shipped {
			_, err := newAssembler(d, allFeatures).assemble(text)
			if fault, ok := errors.AsType[*encode.SyntaxError](err); ok && (fault.Offset < 0 || fault.Offset > len(text)) {
				t.Errorf("the error %q is at %d", fault, fault.Offset)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte{0x13, 0x05, 0x15, 0x00})
	f.Add([]byte{0x62, 0xf1, 0x74, 0xc9, 0x58, 0x50, 0x01})
	var decoders []*encode.Decoder
	for _, d := range shipped {
		decoders = append(decoders, encode.NewDecoder(d, allFeatures))
	}
	f.Fuzz(func(t *testing.T, code []byte) {
		for i, d := range shipped {
			inst := decoders[i].Decode(code)
			if inst == nil {
				continue
			}
			a := newAssembler(d, allFeatures)
			text := string(encode.AppendText(nil, d, inst, nil))
			var again encode.Code
			if _, err := a.assemble(text); err != nil || !a.encoder.Instruction(&again, inst) || !bytes.Equal(again.Bytes, code[:inst.Size]) {
				t.Errorf("% x is %q, which gives % x (%v)", code[:inst.Size], text, again.Bytes, err)
			}
		}
	})
}
