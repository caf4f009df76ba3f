package model

import (
	"slices"
	"strconv"

	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// TermKind says what a term is.
type TermKind uint8

// The kinds of term. Those from Width on are the prelude's notations of the same names.
const (
	Variable TermKind = iota
	Literal
	Apply       // an operation
	Instruction // in the result of a Pat
	Width
	KnownZeros
	SignBits
	Pooled
	KnownOnes
	KnownNonzero
	KnownPowerOfTwo
	KnownNotNaN
	KnownNotPoison
	LaneCount
	AllLanes
	AnyLane
	PoisonLanes
	Nothing
	ShufflesCheaply
	HasRegister
	LaneNumbers
	UndefLanes
	NamedLanes
	KnownSetLanes
	KnownClearLanes
)

var notationNames = []string{Width: "width", KnownZeros: "known_zeros", SignBits: "sign_bits", Pooled: "pooled",
	KnownOnes: "known_ones", KnownNonzero: "known_nonzero", KnownPowerOfTwo: "known_power_of_two",
	KnownNotNaN: "known_not_nan", KnownNotPoison: "known_not_poison", LaneCount: "lane_count",
	AllLanes: "all_lanes", AnyLane: "any_lane", PoisonLanes: "poison_lanes", Nothing: "nothing",
	ShufflesCheaply: "shuffles_cheaply", HasRegister: "has_register",
	LaneNumbers: "lane_numbers", UndefLanes: "undef_lanes", NamedLanes: "named_lanes",
	KnownSetLanes: "known_set_lanes", KnownClearLanes: "known_clear_lanes"}

// IsFact reports whether a term of the kind asks an analysis about its operand.
func (k TermKind) IsFact() bool {
	return k == KnownZeros || k == SignBits || k >= KnownOnes && k <= KnownNotPoison || k == ShufflesCheaply || k == HasRegister
}

// GivesLanes reports whether a term of the kind is a constant whose lanes may differ.
func (k TermKind) GivesLanes() bool { return k == PoisonLanes || k >= LaneNumbers }

// IsLaneFact reports whether a term of the kind asks an analysis about each lane of its operand.
func (k TermKind) IsLaneFact() bool { return k == KnownSetLanes || k == KnownClearLanes }

// Measures reports whether a term of the kind is a number that follows from its operand's type.
func (k TermKind) Measures() bool { return k == Width || k == LaneCount }

// TestsLanes reports whether a term of the kind gathers the lanes of a constant into one truth value.
func (k TermKind) TestsLanes() bool { return k == AllLanes || k == AnyLane }

// Term is a part of a pattern, a result, a condition or a meaning.
// All uses of a name are the same *Term.
type Term struct {
	Kind  TermKind
	Name  string
	Op    *Op
	Inst  *Inst
	Args  []*Term
	Value int64 // of a Literal
	// Type says how to find the term's type, in the end.
	Type *TypeExpr

	Flags  prim.Flags
	OneUse bool
	// Unchanged marks a load that would give the same value at the root.
	Unchanged bool
	Legal     bool      // must be selectable in any phase
	Memory    prim.Type // that an extending load or a truncating store names, or void
	// MemoryModel is what the description states, if anything, where a rule's root is an atomic access or a fence.
	MemoryModel *MemoryModel

	// What a Variable is declared as, if anything.
	Immediate *Immediate
	Class     *Class
	Fixed     target.Reg
	Mode      *target.AddressMode
	IsFlags   bool
	Tied      bool
	Early     bool

	tiedTo string // the name of the result, unless that is the first
	table  uint8  // of Mode
	tv     *typeVar
	size   int // of the operands, with each shared term counted at each use
}

// Immediate restricts a constant. Its Accepts becomes a condition of whatever uses it.
type Immediate struct {
	Record   *tdlang.Record
	Ranged   bool
	Min, Max int64
	Unsigned bool
}

// Excludes reports whether n lies outside the range. A nil Immediate has none.
func (imm *Immediate) Excludes(n int64) bool {
	return imm != nil && imm.Ranged && (n < imm.Min || n > imm.Max)
}

// termSet is a set of terms that needs no map while it is small, as nearly all are.
type termSet struct {
	few  [24]*Term
	size int
	more map[*Term]bool
}

// add reports whether t is new.
func (s *termSet) add(t *Term) bool {
	switch {
	case slices.Contains(s.few[:s.size], t) || s.more[t]:
		return false
	case s.size < len(s.few):
		s.few[s.size] = t
		s.size++
	case s.more == nil:
		s.more = make(map[*Term]bool, 100) // it mostly holds the lanes of a vector
		s.more[t] = true
	default:
		s.more[t] = true
	}
	return true
}

// Walk visits t and the terms whose values it uses, each once, operands first.
func (t *Term) Walk(visit func(*Term)) { t.walk(&termSet{}, visit) }

func (t *Term) walk(seen *termSet, visit func(*Term)) {
	if !seen.add(t) {
		return
	}
	if !t.Kind.Measures() {
		for _, a := range t.Args {
			a.walk(seen, visit)
		}
	}
	visit(t)
}

func (t *Term) has(property func(*Term) bool) (found bool) {
	t.Walk(func(t *Term) { found = found || property(t) })
	return found
}

// IsScalarConstant reports whether a rule can compute t, as one lane, while it matches.
func (t *Term) IsScalarConstant() bool {
	switch t.Kind {
	case Variable:
		return t.Immediate != nil
	case Apply:
		return len(t.Args) > 0 && t.Op.Computable() && !slices.ContainsFunc(t.Args, func(a *Term) bool { return !a.IsScalarConstant() })
	}
	return t.Kind != Instruction && t.Kind != Pooled && !t.Kind.GivesLanes() && t.Kind != Nothing
}

// IsConstant reports whether the builder is sure to fold t to a constant.
func (t *Term) IsConstant() bool {
	if t.Kind != Apply || t.IsScalarConstant() {
		return t.IsScalarConstant() || t.Kind.GivesLanes()
	}
	if len(t.Args) == 0 {
		return t.Op.Name == "const" || t.Op.Name == "undef" || t.Op.Name == "poison"
	}
	return t.Op.Pure() && !slices.ContainsFunc(t.Args, func(a *Term) bool { return !a.IsConstant() })
}

// LiteralLanes returns the numbers of a build that has nothing else, or nil.
func (t *Term) LiteralLanes() (lanes []int64) {
	if !t.Is("build") {
		return nil
	}
	for _, a := range t.Args {
		if a.Kind != Literal {
			return nil
		}
		lanes = append(lanes, a.Value)
	}
	return lanes
}

// Is reports whether t applies the operation of a name.
func (t *Term) Is(name string) bool { return t.Kind == Apply && t.Op.Name == name }

// FlagNames are the prelude's names for prim.Flags, from the lowest bit on.
var FlagNames = []string{"nsw", "nuw", "exact", "disjoint", "nneg", "nnan", "ninf", "nsz", "contract", "reassoc", "arcp", "afn"}

// String spells the term, with fragments expanded.
func (t *Term) String() string { return string(t.spell(make([]byte, 0, 128), &termSet{})) }

func (t *Term) spell(out []byte, seen *termSet) []byte {
	switch {
	case t.Name != "" && !seen.add(t):
	case t.Kind == Literal:
		return strconv.AppendInt(out, t.Value, 10)
	case t.Kind != Variable:
		return t.spellCompound(out, seen)
	case t.Immediate != nil && !t.Immediate.Record.Anonymous():
		out = appendAll(out, t.Immediate.Record.Name(), ":")
	case t.Type != nil && t.Type.How == Concrete:
		out = appendAll(out, t.Type.Type.String(), ":")
	}
	return appendAll(out, "$", t.Name)
}

func (t *Term) spellCompound(out []byte, seen *termSet) []byte {
	depth := 0
	open := func(wanted bool, head ...string) {
		if wanted {
			out = appendAll(append(out, '('), head...)
			depth = depth + 1
		}
	}
	open(t.Legal, "legal ")
	open(t.OneUse, "oneuse ")
	open(t.Unchanged, "unchanged ")
	for i, name := range slices.Backward(FlagNames) {
		open(t.Flags>>i&1 != 0, name, " ")
	}
	open(true, t.operator())
	if t.Name != "" {
		out = appendAll(out, ":$", t.Name)
	}
	separator := " "
	if t.Memory != prim.Void {
		out = appendAll(out, separator, t.Memory.String())
		separator = ", "
	}
	for _, a := range t.Args {
		out = a.spell(appendAll(out, separator), seen)
		separator = ", "
	}
	for range depth {
		out = append(out, ')')
	}
	return out
}

func (t *Term) operator() string {
	switch t.Kind {
	case Apply:
		return t.Op.Name
	case Instruction:
		return t.Inst.Name
	}
	return notationNames[t.Kind]
}

func appendAll(out []byte, parts ...string) []byte {
	for _, part := range parts {
		out = append(out, part...)
	}
	return out
}
