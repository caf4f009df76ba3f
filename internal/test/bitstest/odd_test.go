package bitstest

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

// loadOdd models testdata/Odd.td with some more records.
func loadOdd(t *testing.T, more string) (*model.Model, error) {
	text, err := os.ReadFile("testdata/Odd.td")
	if err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{"Odd.td": {Data: append(text, more...)}}
	records, err := tdlang.Config{Fallbacks: []fs.FS{targets.FS}, FS: files}.Load("Odd.td")
	if err != nil {
		t.Fatal(err)
	}
	return model.Build(records, "Odd.td")
}

// oddBytes is what Odd.td says, written out.
func oddBytes(name string, d, a, b, c byte, n uint64) []byte {
	onA, onB, onC := 0xa0|a, b<<3|3, c<<2
	long := binary.LittleEndian.AppendUint64(nil, n)
	rest := []byte{onA, onB, onC, d, byte(n)}
	switch {
	case name == "LONG":
		return slices.Concat([]byte{0xf1, onA}, long, []byte{onB}, long, []byte{onC}, long, long, []byte{d})
	case name == "TIED" && d == a:
		return append([]byte{0xf4}, rest[1:]...)
	case name == "TIED":
		return append([]byte{0xf5}, rest...)
	}
	out := []byte{0xf2}
	if n&1 != 0 || a&1 != 0 {
		out = append(out, 0x11)
	}
	if n < 128 && b < 16 {
		if c >= 16 {
			return append([]byte{0xf3}, rest...)
		}
		out = append(out, 0x22)
	}
	for at := range byte(5) {
		if d>>at&1 != 0 {
			out = append(out, 0x30+at)
		}
	}
	return append(out, rest...)
}

// Long forms, guards on numbers and more recipes than a step holds, for the compiler and for the assembler.
func TestOddForms(t *testing.T) {
	m, err := loadOdd(t, "")
	if err != nil {
		t.Fatal(err)
	}
	d := &m.Tables
	assembler := newAssembler(d, allFeatures)
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"LONG", "GUARDED", "TIED"} {
		opcode := target.Opcode(slices.IndexFunc(d.Insts, func(i target.Inst) bool { return i.Name == name }))
		class := d.Insts[opcode].Operands[0].Class
		for range 2000 {
			var operands []operand.Operand
			var numbers [4]byte
			for i := range numbers {
				reg := d.Classes[class].Regs[random.IntN(len(d.Classes[class].Regs))]
				operands = append(operands, operand.Operand{Kind: operand.Use, Class: class, ID: int32(reg)})
				numbers[i] = byte(d.Registers[reg].DwarfNumber) // here the same as the hardware's
			}
			n := random.Uint64() >> random.IntN(64)
			if name != "LONG" {
				n %= 256
			}
			operands = append(operands, operand.Operand{Kind: operand.Imm, Imm: int64(n)})
			want := oddBytes(name, numbers[0], numbers[1], numbers[2], numbers[3], n)
			text := encode.InstText(d, opcode, operands, encode.Spelling{})

			// The code may have any room left.
			code := encode.Code{Bytes: make([]byte, 3, 3+random.IntN(60))}
			if err := assembler.encoder.Inst(&code, opcode, operands, 0); err != nil {
				t.Fatalf("%s: %v", text, err)
			}
			if diff := cmp.Diff(want, code.Bytes[3:]); diff != "" {
				t.Fatalf("%s, compiled:\n%s", text, diff)
			}
			written, err := assembler.assemble(text)
			if diff := cmp.Diff(want, written.bytes); err != nil || diff != "" {
				t.Fatalf("%s, assembled: %v\n%s", text, err, diff)
			}
		}
	}
}

func TestTooManyOptionalParts(t *testing.T) {
	var parts []string
	records := ""
	for at := range 20 {
		parts = append(parts, fmt.Sprint("IfSet", at))
		records += fmt.Sprintf("def IfSet%d : InstPart { bits<64> n; bits<8> Bits = %[1]d; bits<1> IfAny = n{%[1]d}; }\n", at)
	}
	_, err := loadOdd(t, records+`
def MANY : Odd<"many", any64>;
def : OddForm<"many $d, $a, $b, $c, $n", NumberOperand<!shl(1, 63), 0x7fffffffffffffff>,
              [OnA, OnB, OnC, OnD, AllOfN, `+strings.Join(parts, ", ")+"]>;")
	if want := "more than 65536 combinations"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}
