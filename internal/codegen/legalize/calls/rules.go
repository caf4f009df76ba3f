package calls

// A convention's rules are tried in order on each value, until all its pieces have a place.
// With one register left, and the rules
//
//	AllInRegisters if it is wide
//	OnStack        if it is wide
//	InRegisters
//
// an i128 fails the first and goes on the stack by the second, and an i64 after it takes the register.

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/round"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// value is an argument or a result on its way through the rules.
type value struct {
	passing
	traits target.ValueTraits
	piece  prim.Type
	// carrier is the type of a piece in a register: a word for a float lane that is passed as an integer.
	carrier     prim.Type
	count, left int // of pieces
}

const (
	typeTraits = target.IsInteger | target.IsFloat | target.IsVector | target.IsWide |
		target.IsTwoWords | target.FillsWords | target.IsInLanes
	placeTraits = target.IsVariable | target.InVariadicCall | target.InLibraryCall | target.FollowsStack
)

func traitIf(holds bool, trait target.ValueTraits) target.ValueTraits {
	if holds {
		return trait
	}
	return 0
}

// start makes v the value p, and returns the first rule that concerns it.
// It remembers its answers, as nearly all values are of a few kinds.
func (v *value) start(by *registerTypes, p *module.Param, context target.ValueTraits) (firstRule int) {
	traits := context |
		traitIf(p.Extension != op.AnyBits, target.HasExtension) |
		traitIf(p.ByValue, target.IsByValue) |
		traitIf(p.StructReturn, target.IsResultAddress) |
		traitIf(p.InReg, target.IsInReg) |
		traitIf(p.StaticChain, target.IsStaticChain) |
		traitIf(p.IsMember, target.IsMember) |
		traitIf(p.Elements > 0, target.IsElement)
	for i := range by.starts {
		if known := &by.starts[i]; known.value.typ == p.Type && known.traits == traits {
			*v = known.value
			v.extension = p.Extension
			return known.rule
		}
	}
	v.passing = passing{by: by, cast: p.Type, extension: p.Extension}
	v.traits = traits
	v.cut(p.Type)
	for firstRule < len(by.rules) && !v.passes(&by.rules[firstRule]) {
		firstRule++
	}
	const mostRemembered = 16
	if len(by.starts) < mostRemembered {
		by.starts = append(by.starts, start{traits, *v, firstRule})
	}
	return firstRule
}

// start is how values of one kind set out.
type start struct {
	traits target.ValueTraits // but for those of the type
	value  value
	rule   int
}

// cut makes v a t, none of whose pieces has a place.
func (v *value) cut(t prim.Type) {
	piece, count, words := v.by.piecesOf(t)
	word := v.by.word
	size := naturalAlign(t)
	v.typ = t
	v.isWhole = piece == t
	v.piece, v.carrier = piece, piece
	v.count, v.left = count, count
	v.traits = v.traits&^typeTraits |
		traitIf(t.IsInt(), target.IsInteger) |
		traitIf(t.IsFloat(), target.IsFloat) |
		traitIf(t.IsVector(), target.IsVector) |
		traitIf(words, target.IsWide) |
		traitIf(size == 2*word.Bytes(), target.IsTwoWords) |
		traitIf(piece == word && size == count*word.Bytes(), target.FillsWords) |
		traitIf(v.by.inLanes(t), target.IsInLanes)
}

func (v *value) is(traits target.ValueTraits) bool { return v.traits&traits != 0 }

func (v *value) passes(r *target.PassingRule) bool {
	if v.traits&(r.If|r.Unless) != r.If {
		return false
	}
	if r.MinScalars > 0 && (v.piece.IsVector() || v.count < r.MinScalars) {
		return false
	}
	return (len(r.Types) == 0 || slices.Contains(r.Types, v.typ)) && !slices.Contains(r.OtherTypes, v.typ)
}

// poolFor returns the index of the pool on which a rule works, or -1 if that cannot take v.
func (v *value) poolFor(c *convention, r *target.PassingRule) int {
	pool := r.Pool - 1
	if pool < 0 {
		pool = v.by.poolOf(v.carrier)
	} else if !slices.Contains(v.by.pools[pool].Types, v.carrier) {
		return -1
	}
	switch {
	case pool < 0, v.is(target.IsByValue):
		return -1
	case v.is(target.InVariadicCall) && !saves(&v.by.pools[pool], v.carrier):
		return -1
	case v.is(target.IsVariable) && !c.takesUnnamed(pool):
		return -1
	}
	return pool
}

// saves reports whether a variadic function would find all of a t that came in one of the pool's registers.
func saves(pool *target.Pool, t prim.Type) bool {
	return pool.SaveAs == prim.Void || t.Bytes() <= pool.SaveAs.Bytes()
}

// convert takes a step that changes a value. Once a piece has a place, the type stays.
func (l *Lowerer) convert(v *value, c *convention, r *target.PassingRule) {
	switch {
	case r.Step == target.AsInteger || r.Step == target.AsIntegerInRegisters:
		if v.piece.IsFloat() && v.is(target.IsInLanes) {
			v.carrier = v.by.word
		} else if v.piece.IsFloat() && v.left == v.count {
			v.by = &c.integers
			v.cut(v.typ)
		}
	case v.left < v.count || v.byAddress:
	case r.Step == target.ByAddress:
		v.start(&c.arguments, &module.Param{Type: l.m.Pointer}, v.traits&placeTraits)
		v.byAddress = true
	case v.is(target.IsByValue):
	case r.Step == target.Reinterpret:
		if v.cast == v.typ {
			v.cast = r.Type
			v.cut(r.Type)
		}
	case v.typ.IsInt():
		if r.Step == target.ZeroExtend && !v.is(target.HasExtension) {
			v.extension = op.ZeroBits
		} else if r.Step == target.SignExtend && (v.is(target.InLibraryCall) || !v.is(target.HasExtension)) {
			v.extension = op.SignBits
		}
		v.traits |= traitIf(v.extension != op.AnyBits, target.HasExtension)
		if r.Type.Wider(v.typ) {
			v.cut(r.Type)
		}
	}
}

// place gives locations to the pieces of p.
func (l *Lowerer) place(a *layout, c *convention, by *registerTypes, p *module.Param, context target.ValueTraits) {
	var v value
	first := v.start(by, p, context|traitIf(a.onStack, target.FollowsStack))
	for i := first; i < len(by.rules) && v.left > 0; i++ {
		r := &by.rules[i]
		if !v.passes(r) {
			continue
		}
		switch r.Step {
		case target.InRegisters, target.AllInRegisters, target.SkipRegisters, target.CloseRegisters:
			if pool := v.poolFor(c, r); pool >= 0 {
				l.usePool(a, &v, p, r, pool)
			}
		case target.OnStack:
			l.putOnStack(a, c, &v, p, cmp.Or(r.Align, l.wholeAlign(v.piece, v.count)))
		case target.PackedOnStack:
			l.pack(a, c, &v, p)
		case target.PassedOtherwise:
			a.foreign = cmp.Or(a.foreign, describeForeign(r, p.Type, by == &c.results))
		case target.OnRegisterStack:
			if a.stacked < r.Depth && v.left == v.count {
				a.stacked++
				v.isStacked = true
				v.left = 0
			}
		case target.AsIntegerInRegisters:
			if pool := by.poolOf(by.word); pool >= 0 && a.used[pool] < len(by.pools[pool].Regs) {
				l.convert(&v, c, r)
			}
		default:
			l.convert(&v, c, r)
		}
	}
	if v.left > 0 {
		l.putOnStack(a, c, &v, p, 1)
	}
	if a.foreign == "" && by.overlooks(p.Type) {
		a.foreign = describeForeign(&target.PassingRule{}, p.Type, by == &c.results)
	}
	a.copies = a.copies || v.byAddress
	a.diverted = a.diverted || v.byAddress && !p.ByValue || v.by != by || v.carrier != v.piece
	v.end = len(a.locations)
	a.values = append(a.values, v.passing)
}

// usePool takes a step that concerns registers.
func (l *Lowerer) usePool(a *layout, v *value, p *module.Param, r *target.PassingRule, pool int) {
	regs := v.by.pools[pool].Regs
	free := len(regs) - a.used[pool]
	switch r.Step {
	case target.SkipRegisters:
		aligned := round.Up(int64(a.used[pool]), int64(l.registerAlign(v, r)))
		a.used[pool] = min(int(aligned), len(regs))
		return
	case target.CloseRegisters:
		a.used[pool] = len(regs)
		return
	case target.AllInRegisters:
		needed := v.left
		if r.If&target.IsElement != 0 {
			// The elements before this one have taken registers for all, or none.
			if p.Offset > 0 && a.locations[len(a.locations)-1].reg == 0 {
				return
			}
			if p.Offset == 0 {
				needed *= int(p.Elements)
			}
		}
		if free < needed {
			return
		}
	}
	for range min(free, v.left) {
		a.locations = append(a.locations, location{typ: v.carrier, reg: regs[a.used[pool]]})
		if l.m.HasTuples {
			l.skipOverlaps(a, v.by.pools, regs[a.used[pool]])
		} else {
			a.used[pool]++
		}
		v.left--
	}
}

// registerAlign returns the multiple to which SkipRegisters skips.
func (l *Lowerer) registerAlign(v *value, r *target.PassingRule) int {
	return cmp.Or(r.Align, max(l.wholeAlign(v.piece, v.count)/v.piece.Bytes(), 1))
}

// putOnStack gives a slot to each piece that is left. If that is all of them, the first is aligned.
func (l *Lowerer) putOnStack(a *layout, c *convention, v *value, p *module.Param, align int) {
	if v.is(target.IsByValue) {
		a.locations = append(a.locations, location{offset: a.reserve(c, int64(p.Size), p.Align)})
		v.left = 0
		return
	}
	if v.left == v.count {
		a.reserve(c, 0, align)
	}
	for ; v.left > 0; v.left-- {
		offset := a.reserve(c, int64(v.piece.Bytes()), naturalAlign(v.piece))
		a.locations = append(a.locations, location{typ: v.piece, offset: offset + l.padding(v.piece, c.SlotBytes)})
	}
	a.onStack = true
	a.packedEnd = 0
}

// pack puts an element on the stack right after the one before it.
func (l *Lowerer) pack(a *layout, c *convention, v *value, p *module.Param) {
	if !v.is(target.IsElement) {
		l.putOnStack(a, c, v, p, 1)
		return
	}
	v.unbox(p)
	if p.Offset == 0 || a.packedEnd == 0 {
		a.packedEnd = a.reserve(c, 0, min(cmp.Or(p.Align, naturalAlign(v.typ)), l.m.Frame.Align))
	}
	for ; v.left > 0; v.left-- {
		a.locations = append(a.locations, location{typ: v.piece, offset: a.packedEnd})
		a.packedEnd += int64(v.piece.Bytes())
	}
	a.bytes = round.Up(a.packedEnd, int64(c.SlotBytes))
	a.onStack = true
}

// skipOverlaps moves each pool past the last of its registers that shares a unit with one that is taken.
func (l *Lowerer) skipOverlaps(a *layout, pools []target.Pool, taken target.Reg) {
	for pool := range pools {
		for i, r := range pools[pool].Regs {
			if l.m.Overlap(r, taken) {
				a.used[pool] = max(a.used[pool], i+1)
			}
		}
	}
}
