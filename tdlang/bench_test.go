package tdlang_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/tdlang"
)

// largeTarget describes an instruction set of 240 records a family, in the
// manner of LLVM's: deep multiclasses, many fields and a bit-level encoding.
func largeTarget(families int) string {
	var td strings.Builder
	td.WriteString("def ins; def outs; def set;\nclass Node; class Regs<int size> { int Size = size; }\n")
	td.WriteString("foreach i = 0...4 in def R#i : Regs<!shl(8, i)>;\nclass Instruction {\n")
	for i := range 50 {
		fmt.Fprintf(&td, "  bit Flag%d = %d;\n", i, i%2)
	}
	td.WriteString("  bits<64> Flags;\n")
	for i := range 50 {
		fmt.Fprintf(&td, "  let Flags{%d} = Flag%[1]d;\n", i)
	}
	td.WriteString(`}
class Latency<int cycles> { int Cycles = cycles; }
class Encoding<bits<10> opcode, bits<3> size> {
  bits<5> rd; bits<5> rs; bits<5> rt; bits<2> Mode = 0; bits<2> Mask = 0;
  field bits<32> Inst;
  let Inst{31-22} = opcode; let Inst{21-19} = size; let Inst{18-17} = Mode; let Inst{16-15} = Mask;
  let Inst{14-10} = rd; let Inst{9-5} = rs; let Inst{4-0} = rt;
}
class Op<string name, Node node, bits<10> opcode, int size, Regs regs> : Instruction, Encoding<opcode, size> {
  string Asm = name # "." # regs.Size # " $rd, $rs, $rt";
  dag Outs = (outs regs:$rd);
  dag Ins = !con((ins regs:$rs), (ins regs:$rt));
  list<dag> Pattern = [(set regs:$rd, (node regs:$rs, regs:$rt))];
  Latency Time = Latency<!if(!gt(size, 2), !add(size, 1), 1)>;
  string Base = NAME;
}
multiclass Modes<string name, Node node, bits<10> opcode, int size> {
  defvar regs = !cast<Regs>("R" # size);
  def rr : Op<name, node, opcode, size, regs>;
  let Mode = 1, Flag0 = 1 in def rm : Op<name, node, opcode, size, regs>;
  let Mode = 2, Flag2 = 1 in def mr : Op<name, node, opcode, size, regs>;
  def ri : Op<name # "i", node, opcode, size, regs> { let Mode = 3; }
}
multiclass Masks<string name, Node node, bits<10> opcode, int size> {
  foreach mask = 0...3 in
    let Mask = mask in defm _k#mask : Modes<name, node, opcode, size>;
}
multiclass Sizes<string name, Node node, bits<10> opcode> {
  foreach size = 0...4 in defm _#size : Masks<name, node, opcode, size>;
}
multiclass Family<string name, Node node, bits<10> opcode> {
  defm "" : Sizes<name, node, opcode>;
  let Flag4 = 1 in defm S : Sizes<name # "s", node, opcode>;
  let Flag6 = 1 in defm U : Sizes<!toupper(name), node, opcode>;
}
`)
	for i := range families {
		fmt.Fprintf(&td, "def node%d : Node;\ndefm OP%[1]d : Family<\"op%[1]d\", node%[1]d, %d>;\n", i, i%1024)
	}
	return td.String()
}

var saveLarge = flag.String("save-large", "", "write the large benchmark's description to this `file`")

// largeFamilies gives about 215,000 records, as LLVM's largest targets have.
const largeFamilies = 893

func BenchmarkLargeTarget(b *testing.B) {
	text := largeTarget(largeFamilies)
	if *saveLarge != "" {
		if err := os.WriteFile(*saveLarge, []byte(text), 0o666); err != nil {
			b.Fatal(err)
		}
	}
	b.Run("evaluate", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			mustRead(b, text)
		}
	})
	for name, write := range map[string]func(*tdlang.Description, io.Writer) error{
		"text": (*tdlang.Description).WriteText,
		"json": (*tdlang.Description).WriteJSON,
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			d := mustRead(b, text)
			for b.Loop() {
				if err := write(d, io.Discard); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkIntrinsics(b *testing.B) {
	include := llvmHeaders(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := (tdlang.Config{IncludeDirs: []string{include}}).Load(filepath.Join(include, "llvm/IR/Intrinsics.td")); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkManyStatements is mostly parsing, as tables written out by hand are.
func BenchmarkManyStatements(b *testing.B) {
	var td strings.Builder
	td.WriteString("def ins; def GPR;\nclass Inst<string asm, dag operands> { string Asm = asm; dag Ins = operands; int Size = 4; bits<8> Opcode; }\n")
	for i := range 20_000 {
		fmt.Fprintf(&td, "let Size = 2 in\ndef I%d : Inst<\"i%[1]d $a, $b\", (ins GPR:$a, GPR:$b)> {\n  let Opcode{7-1} = %d;\n  int Cost = 3;\n}\n", i, i%128)
	}
	b.SetBytes(int64(td.Len()))
	b.ReportAllocs()
	for b.Loop() {
		mustRead(b, td.String())
	}
}
