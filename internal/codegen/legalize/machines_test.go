package legalize_test

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/rewrite"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// sketch builds the tables of a made-up machine. It borrows the prelude's rules and routines from a real one.
type sketch struct{ target.Description }

func newSketch(name string, pointer prim.Type, types ...prim.Type) *sketch {
	real := x86.Backend.Description
	pools := []target.Pool{{Types: append(types, pointer), Regs: []target.Reg{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}}}
	rules := []target.PassingRule{{Step: target.InRegisters}}
	s := &sketch{target.Description{Name: name, Pointer: pointer, Ops: real.Ops, Rules: real.Rules, LibCalls: real.LibCalls,
		Frame:  target.Frame{Align: 16},
		Tuning: target.Tuning{MaxInlineStores: 128},
		Conventions: []target.Convention{{Names: []string{""}, Arguments: pools, Results: pools,
			ArgumentRules: rules, ResultRules: rules, SlotBytes: pointer.Bytes()}},
	}}
	for _, t := range append(types, pointer, prim.I1) {
		s.Types = append(s.Types, target.LegalType{Type: t, Class: 1})
		s.has(t, prim.Void, op.Phi, op.Freeze, op.Opaque, op.Incoming, op.Result)
		if t != prim.I1 {
			s.has(t, prim.Void, op.Load, op.Store)
		}
	}
	s.has(prim.Void, prim.Void, op.Br, op.Brcond, op.Unreachable, op.Ret, op.Call)
	s.has(pointer, prim.Void, op.Add, op.Sub, op.And, op.Or, op.Xor, op.Shl, op.Lshr, op.Ashr, op.Eq, op.Ult, op.Slt, op.Cmpxchg)
	s.has(pointer, prim.I1, op.Zext)
	return s
}

func (s *sketch) has(first, second prim.Type, codes ...op.Code) {
	for _, code := range codes {
		s.Actions = append(s.Actions, target.Action{Op: code, Types: [2]prim.Type{first, second}, How: target.Legal})
	}
}

func (s *sketch) does(code op.Code, first, second prim.Type, how target.How, t prim.Type) {
	s.Actions = append(s.Actions, target.Action{Op: code, Types: [2]prim.Type{first, second}, How: how, Type: t})
}

func (s *sketch) lacksRoutines(codes ...op.Code) {
	s.LibCalls = slices.DeleteFunc(slices.Clone(s.LibCalls), func(c target.LibCall) bool { return slices.Contains(codes, c.Op) })
}

func (s *sketch) machine() *machine.Machine {
	slices.SortStableFunc(s.Actions, func(a, b target.Action) int { return cmp.Compare(a.Op, b.Op) })
	return machine.New(&s.Description, 0)
}

// bare is big-endian, and can neither multiply nor divide, nor select, nor hold a float.
func bare() *sketch {
	s := newSketch("bare", prim.I32)
	s.BigEndian = true
	s.has(prim.I32, prim.I8, op.Zextload, op.Truncstore)
	s.has(prim.I32, prim.I16, op.Sextload, op.Truncstore)
	s.lacksRoutines(op.Sdiv, op.Urem, op.Fptoui)
	return s
}

// plain has one integer type, and the instructions that most processors have, but none for 16 bits in memory.
func plain() *sketch {
	s := newSketch("plain", prim.I64, prim.F32, prim.F64)
	s.Tuning.MinJumpTableCases = 4
	s.has(prim.Void, prim.Void, op.IndirectBr)
	s.has(prim.I64, prim.Void, op.Mul, op.Mulhu, op.Udiv, op.Sdiv, op.Select, op.Ctlz, op.Rotr, op.Smax, op.AtomicAdd, op.AtomicLoad)
	s.has(prim.I1, prim.I64, op.Trunc)
	for _, t := range []prim.Type{prim.I8, prim.I32} {
		s.has(prim.I64, t, op.Zextload, op.Sextload, op.Truncstore)
	}
	s.has(prim.F64, prim.F32, op.Fpext)
	s.has(prim.F32, prim.F64, op.Fptrunc)
	s.has(prim.F64, prim.Void, op.Fdiv)
	s.does(op.Fdiv, prim.F32, prim.Void, target.Promote, prim.F64)
	for _, t := range []prim.Type{prim.F32, prim.F64} {
		s.has(t, prim.Void, op.Fadd, op.Fsub, op.Fmul, op.Foeq, op.Folt, op.Ftrunc)
		s.has(t, prim.I64, op.Sitofp)
		s.has(prim.I64, t, op.Fptosi)
	}
	return s
}

// narrow holds integers of every size, but computes with the two widest only.
func narrow() *sketch {
	s := newSketch("narrow", prim.I64, prim.I8, prim.I16, prim.I32, prim.F64)
	s.Tuning.Misaligned = true
	ints := []prim.Type{prim.I1, prim.I8, prim.I16, prim.I32, prim.I64}
	for i, t := range ints {
		for _, wider := range ints[i+1:] {
			s.has(t, wider, op.Trunc)
			s.has(wider, t, op.Anyext)
		}
	}
	for _, t := range ints[3:] {
		s.has(t, prim.Void, op.Add, op.Sub, op.And, op.Or, op.Xor, op.Shl, op.Lshr, op.Ashr, op.Eq, op.Ne, op.Ult, op.Slt,
			op.Mul, op.Select, op.Fshl, op.CtlzNonzero, op.CttzNonzero, op.Uaddo, op.Cmpxchg, op.Bswap)
	}
	s.has(prim.I32, prim.I8, op.Zextload)
	s.has(prim.I64, prim.F64, op.Bitcast)
	s.has(prim.F64, prim.I64, op.Bitcast)
	s.has(prim.I8, prim.Void, op.Cmpxchg)
	s.has(prim.I16, prim.Void, op.Cmpxchg)
	s.does(op.Zextload, prim.I64, prim.I8, target.Through, prim.I32)
	s.does(op.Sext, prim.I64, prim.I8, target.Through, prim.I32)
	s.does(op.Ctpop, prim.I32, prim.Void, target.Promote, prim.I64)
	s.does(op.Udiv, prim.I64, prim.Void, target.Call, prim.Void)
	return s
}

// preludeOnly keeps the real target's own rules from applying.
type preludeOnly struct{}

func (preludeOnly) Observe(rule target.RuleID, _ dag.Value, _ rewrite.Outcome) bool {
	return strings.Contains(x86.Backend.Description.Rules[rule].Place, "prelude/")
}

func newContext(m *machine.Machine, optimize bool) *rewrite.Context {
	return &rewrite.Context{Graph: dag.New(m.AllOps), Machine: m, Optimize: optimize, Observer: preludeOnly{},
		Matchers: rewrite.Matchers{Expand: x86.Backend.Expand}}
}
