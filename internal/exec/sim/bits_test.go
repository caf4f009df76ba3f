package sim_test

import (
	"io/fs"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/exec/sim"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

const fieldsSource = `
define i64 @f(i64 %a, i64 %b) {
entry:
  %limit = add i64 %b, 1
  br label %loop
loop:
  %n = phi i64 [ %a, %entry ], [ %next, %loop ]
  %x = phi i64 [ %b, %entry ], [ %flipped, %loop ]
  %half = lshr i64 %x, %n
  %signed = ashr i64 %x, %n
  %square = mul i64 %signed, %x
  %both = sub i64 %square, %half
  %flipped = xor i64 %both, 1500
  %next = add i64 %n, -1
  %done = icmp slt i64 %next, %limit
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %flipped
}`

// plant changes the first part of each form of an instruction.
func plant(t *testing.T, e *target.Encodings, mnemonic string, change func(form *target.Form, part *target.Part)) {
	at := slices.IndexFunc(e.Mnemonics, func(m target.Mnemonic) bool { return m.Name == mnemonic })
	if at < 0 {
		t.Fatalf("there is no %s", mnemonic)
	}
	for _, id := range e.Mnemonics[at].Forms {
		if form := &e.Forms[id]; len(form.Parts) > 0 {
			part := &e.Parts[form.Parts[0]]
			part.Fields = slices.Clone(part.Fields)
			change(form, part)
		}
	}
}

// The tables are changed after they were generated, as check would refuse most of these faults.
func TestWrongBitsShow(t *testing.T) {
	records, err := tdlang.Config{FS: targets.FS, Fallbacks: []fs.FS{targets.FS}}.Load("RISCV.td")
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(records, "RISCV.td")
	if err != nil {
		t.Fatal(err)
	}
	run := func(change func(*target.Encodings)) (int64, error) {
		backend, description := *riscv.Backend, *riscv.Backend.Description
		backend.Description = &description
		description.Encodings.Parts = slices.Clone(description.Encodings.Parts)
		change(&description.Encodings)
		program, err := sim.Compile(&compile.Job{Name: "f.ll", Source: []byte(fieldsSource)}, &backend, m)
		if err != nil {
			return 0, err
		}
		machine, err := program.NewMachine(1)
		if err != nil {
			return 0, err
		}
		machine.MaxSteps = 10_000
		results, err := machine.Call("f", i64(3), i64(-1))
		if err != nil {
			return 0, err
		}
		return results[0].Int(), nil
	}
	want := int64(-1)
	for n := int64(3); n >= 0; n-- {
		want = ((want>>n)*want - int64(uint64(want)>>n)) ^ 1500
	}
	if got, err := run(func(*target.Encodings) {}); got != want || err != nil {
		t.Fatalf("with the right bits: got %d and %v, want %d", got, err, want)
	}

	eachField := func(mnemonic string, operand uint8, change func(*target.Field)) func(*target.Encodings) {
		return func(e *target.Encodings) {
			plant(t, e, mnemonic, func(_ *target.Form, part *target.Part) {
				for i := range part.Fields {
					if part.Fields[i].Operand == operand {
						change(&part.Fields[i])
					}
				}
			})
		}
	}
	const bit30 = 1 << 30 // tells sra from srl
	for name, change := range map[string]func(*target.Encodings){
		"overlapping fields":    eachField("mul", 2, func(f *target.Field) { f.Rotate -= 3 }),
		"a truncated immediate": eachField("xori", 2, func(f *target.Field) { f.Mask &= 0xff }),
		"one opcode for two": func(e *target.Encodings) {
			plant(t, e, "sra", func(_ *target.Form, part *target.Part) { part.Fixed &^= bit30 })
		},
		"a branch's wrong scale": func(e *target.Encodings) {
			plant(t, e, "bge", func(form *target.Form, part *target.Part) {
				for i, f := range part.Fields {
					if e.Kinds[form.Operands[f.Operand]].Fixup != 0 {
						part.Fields[i].Mask <<= 5
						part.Fields[i].Rotate = (f.Rotate - 5) % 64
					}
				}
			})
		},
	} {
		got, err := run(change)
		if got == want && err == nil {
			t.Errorf("%s does not show", name)
		}
		t.Logf("%s: %d, %v", name, got, err)
	}
}
