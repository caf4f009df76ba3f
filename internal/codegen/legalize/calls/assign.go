package calls

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/round"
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

// passing says in what form a value travels.
type passing struct {
	by *registerTypes // what it is cut for
	// The value is reinterpreted as cast, and then extended to typ.
	cast, typ prim.Type
	extension op.Extension
	isWhole   bool // typ is not cut
	byAddress bool // of a copy in the caller's frame
	isStacked bool // on a stack of registers, and so without locations
	end       int  // of its locations
}

// isAsItIs reports whether a value of type t travels in one piece of that type.
func (p *passing) isAsItIs(t prim.Type) bool { return p.isWhole && p.cast == t && p.typ == t }

// layout gives locations to a list of arguments or results.
type layout struct {
	locations []location
	values    []passing
	used      []int // registers of each pool
	bytes     int64 // of stack
	packedEnd int64 // where the last packed element ends
	align     int   // that the stack needs
	stacked   int   // values on a stack of registers
	// copies is set where an argument is the address of a copy in the caller's frame.
	copies bool
	// diverted is set where a value that is not byval goes by its address, or in another pool's registers.
	diverted bool
	// onStack is set once a piece is there.
	onStack bool
	// foreign describes the first value that other compilers pass otherwise.
	foreign string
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
		values:    a.values[:0],
		used:      append(a.used[:0], make([]int, pools)...),
	}
}

// span returns the range of locations that value i has.
func (a *layout) span(i int) (start, end int) {
	if i > 0 {
		start = a.values[i-1].end
	}
	return start, a.values[i].end
}

// takes reports whether a piece travels in a register.
func (a *layout) takes(r target.Reg) bool {
	return slices.ContainsFunc(a.locations, func(l location) bool { return l.reg == r })
}

// assign lays out a call or a function. Each argument has the traits of context.
func (l *Lowerer) assign(s *signature, c *convention, from *module.Signature, context target.ValueTraits) {
	s.convention = c
	s.results.reset(len(c.Results))
	for i := range from.Results {
		l.place(&s.results, c, &c.results, &from.Results[i], context)
	}
	s.findPrivateResult(from)
	s.arguments.reset(len(c.Arguments))
	s.arguments.bytes = int64(c.HomeBytes)
	if from.Variadic {
		context |= target.InVariadicCall
	}
	tooManyResults := c.MaxResults > 0 && len(s.results.locations) > c.MaxResults
	s.indirect = s.results.bytes > 0 || tooManyResults
	if s.indirect {
		foreign := s.results.foreign
		s.results.reset(len(c.Results))
		s.results.foreign = foreign
		l.place(&s.arguments, c, &c.arguments, &module.Param{Type: l.m.Pointer, StructReturn: true}, context)
	}
	for i := range from.Params {
		if from.Variadic && i == from.Fixed {
			context |= target.IsVariable
		}
		l.place(&s.arguments, c, &c.arguments, &from.Params[i], context)
	}
}

// usesStack reports whether any argument lies there.
func (s *signature) usesStack() bool { return s.arguments.bytes > int64(s.convention.HomeBytes) }

// hidden returns how many arguments come before those of the source.
func (s *signature) hidden() int {
	if s.indirect {
		return 1
	}
	return 0
}

func (a *layout) reserve(c *convention, bytes int64, align int) (offset int64) {
	align = max(align, c.SlotBytes, 1)
	offset = round.Up(a.bytes, int64(align))
	a.bytes = offset + round.Up(bytes, int64(max(c.SlotBytes, 1)))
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
		offset := round.Up(bytes, int64(align))
		if r.IsMember {
			offset = r.Offset
		}
		if visit != nil {
			// The other side may be another compiler's, which promises less for a wide integer.
			visit(i, dag.NewAccess(r.Type, min(align, l.m.Pointer.Bytes())).Part(r.Type, offset), offset)
		}
		bytes = max(bytes, offset+round.Up(int64(r.Type.Bytes()), int64(align)))
	}
	return bytes, most
}
