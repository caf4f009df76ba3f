package calls

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// A location is where one piece travels: in a register, or else on the stack.
// An argument that is passed by value has one location, without a type.
type location struct {
	typ    prim.Type
	reg    target.Reg
	offset int64
}

// layout gives locations to a list of arguments or results.
type layout struct {
	locations []location
	ends      []int            // for each value, where its locations end
	by        []*registerTypes // for each value, what it is cut for
	used      []int            // registers of each pool
	bytes     int64            // of stack
	align     int              // that the stack needs
	// copies is set where an argument is the address of a copy in the caller's frame.
	copies bool
	// diverted is set where a value that is not byval goes by its address, or in another pool's registers.
	diverted bool
}

// signature says where a function's arguments and results travel.
type signature struct {
	convention         *convention
	arguments, results layout
	// indirect is set where the results do not fit the registers. They then go to
	// memory, whose address is an extra first argument.
	indirect bool
	// privateResult is the type of a result that other compilers put elsewhere, or void.
	privateResult prim.Type
}

func (a *layout) reset(pools int) {
	*a = layout{
		locations: a.locations[:0],
		ends:      a.ends[:0],
		by:        a.by[:0],
		used:      append(a.used[:0], make([]int, pools)...),
	}
}

// span returns the range of locations that value i has.
func (a *layout) span(i int) (start, end int) {
	if i > 0 {
		start = a.ends[i-1]
	}
	return start, a.ends[i]
}

func (l *Lowerer) assign(s *signature, from *module.Signature) {
	c := l.conventionNamed(from.Convention)
	s.convention = c
	s.results.reset(len(c.Results))
	for i := range from.Results {
		l.assignValue(&s.results, c, &c.results, &from.Results[i], false, false)
	}
	s.findPrivateResult()
	s.arguments.reset(len(c.Arguments))
	tooManyResults := c.MaxResults > 0 && len(s.results.locations) > c.MaxResults
	s.indirect = s.results.bytes > 0 || tooManyResults
	if s.indirect {
		s.results.reset(len(c.Results))
		l.assignValue(&s.arguments, c, &c.arguments, &module.Param{Type: l.m.Pointer}, false, false)
	}
	for i := range from.Params {
		p := &from.Params[i]
		by := &c.arguments
		unnamed := from.Variadic && i >= from.Fixed
		if c.byReference(p) {
			s.arguments.copies = true
			s.arguments.diverted = s.arguments.diverted || !p.ByValue
			p = &module.Param{Type: l.m.Pointer}
		} else if c.FloatsFallBack && p.Type.IsFloat() && !by.inLanes(p.Type) {
			onlyWordsLeft := !s.arguments.fits(by, p.Type) && s.arguments.fits(by, by.word)
			if unnamed || onlyWordsLeft {
				s.arguments.diverted = true
				by = &c.integers
			}
		}
		l.assignValue(&s.arguments, c, by, p, from.Variadic, unnamed)
	}
}

// take gives a t the next register of a pool.
func (a *layout) take(by *registerTypes, pool int, t prim.Type) {
	a.locations = append(a.locations, location{typ: t, reg: by.pools[pool].Regs[a.used[pool]]})
	a.used[pool]++
}

// fits reports whether there are registers left for all of a t.
func (a *layout) fits(by *registerTypes, t prim.Type) bool {
	piece, count, _ := by.piecesOf(t)
	pool := by.poolOf(piece)
	return pool >= 0 && a.used[pool]+count <= len(by.pools[pool].Regs)
}

// byReference reports whether the address of a copy is passed in an argument's place.
func (c *convention) byReference(p *module.Param) bool {
	if c.MaxWords == 0 || p.ByValue {
		return c.MaxWords > 0
	}
	piece, count, _ := c.arguments.piecesOf(p.Type)
	return p.Type.IsInt() && !piece.IsVector() && count > c.MaxWords
}

// staysWhole reports whether the words of a wide integer are all in registers or all on the stack.
func (c *convention) staysWhole(p *module.Param) bool {
	return c.SplitWhole && (c.WholeType == prim.Void || c.WholeType == p.Type && !p.IsMember)
}

// hidden returns how many arguments come before those of the source.
func (s *signature) hidden() int {
	if s.indirect {
		return 1
	}
	return 0
}

// extendedType returns p's type after zeroext or signext.
func (c *convention) extendedType(p *module.Param) prim.Type {
	if p.Extension != op.AnyBits && p.Type.IsInt() && c.ExtendTo.Wider(p.Type) {
		return c.ExtendTo
	}
	return p.Type
}

// assignValue gives the pieces of p the next registers of their pool, and the stack when those run out.
func (l *Lowerer) assignValue(a *layout, c *convention, by *registerTypes, p *module.Param, variadic, unnamed bool) {
	a.by = append(a.by, by)
	if p.ByValue {
		a.locations = append(a.locations, location{offset: a.reserve(c, int64(p.Size), p.Align)})
		a.ends = append(a.ends, len(a.locations))
		return
	}
	t, count, words := by.piecesOf(c.extendedType(p))
	pool, free := by.poolOf(t), 0
	if pool >= 0 && (!variadic || saves(&by.pools[pool], t)) && (!unnamed || c.takesUnnamed(pool)) {
		free = len(by.pools[pool].Regs) - a.used[pool]
	}
	if words && c.AlignsWide && unnamed && free > 0 {
		aligned := int(roundUp(int64(a.used[pool]), int64(l.wholeAlign(t, count)/t.Bytes())))
		skipped := min(aligned-a.used[pool], free)
		a.used[pool], free = a.used[pool]+skipped, free-skipped
	}
	isWide := words || !unnamed && t == by.word && naturalAlign(p.Type) == count*t.Bytes()
	wouldBeSplit := words && c.staysWhole(p) && free < count
	startsOnStack := isWide && c.AlignsWide && free == 0
	if wouldBeSplit || startsOnStack {
		free = 0
		a.reserve(c, 0, l.wholeAlign(t, count))
	}
	wordPool := by.poolOf(by.word)
	isFloatLane := t.IsFloat() && by == &c.arguments && by.inLanes(p.Type)
	fallsBack := isFloatLane && c.FloatsFallBack && (!unnamed || c.takesUnnamed(wordPool))
	for i := range count {
		switch {
		case i < free:
			a.take(by, pool, t)
		case fallsBack && a.fits(by, by.word):
			a.diverted = true
			a.take(by, wordPool, by.word)
		default:
			offset := a.reserve(c, int64(t.Bytes()), naturalAlign(t))
			a.locations = append(a.locations, location{typ: t, offset: offset + l.padding(t, c.SlotBytes)})
		}
	}
	a.ends = append(a.ends, len(a.locations))
}

// saves reports whether a variadic function would find all of a t that came in one of the pool's registers.
func saves(pool *target.Pool, t prim.Type) bool {
	return pool.SaveAs == prim.Void || t.Bytes() <= pool.SaveAs.Bytes()
}

func (a *layout) reserve(c *convention, bytes int64, align int) (offset int64) {
	align = max(align, c.SlotBytes, 1)
	offset = roundUp(a.bytes, int64(align))
	a.bytes = offset + roundUp(bytes, int64(max(c.SlotBytes, 1)))
	a.align = max(a.align, align)
	return offset
}

// padding returns where a t lies in room of that many bytes, which it shares with its extension.
func (l *Lowerer) padding(t prim.Type, room int) int64 {
	if l.m.BigEndian {
		return int64(max(room-t.Bytes(), 0))
	}
	return 0
}

// wholeAlign returns the alignment of an integer of count words on the stack.
func (l *Lowerer) wholeAlign(word prim.Type, count int) int {
	bytes := word.Bytes() * count
	return min(bytes&-bytes, l.m.Frame.Align)
}

func naturalAlign(t prim.Type) int { return ceilPowerOfTwo(t.Bytes()) }

// stackAccess describes an access to a t that lies offset bytes from an aligned stack pointer.
func (l *Lowerer) stackAccess(t prim.Type, offset int64) dag.Access {
	return dag.NewAccess(t, l.m.Frame.Align).Part(t, offset)
}

// inMemory lays out results as their aggregate, or else a struct, holds them, and returns its size and alignment.
// Visit, unless it is nil, is called with the access and offset of each.
func (l *Lowerer) inMemory(results []module.Param, visit func(i int, a dag.Access, offset int64)) (bytes int64, most int) {
	most = 1
	for i, r := range results {
		align := naturalAlign(r.Type)
		if !r.Type.IsVector() {
			align = min(align, l.m.Frame.Align)
		}
		most = max(most, align)
		offset := roundUp(bytes, int64(align))
		if r.IsMember {
			offset = r.Offset
		}
		if visit != nil {
			// The other side may be another compiler's, which promises less for a wide integer.
			visit(i, dag.NewAccess(r.Type, min(align, l.m.Pointer.Bytes())).Part(r.Type, offset), offset)
		}
		bytes = max(bytes, offset+roundUp(int64(r.Type.Bytes()), int64(align)))
	}
	return bytes, most
}
