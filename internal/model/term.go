package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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
)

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
	Legal  bool      // must be selectable in any phase
	Memory prim.Type // that an extending load or a truncating store names, or void

	// What a Variable is declared as, if anything.
	Immediate *Immediate
	Class     *Class
	Fixed     target.Reg
	Mode      *target.AddressMode
	IsFlags   bool
	Tied      bool
	Early     bool

	table uint8 // of Mode
	tv    *typeVar
	size  int // of the operands, with each shared term counted at each use
}

// Immediate restricts a constant. Its Accepts becomes a condition of whatever uses it.
type Immediate struct {
	Record   *tdlang.Record
	Ranged   bool
	Min, Max int64
	Unsigned bool
}

// Walk visits t and the terms whose values it uses, each once, operands first.
func (t *Term) Walk(visit func(*Term)) { t.walk(map[*Term]bool{}, visit) }

func (t *Term) walk(seen map[*Term]bool, visit func(*Term)) {
	if seen[t] {
		return
	}
	seen[t] = true
	if t.Kind != Width {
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
	return t.Kind != Instruction && t.Kind != Pooled
}

// IsConstant reports whether the builder is sure to fold t to a constant.
func (t *Term) IsConstant() bool {
	if t.Kind != Apply || t.IsScalarConstant() {
		return t.IsScalarConstant()
	}
	if len(t.Args) == 0 {
		return t.Op.Name == "const" || t.Op.Name == "undef" || t.Op.Name == "poison"
	}
	return t.Op.Pure() && !slices.ContainsFunc(t.Args, func(a *Term) bool { return !a.IsConstant() })
}

// FlagNames are the prelude's names for prim.Flags, from the lowest bit on.
var FlagNames = []string{"nsw", "nuw", "exact", "disjoint", "nneg", "nnan", "ninf", "nsz", "contract"}

// String spells the term, with fragments expanded.
func (t *Term) String() string { return t.spell(map[*Term]bool{}) }

func (t *Term) spell(seen map[*Term]bool) string {
	if t.Name != "" && seen[t] {
		return "$" + t.Name
	}
	seen[t] = true
	var head string
	switch t.Kind {
	case Literal:
		return strconv.FormatInt(t.Value, 10)
	case Variable:
		if t.Immediate != nil && !t.Immediate.Record.Anonymous() {
			return t.Immediate.Record.Name() + ":$" + t.Name
		}
		if t.Type != nil && t.Type.How == Concrete {
			return t.Type.Type.String() + ":$" + t.Name
		}
		return "$" + t.Name
	case Apply:
		head = t.Op.Name
	case Instruction:
		head = t.Inst.Name
	default:
		head = [...]string{Width: "width", KnownZeros: "known_zeros", SignBits: "sign_bits", Pooled: "pooled"}[t.Kind]
	}
	if t.Name != "" {
		head += ":$" + t.Name
	}
	var args []string
	if t.Memory != prim.Void {
		args = append(args, t.Memory.String())
	}
	for _, a := range t.Args {
		args = append(args, a.spell(seen))
	}
	s := "(" + strings.TrimSpace(head+" "+strings.Join(args, ", ")) + ")"
	for i, name := range FlagNames {
		if t.Flags>>i&1 != 0 {
			s = fmt.Sprintf("(%s %s)", name, s)
		}
	}
	if t.OneUse {
		s = "(oneuse " + s + ")"
	}
	if t.Legal {
		s = "(legal " + s + ")"
	}
	return s
}
