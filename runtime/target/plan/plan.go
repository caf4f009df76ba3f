// Package plan chooses how to legalize a scalar operation that a processor does not have.
//
// The choice depends on the target's tables alone. So the legalizer, which builds what is chosen, and
// the generator, which looks for holes, both ask here. On a machine that has only ult, at 32 bits:
//
//	uge i8    Promote to i32    needs zext i8 to i32, and uge i32
//	uge i32   Inverse           needs ult i32, and xor i1
//
// Each step only has to come closer. A hole is an operation without a step, or one that needs itself.
package plan

import (
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// Key is an operation with the types on which its legality depends.
type Key struct {
	Op    opdef.Code
	Types [2]prim.Type
}

// Way is a kind of step.
type Way uint8

// The ways. Op, Type and Extension are the fields of the Step.
const (
	None  Way = iota // nothing can be done
	Rules            // try the Expansion rules, and if none applies ask AfterRules

	Call         // call the routine for Op
	Meaning      // build the operation's meaning
	Promote      // do it in the wider integer Type
	PromoteFloat // do it in the wider float Type
	Inverse      // negate the inverse comparison
	Swapped      // exchange the operands of the comparison
	SelectByMask // combine the two sides with the sign-extended condition
	ShiftInSteps // repeat shifts by the amounts that the machine has
	DivideInLoop // find one bit of the quotient in each round

	Through          // convert to Type first
	WiderInteger     // convert with Op between the float and the integer Type
	OtherExtension   // extend with Op
	ExtendInRegister // anyext, and then mask or shift
	NegatedZext      // sext of i1 is 0 - zext
	SelectOne        // zext of i1 is a choice of 1 or 0
	TestLowBit       // trunc to i1 is a comparison
	FloatToInt       // shift the significand
	WideToFloat      // convert the top 64 bits, and scale
	VectorToInt      // a bitcast, by lanes or words
	IntToVector      // the reverse
	AsInteger        // a bitcast, a load or a store by way of the integer of the same size
	ThroughMemory    // a bitcast by a store and a load

	AccessAs     // load or store the same bytes with a register of Type; a load has the Extension
	AccessBytes  // access the whole bytes that hold the value
	AccessHalves // make two narrower accesses
)

// Step says what takes the place of an operation.
type Step struct {
	Way       Way
	Op        opdef.Code
	Type      prim.Type
	Extension opdef.Extension
}

// Tables are a description's tables for one processor.
type Tables interface {
	Action(code opdef.Code, first, second prim.Type) *target.Action
	LibCall(code opdef.Code, first, second prim.Type) string
	// ShiftsByOne reports whether there is a step of one bit for a shift.
	ShiftsByOne(code opdef.Code, t prim.Type) bool
}

// Planner plans for one processor.
type Planner struct {
	// Ints lists the legal integer types but i1, from the narrowest on.
	Ints []prim.Type
	// Word is the last of them.
	Word prim.Type

	tables Tables
	ops    []opdef.Info
	codes
}

// New returns a planner. The legal types come from the fewest bits on.
// Of an operation's Meaning it matters only whether there is one.
func New(tables Tables, ops []opdef.Info, legalTypes []prim.Type, pointer prim.Type) *Planner {
	p := &Planner{tables: tables, ops: ops, codes: findCodes(ops), Word: pointer}
	for _, t := range legalTypes {
		if t.IsInt() && !t.IsVector() && t != prim.I1 {
			p.Ints = append(p.Ints, t)
			p.Word = t
		}
	}
	return p
}

// Parts returns the type and number of the registers that hold the bits of a scalar whose type is not legal.
func (p *Planner) Parts(t prim.Type) (part prim.Type, count int) {
	for _, u := range p.Ints {
		if u.Width() >= t.Width() {
			return u, 1
		}
	}
	return p.Word, (t.Width() + p.Word.Width() - 1) / p.Word.Width()
}

// ProductType returns a legal type of at least that many bits in which the machine multiplies, or void.
func (p *Planner) ProductType(bits int) prim.Type {
	for _, t := range p.Ints {
		if t.Width() >= max(bits, 32) && p.selects(p.primitive[prim.Mul], t, prim.Void) {
			return t
		}
	}
	return prim.Void
}

func (p *Planner) selects(code opdef.Code, first, second prim.Type) bool {
	return p.tables.Action(code, first, second).How == target.Legal
}

func keyOf(code opdef.Code, types ...prim.Type) Key {
	k := Key{Op: code}
	copy(k.Types[:], types)
	return k
}

// codes holds the codes of the prelude's operations that steps speak of. The generator cannot use
// the runtime's constants for them, since it writes those.
type codes struct {
	primitive                [prim.Uitofp + 1]opdef.Code
	load, store, truncstore  opdef.Code
	extendingLoad            [3]opdef.Code // by opdef.Extension
	mulhu, mulhs             opdef.Code
	rint, nearbyint          opdef.Code
	cttzNonzero              opdef.Code
	fune, funo               opdef.Code
	fole, fogt, foge         opdef.Code
	promotedWithCompensation []opdef.Code
}

func findCodes(ops []opdef.Info) (c codes) {
	for i := range ops {
		code := opdef.Code(i)
		c.primitive[ops[i].Prim] = code
		if slot := c.slot(ops[i].Name); slot != nil {
			*slot = code
		}
		if needsCompensation(ops[i].Name) {
			c.promotedWithCompensation = append(c.promotedWithCompensation, code)
		}
	}
	return c
}

func (c *codes) slot(name string) *opdef.Code {
	switch name {
	case "load":
		return &c.load
	case "store":
		return &c.store
	case "truncstore":
		return &c.truncstore
	case "anyextload":
		return &c.extendingLoad[opdef.AnyBits]
	case "zextload":
		return &c.extendingLoad[opdef.ZeroBits]
	case "sextload":
		return &c.extendingLoad[opdef.SignBits]
	case "mulhu":
		return &c.mulhu
	case "mulhs":
		return &c.mulhs
	case "rint":
		return &c.rint
	case "nearbyint":
		return &c.nearbyint
	case "cttz_nonzero":
		return &c.cttzNonzero
	case "fune":
		return &c.fune
	case "funo":
		return &c.funo
	case "fole":
		return &c.fole
	case "fogt":
		return &c.fogt
	case "foge":
		return &c.foge
	}
	return nil
}

// needsCompensation names the operations that have no Promotion, but which the legalizer can do
// in a wider type by moving the operands to its top, or by correcting the result.
func needsCompensation(name string) bool {
	switch name {
	case "select", "ctlz", "ctlz_nonzero", "cttz", "bswap", "bitreverse", "mulhu", "mulhs",
		"uaddo", "saddo", "ssubo", "umulo", "smulo", "uadd_sat", "sadd_sat", "ssub_sat", "ushl_sat", "sshl_sat":
		return true
	}
	return false
}
