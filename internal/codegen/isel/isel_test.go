package isel_test

import (
	"fmt"
	"regexp"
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

func TestWhatIsFoldedAndDropped(t *testing.T) {
	const (
		load    = "%v = load i64, ptr %p; "
		sum     = "%r = xor i64 %v, %x; ret i64 %r"
		choice  = "%c = icmp ult i64 %v, %x; "
		folded  = `xorq \(%rdi\)`
		loaded  = `movq \(%rdi\)`
		cleared = `movl %e\w+, %e\w+`
	)
	for _, c := range []struct{ name, body, want, unwanted string }{
		{"a load", load + sum, folded, ""},
		{"not past a store", load + "store i8 0, ptr %q; " + sum, loaded, folded},
		{"not past a call", load + "call void @g(); " + sum, loaded, `xorq \(`},
		{"not past a fence", load + "fence acquire; " + sum, loaded, folded},
		{"not past a volatile load", load + "%w = load volatile i8, ptr %q; " + sum, loaded, folded},
		{"not a volatile load", "%v = load volatile i64, ptr %p; " + sum, loaded, folded},
		{"not into a later store", load + "%r = xor i64 %v, %x; store i8 0, ptr %q; store i64 %r, ptr %p; ret i64 0", "", `xorq %\w+, \(`},
		{"not into flags that are read after a store", load + choice + "store i8 0, ptr %q; %r = select i1 %c, i64 %x, i64 7; ret i64 %r", loaded, `cmpq.*\(`},
		{"not into flags that are computed twice", load + choice + "%r = select i1 %c, i64 %x, i64 7; store i64 %r, ptr %q; " +
			"%s = select i1 %c, i64 9, i64 %x; ret i64 %s", loaded, `cmpq.*\(`},
		{"no constant between flags and their reader", "%c = icmp ult i64 %x, 5; %r = select i1 %c, i64 0, i64 %x; ret i64 %r", `cmov`, `(?s)cmpq.*xorl.*cmov`},
		{"an address", "%a = getelementptr i64, ptr %p, i64 %x; %b = getelementptr i8, ptr %a, i64 -8; %r = load i64, ptr %b; ret i64 %r", `-8\(%rdi,%rdx,8\)`, ""},
		{"no displacement beyond the mode", "%a = getelementptr i8, ptr %p, i64 2147483648; %r = load i64, ptr %a; ret i64 %r", "", `2147483648\(`},
		{"an extension of a 32-bit result", "%v = load i32, ptr %p; %w = mul i32 %v, %v; %r = zext i32 %w to i64; ret i64 %r", "imull", cleared},
		{"no extension of a truncated value", "%w = mul i64 %x, %x; %v = trunc i64 %w to i32; %r = zext i32 %v to i64; ret i64 %r", cleared, ""},
		{"no extension after an instruction that keeps the upper half", "%y = trunc i64 %x to i32; %w = cmpxchg ptr %p, i32 %y, i32 1 seq_cst seq_cst; " +
			"%v = extractvalue {i32, i1} %w, 0; %r = zext i32 %v to i64; ret i64 %r", "(?s)cmpxchgl.*" + cleared, ""},
		{"a second division", load + "%a = sdiv i64 %v, %x; store i64 %a, ptr %q; %r = srem i64 %v, %x; ret i64 %r", "idivq", "(?s)idivq.*idivq"},
		{"no division with its operands exchanged", load + "%a = sdiv i64 %v, %x; store i64 %a, ptr %q; %r = srem i64 %x, %v; ret i64 %r", "(?s)idivq.*idivq", ""},
		{"the low half of a product", load + "%a = zext i64 %v to i128; %b = zext i64 %x to i128; %c = mul i128 %a, %b; store i128 %c, ptr %q; ret i64 0", " mulq", "imulq"},
		{"the low half of a product by a constant", "%a = zext i64 %x to i128; %c = mul i128 %a, 12345678901234567; store i128 %c, ptr %q; ret i64 0", " mulq", "imulq"},
		{"an address from the block before", "%a = getelementptr i64, ptr %p, i64 %x; %v = load i64, ptr %a; %c = icmp eq i64 %v, 7; " +
			"br i1 %c, label %set, label %end; set:; store i64 1, ptr %a; br label %end; end:; ret i64 0", `movq \$1, \(%rdi,%rdx,8\)`, "shlq|leaq"},
		{"a sum beside its flags", load + "%a = call {i64, i1} @llvm.sadd.with.overflow.i64(i64 %v, i64 %x); %s = extractvalue {i64, i1} %a, 0; " +
			"%c = extractvalue {i64, i1} %a, 1; store i1 %c, ptr %q; ret i64 %s", `(?s)addq.*seto`, `(?s)leaq|addq.*addq`},
		{"a comparison after a difference", load + "%d = sub i64 %v, %x; store i64 %d, ptr %q; " + choice + "%r = select i1 %c, i64 %x, i64 7; ret i64 %r", "subq", "cmpq"},
		{"no comparison after other flags", load + "%d = sub i64 %v, %x; %e = mul i64 %d, %d; store i64 %e, ptr %q; " + choice +
			"%r = select i1 %c, i64 %x, i64 7; ret i64 %r", "(?s)imulq.*cmpq", ""},
		{"a test of a sum", load + "%d = add i64 %v, %x; store i64 %d, ptr %q; %c = icmp eq i64 %d, 0; %r = select i1 %c, i64 %x, i64 7; ret i64 %r", "addq", "testq"},
		{"no test that reads the overflow", load + "%d = add i64 %v, %x; store i64 %d, ptr %q; %c = icmp sgt i64 %d, 0; " +
			"%r = select i1 %c, i64 %x, i64 7; ret i64 %r", "testq", ""},
		{"a pooled constant", "%v = sitofp i64 %x to double; %w = fmul double %v, 1.5; store double %w, ptr %q; ret i64 0", `mulsd \.Lconst`, ""},
	} {
		source := "declare void @g()\ndefine i64 @f(ptr %p, ptr %q, i64 %x) {\n" + strings.ReplaceAll(c.body, "; ", "\n") + "\n}\n"
		out, err := driver.Compile("f.ll", []byte(source), driver.Options{}, x86.Backend)
		text := strings.ReplaceAll(string(out), "\t", " ")
		if err != nil || !regexp.MustCompile(c.want).MatchString(text) || c.unwanted != "" && regexp.MustCompile(c.unwanted).MatchString(text) {
			t.Errorf("%s: want %q and not %q, got %v\n%s", c.name, c.want, c.unwanted, err, text)
		}
	}
}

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
	for root, value := range map[op.Code]func(g *dag.Graph, address dag.Value) dag.Value{
		op.Const: func(g *dag.Graph, _ dag.Value) dag.Value { return g.Int(prim.I64, 1<<40) },
		op.Mul:   func(g *dag.Graph, address dag.Value) dag.Value { return g.Op(op.Mul, prim.I64, address, address) },
	} {
		_, err := selectStore(&p, x86.Backend.Description, func(s *isel.Selector, v dag.Value) bool {
			if s.Op(v) == root {
				s.Address(0, v)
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
