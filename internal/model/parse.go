package model

import (
	"fmt"
	"maps"

	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/tdlang"
)

// scope reads the dags of one record into terms, and infers their types.
type scope struct {
	*builder
	solver
	names map[string]*Term
	// binds is set while a new name declares a variable.
	binds bool
	// allowsInsts is set in the result of a Pat.
	allowsInsts bool
	terms       []*Term
	// wishes are constraints that a well-typed graph does not promise, so a pattern must test them.
	wishes []func()
	// accepts holds the conditions of the immediates.
	accepts []*Term
	// conditions holds those and all others.
	conditions []*Term
	// laneConditions holds the operands of all_lanes and any_lane.
	laneConditions []*Term
	// variables are the type variables that annotations have named.
	variables map[*tdlang.Record]*typeVar
	depth     int
}

const (
	maxTermDepth = 100
	maxTerms     = 5000
	// maxSize bounds the work of whatever follows each use of a shared term.
	maxSize = 100_000
)

func (b *builder) newScope() *scope {
	return &scope{builder: b, names: map[string]*Term{}, variables: map[*tdlang.Record]*typeVar{}}
}

func (s *scope) newTerm(t Term) *Term {
	if len(s.terms) > maxTerms {
		failf("a record has at most %d terms once its fragments are expanded", maxTerms)
	}
	t.tv = newTypeVar()
	s.terms = append(s.terms, &t)
	return &t
}

func (s *scope) term(d *tdlang.Dag) *Term { return s.argument(tdlang.Arg{Value: d}) }

func (s *scope) argument(arg tdlang.Arg) *Term {
	switch value := arg.Value.(type) {
	case tdlang.Unset:
		return s.variable(arg.Name)
	case tdlang.Int:
		return s.named(arg.Name, s.newTerm(Term{Kind: Literal, Value: int64(value)}))
	case tdlang.String:
		return s.named(arg.Name, s.decimal(string(value)))
	case *tdlang.Record:
		return s.leaf(value, arg.Name)
	case *tdlang.Dag:
		s.depth++
		if s.depth > maxTermDepth {
			failf("terms and fragments nest at most %d deep", maxTermDepth)
		}
		t := s.named(arg.Name, s.named(value.Name, s.compound(value)))
		t.size = 0
		for _, a := range t.Args {
			t.size += 1 + a.size
			if t.Kind != Instruction && (a.Kind == Instruction || a.Kind == Pooled) {
				failf("%s can only be an input of an instruction", a)
			}
		}
		if t.size > maxSize {
			failf("a term is too large: written out in full it has over %d parts", maxSize)
		}
		s.depth--
		return t
	}
	failf("%s cannot stand in a term", arg.Value)
	return nil
}

func (s *scope) named(name string, t *Term) *Term {
	if name == "" {
		return t
	}
	if s.names[name] != nil {
		failf("$%s names two terms; write only $%s to use the first again", name, name)
	}
	s.names[name] = t
	if t.Name == "" {
		t.Name = name
	}
	return t
}

func (s *scope) variable(name string) *Term {
	if t := s.names[name]; t != nil {
		return t
	}
	if !s.binds {
		failf("$%s is not bound%s", name, suggest.Hint(name, maps.Keys(s.names)))
	}
	return s.named(name, s.newTerm(Term{Kind: Variable}))
}

// leaf reads RECORD:$name.
func (s *scope) leaf(r *tdlang.Record, name string) *Term {
	switch {
	case r.IsA("Op"):
		if t := s.names[name]; t != nil && t.Op == s.ops[r] {
			return t
		}
		return s.named(name, s.apply(s.ops[r], nil))
	case r.IsA("Type"):
		return s.annotate(s.variable(name), r)
	case r.IsA("FlagsRegister") && name == "":
		name = r.Name()
	}
	fresh := s.names[name] == nil
	t := s.variable(name)
	if !fresh {
		return t
	}
	switch {
	case r.IsA("Immediate"):
		s.immediate(t, r)
	case r.IsA("RegisterClass"):
		t.Class = s.classes[r]
	case r.IsA("Fixed"):
		t.Class = s.classes[ref(r, "Registers")]
		t.Fixed = s.member(ref(r, "Registers"), ref(r, "Register"))
	case r.IsA("FlagsRegister"):
		t.IsFlags = true
		s.annotate(t, ref(r, "Type"))
	case r.IsA("Addresses"):
		t.table = s.modes[r]
		t.Mode = &s.Tables.AddressModes[t.table]
		s.annotate(t, refs(ref(r, "Registers"), "Types")[0])
	default:
		failf("%s is no type, immediate, register class or address mode", r)
	}
	return t
}

func (s *scope) immediate(t *Term, r *tdlang.Record) {
	t.Immediate = &Immediate{Record: r, Unsigned: flag(r, "Unsigned")}
	if bounds := numbers(r, "Range"); len(bounds) > 0 {
		if len(bounds) != 2 || bounds[0] > bounds[1] || t.Immediate.Unsigned && bounds[0] < 0 {
			failf("the range of %s holds no value", r)
		}
		t.Immediate.Ranged = true
		t.Immediate.Min = bounds[0]
		t.Immediate.Max = bounds[1]
	}
	if accepts := stated(r, "Accepts"); accepts != nil {
		s.wishes = append(s.wishes, func() {
			s.within(map[string]*Term{"value": t}, func() { s.accepts = append(s.accepts, s.condition(accepts)) })
		})
	}
}

// within reads the body of a fragment or an immediate, which sees only its own names.
func (s *scope) within(names map[string]*Term, read func()) {
	outer, binds := s.names, s.binds
	s.names, s.binds = names, false
	read()
	s.names, s.binds = outer, binds
}

func (s *scope) condition(d *tdlang.Dag) *Term {
	t := s.term(d)
	if !t.IsScalarConstant() {
		failf("the condition %s may use only immediates, numbers, width, known_zeros and other facts, all_lanes, any_lane and operations on single lanes", t)
	}
	s.conditions = append(s.conditions, t)
	return t
}

func (s *scope) annotate(t *Term, typ *tdlang.Record) *Term {
	s.wishes = append(s.wishes, func() {
		why := func() (string, *tdlang.Record) { return fmt.Sprintf("%s is declared as %s", t.brief(), typ), nil }
		s.unify(t.tv, s.instantiate(typ, s.variables, why, 0))
	})
	return t
}

func (t *Term) brief() string {
	switch {
	case t.Name != "":
		return "$" + t.Name
	case t.Kind == Apply:
		return "(" + t.Op.Name + " ...)"
	}
	return t.String()
}

func (s *scope) compound(d *tdlang.Dag) *Term {
	operator, ok := d.Operator.(*tdlang.Record)
	switch {
	case !ok:
	case operator.IsA("Op"):
		return s.apply(s.ops[operator], d.Args)
	case operator.IsA("Fragment"):
		return s.fragment(operator, d.Args)
	case operator.IsA("Type"):
		return s.annotate(s.only(d), operator)
	case operator.IsA("NodeFlag"):
		t := s.operation(d)
		t.Flags |= prim.Flags(ranged(operator, "Mask", 1, 1<<len(FlagNames)-1))
		return t
	case operator.IsA("Notation"):
		return s.notation(operator.Name(), d)
	case operator.IsA("Inst") && s.allowsInsts:
		t := s.newTerm(Term{Kind: Instruction, Inst: s.insts[operator]})
		t.Args = s.arguments(operator, d.Args, len(t.Inst.Inputs), false)
		return t
	case operator.IsA("Inst"):
		failf("the instruction %s can stand only in the result of a Pat", operator)
	}
	failf("%s is no operation", d.Operator)
	return nil
}

func (s *scope) only(d *tdlang.Dag) *Term { return s.arguments(d.Operator, d.Args, 1, false)[0] }

func (s *scope) operation(d *tdlang.Dag) *Term {
	t := s.only(d)
	if t.Kind != Apply {
		failf("%s needs an operation, but has %s", d.Operator, t)
	}
	return t
}

func (s *scope) arguments(operator tdlang.Value, args []tdlang.Arg, want int, orMore bool) []*Term {
	if len(args) != want && !(orMore && len(args) > want) {
		failf("%s takes %s, but has %d", operator, count(want, "operand"), len(args))
	}
	terms := make([]*Term, len(args))
	for i, arg := range args {
		terms[i] = s.argument(arg)
	}
	return terms
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (s *scope) apply(o *Op, args []tdlang.Arg) *Term {
	if o == nil || o.signature == nil {
		failf("an operation is used that is faulty, or not yet defined")
	}
	t := Term{Kind: Apply, Op: o}
	if o.Narrowing && len(args) > 0 && args[0].Name == "" {
		if memory, ok := args[0].Value.(*tdlang.Record); ok && memory.IsA("ValueType") {
			t.Memory, args = typeOf(memory), args[1:]
			if !t.Memory.IsInt() {
				failf("the type in memory of %s must be an integer, but is %s", o.Name, t.Memory)
			}
		}
	}
	t.Args = s.arguments(o.Record, args, len(o.signature.operands), o.Is(opdef.Variadic))
	term := s.newTerm(t)
	s.constrain(o.signature, term, term.Args)
	return term
}

type fragment struct {
	signature *signature
	body      *tdlang.Dag
}

func (s *scope) fragment(r *tdlang.Record, args []tdlang.Arg) (body *Term) {
	f := s.fragments[r]()
	sig := f.signature
	terms := s.arguments(r, args, len(sig.operands), false)
	names := map[string]*Term{}
	for i, t := range terms {
		names[sig.names[i]] = t
	}
	first := len(s.terms)
	s.within(names, func() { body = s.term(f.body) })
	for _, t := range s.terms[first:] {
		t.Name = "" // a fragment's own names would clash with its user's
	}
	s.wishes = append(s.wishes, func() { s.constrain(sig, body, terms) })
	return body
}

// grantWishes adds the constraints that were put off.
func (s *scope) grantWishes() {
	for len(s.wishes) > 0 {
		wish := s.wishes[0]
		s.wishes = s.wishes[1:]
		wish()
	}
}
