package isel_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/codegen/isel"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// selectStore selects a function that stores a value, for a description that may be changed.
func selectStore(p *isel.Pass, d *target.Description, match isel.Matcher, value func(g *dag.Graph, address dag.Value) dag.Value) (insts []string, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fault.(*module.Error)
		}
	}()
	g, _ := dagtest.Empty()
	address := g.Make(op.Incoming, prim.I64, 0, 1)
	v := value(g, address)
	g.Store(dag.NewAccess(g.Type(v), 1), v, address)
	g.Make(op.Unreachable, prim.Void, 0, 0)
	var f mir.Function
	p.Run(&rewrite.Context{Graph: g, Machine: machine.New(d, 0)}, match, &f)
	for _, inst := range f.Blocks[f.Order[0]].Insts {
		if inst.Op == mir.Undefined {
			insts = append(insts, "undefined")
		} else if inst.Op >= target.FirstOpcode {
			insts = append(insts, f.Info(&inst).Name)
		}
	}
	return insts, nil
}

// Freeze is an alias, and the allocator gives each use of an undefined register whatever is at hand.
// So the walk before selection must fold the freeze of what has only just become undef.
func TestFrozenUndefHasOneValue(t *testing.T) {
	insts, err := selectStore(new(isel.Pass), x86.Backend.Description, x86.Backend.Select, func(g *dag.Graph, _ dag.Value) dag.Value {
		later := g.Placeholder(prim.I64)
		frozen := g.Op(op.Freeze, prim.I32, g.Op(op.Trunc, prim.I32, later))
		g.Replace(later, g.Undef(prim.I64))
		g.Walk(func(dag.Value) {})
		g.AtEnd(g.Entry)
		return frozen
	})
	if err != nil || slices.Contains(insts, "undefined") {
		t.Errorf("got %v, %v", insts, err)
	}
}

func TestExtensionStaysWhereSpillsLoseTheZeros(t *testing.T) {
	for _, narrowSpills := range []bool{false, true} {
		d := *x86.Backend.Description
		d.Classes = slices.Clone(d.Classes)
		id := slices.IndexFunc(d.Classes, func(c target.Class) bool { return c.Name == "GR16" })
		if narrowSpills {
			d.Classes[id].Holder = target.ClassID(id)
		}
		insts, err := selectStore(new(isel.Pass), &d, x86.Backend.Select, func(g *dag.Graph, address dag.Value) dag.Value {
			half := g.Op(op.Trunc, prim.I16, address)
			return g.Op(op.Zext, prim.I64, g.Op(op.Anyext, prim.I32, g.Op(op.Mul, prim.I16, half, half)))
		})
		if err != nil || slices.Contains(insts, "MOVZX64_32rr") != narrowSpills {
			t.Errorf("with narrow spills %v: got %v, %v", narrowSpills, insts, err)
		}
	}
}

func TestPatternsThatNeedThemselvesAreReported(t *testing.T) {
	var p isel.Pass
	load := target.Opcode(slices.IndexFunc(x86.Backend.Description.Insts, func(i target.Inst) bool { return i.Name == "MOV64rm" }))
	for root, value := range map[op.Code]func(g *dag.Graph, address dag.Value) dag.Value{
		op.Const: func(g *dag.Graph, _ dag.Value) dag.Value { return g.Int(prim.I64, 1<<40) },
		op.Mul:   func(g *dag.Graph, address dag.Value) dag.Value { return g.Op(op.Mul, prim.I64, address, address) },
	} {
		_, err := selectStore(&p, x86.Backend.Description, func(s *isel.Selector, v dag.Value) bool {
			if s.Op(v) == root {
				s.Start(load, mir.AddressParts).Address(v)
				return true
			}
			return x86.Backend.Select(s, v)
		}, value)
		if !strings.Contains(fmt.Sprint(err), "whose pattern") {
			t.Errorf("got %v, want an error about the pattern", err)
		}
		// The pass serves again afterwards.
		if insts, err := selectStore(&p, x86.Backend.Description, x86.Backend.Select, value); err != nil || len(insts) != 2 {
			t.Errorf("afterwards got %v, %v", insts, err)
		}
	}
}

// All loads come first here, which in that order would need more registers than there are.
func TestLongBlocksComputeValuesAtTheirUsers(t *testing.T) {
	var loads, sums string
	for i := range 40 {
		loads += fmt.Sprintf("%%p%d = getelementptr i8, ptr %%p, i64 %d\n%%b%[1]d = load i8, ptr %%p%[1]d\n%%v%[1]d = zext i8 %%b%[1]d to i64\n", i, 3*i)
		sums += fmt.Sprintf("%%s%d = mul i64 %%s%d, %%v%[2]d\n", i+1, i)
	}
	for barrier, spills := range map[string]bool{"": false, "store i8 0, ptr %q\n": true} {
		source := "define i64 @f(ptr %p, ptr %q, i64 %s0) {\n" + loads + barrier + sums + "ret i64 %s40\n}\n"
		out, err := driver.Compile("f.ll", []byte(source), driver.Options{Verify: true}, x86.Backend)
		if err != nil || strings.Contains(string(out), "(%rsp)") != spills {
			t.Errorf("with %q between: want spills to be %v, got %v\n%s", barrier, spills, err, out)
		}
	}
}

// The push lies on a path without calls, which could otherwise do without the frame.
func TestIntrinsicsThatPushFindTheFrameByItsPointer(t *testing.T) {
	for _, call := range []string{"i32 @llvm.get.rounding()", "i64 @llvm.x86.flags.read.u64()", "void @llvm.x86.flags.write.u64(i64 2)"} {
		for _, pointer := range []string{"none", "non-leaf"} {
			source := fmt.Sprintf("declare %s\ndefine void @f(i1 %%c) uwtable \"frame-pointer\"=%q {\nbr i1 %%c, label %%a, label %%b\n"+
				"a:\ncall %s\nret void\nb:\nret void\n}\n", strings.Replace(call, " 2", "", 1), pointer, call)
			out, err := driver.Compile("f.ll", []byte(source), driver.Options{Verify: true}, x86.Backend)
			_, framed, _ := strings.Cut(string(out), ".cfi_def_cfa\t6, 16")
			if err != nil || !strings.Contains(framed, "push") {
				t.Errorf("%s with frame-pointer=%s: %v\n%s", call, pointer, err, out)
			}
		}
	}
}

func TestConstantsLeaveLoopsUnlessTheyAreCopied(t *testing.T) {
	const large = "81985529216486895"
	for user, hoisted := range map[string]bool{"mul i64 %x, " + large: true, "shl i64 " + large + ", %x": false} {
		source := "define void @f(ptr %p) {\nbr label %loop\nloop:\n%x = load volatile i64, ptr %p\n%y = " + user +
			"\nstore volatile i64 %y, ptr %p\nbr label %loop\n}\n"
		out, err := driver.Compile("f.ll", []byte(source), driver.Options{Verify: true}, x86.Backend)
		before, _, _ := strings.Cut(string(out), ".LBB0_")
		if err != nil || strings.Contains(before, large) != hoisted {
			t.Errorf("%s: want hoisted to be %v, got %v\n%s", user, hoisted, err, out)
		}
	}
}

// Folding one constant gives the user new operands, among which the other must be found again.
func TestOneConstantIsFoldedAndAnotherShared(t *testing.T) {
	const source = `define double @f(double %x) "target-features"="+avx,+fma" {
		%a = call double @llvm.fma.f64(double 3.1, double 5.1, double %x)
		%b = call double @llvm.fma.f64(double 3.1, double 5.1, double %a)
		%c = call double @llvm.fma.f64(double 3.1, double 5.1, double %b)
		ret double %c
	}`
	out, err := driver.Compile("f.ll", []byte(source), driver.Options{Verify: true}, x86.Backend)
	if loads := strings.Count(string(out), "(%rip)"); err != nil || loads != 4 {
		t.Errorf("got %d reads of the pool, want 4: %v\n%s", loads, err, out)
	}
}
