package prim

// Op is a primitive that works on each lane alone.
type Op uint8

// The primitives. The prelude documents each under the name that String gives.
const (
	None Op = iota
	Add
	Sub
	Mul
	Udiv
	Sdiv
	Urem
	Srem
	And
	Or
	Xor
	Shl
	Lshr
	Ashr
	Ctpop
	Ctlz
	Cttz
	Bswap
	Bitreverse
	Eq
	Ult
	Slt
	Trunc
	Zext
	Sext
	Anyext
	Bitcast
	Select
	Freeze
	Fadd
	Fsub
	Fmul
	Fdiv
	Frem
	Fma
	Sqrt
	Floor
	Ceil
	Ftrunc
	Round
	Roundeven
	Foeq
	Folt
	Fpext
	Fptrunc
	Fptosi
	Fptoui
	Sitofp
	Uitofp
)

var names = [...]string{"none", "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "and", "or", "xor",
	"shl", "lshr", "ashr", "ctpop", "ctlz", "cttz", "bswap", "bitreverse", "eq", "ult", "slt",
	"trunc", "zext", "sext", "anyext", "bitcast", "select", "freeze", "fadd", "fsub", "fmul", "fdiv", "frem",
	"fma", "sqrt", "floor", "ceil", "ftrunc", "round", "roundeven", "foeq", "folt",
	"fpext", "fptrunc", "fptosi", "fptoui", "sitofp", "uitofp"}

func (o Op) String() string { return names[o] }

// Named returns the primitive of that name, or None.
func Named(name string) Op {
	for o, n := range names {
		if n == name {
			return Op(o)
		}
	}
	return None
}

// Flags are promises about an operation. A broken promise gives poison.
type Flags uint16

// The flags have LLVM's meanings.
const (
	NSW Flags = 1 << iota
	NUW
	Exact
	Disjoint
	NonNeg
	NoNaNs
	NoInfs
	NoSignedZeros
	Contract
	Reassociate
	Reciprocal
	Approximate
)

// Relaxing are the flags that promise nothing, but allow other results.
const Relaxing = Contract | Reassociate | Reciprocal | Approximate

// Of applies a primitive whose result type follows from its operands.
func (o Op) Of(x ...Scalar) Scalar {
	a, b := &x[0], &x[len(x)-1]
	t := b.Type
	if o == Eq || o == Ult || o == Slt || o == Foeq || o == Folt {
		t = I1
	}
	// Rules ask this of their constants, and mostly in vain.
	isTotal := o >= Add && o <= Mul || o >= And && o <= Slt
	if isTotal && a.State|b.State == Defined && a.wide == nil {
		return o.onInts(t, *a, *b)
	}
	return o.Apply(t, 0, x...)
}

// To applies a conversion.
func (o Op) To(t Type, x Scalar) Scalar { return o.Apply(t, 0, x) }

// Apply computes one lane of a result of type t. Where the operands allow
// several results it picks one: an undef operand counts as zero unless every
// result is possible, and Anyext extends with zeros.
func (o Op) Apply(t Type, flags Flags, x ...Scalar) Scalar {
	t = t.Elem()
	worst := Defined
	for i := range x {
		worst = max(worst, x[i].State)
	}
	switch {
	case worst == Trap, o >= Udiv && o <= Srem && x[1].State != Defined:
		return Undefined(t, Trap)
	case o == Freeze:
		s := x[0]
		s.State = Defined
		return s
	case o == Select && x[0].State != Poison:
		return x[2-x[0].low&1]
	case o >= Udiv && o <= Srem && x[1].Is(0):
		return Undefined(t, Trap)
	case worst == Poison:
		return Undefined(t, Poison)
	case worst == Undef && (o == Add || o == Sub || o == Xor || o == Trunc || o == Anyext || o == Bitcast):
		return Undefined(t, Undef)
	case o >= Fadd:
		return o.onFloats(t, flags, x)
	}
	a, b := x[0], x[len(x)-1]
	if flags != 0 && o.breaks(flags, t, a, b) {
		return Undefined(t, Poison)
	}
	if a.wide != nil || t.Width() > 64 {
		return o.onWideInts(t, a, b)
	}
	return o.onInts(t, a, b)
}

// Reinterpret reads the lanes of a value as a value of type t and the same size,
// as a store and a load would. A lane is poison if any of its bits is, and undef if all are.
func Reinterpret(lanes []Scalar, t Type, bigEndian bool) []Scalar {
	from := lanes[0].Type.Width()
	to := t.Width()
	at := func(i, n int) int {
		if bigEndian {
			return n - 1 - i
		}
		return i
	}
	out := make([]Scalar, t.Lanes())
	for i := range out {
		lane := FromBits(t.AsInt(), 0)
		least := Trap
		worst := Defined
		for j := i * to / from; j*from < (i+1)*to; j++ {
			piece := lanes[at(j, len(lanes))]
			least = min(least, piece.State)
			worst = max(worst, piece.State)
			lane = Or.Of(lane, movedUp(piece, j*from-i*to, lane.Type))
		}
		lane.Type = t.Elem()
		if worst >= Poison || least == Undef {
			lane = Undefined(t, worst)
		}
		out[at(i, len(out))] = lane
	}
	return out
}

// Converts reports whether the primitive takes a value to another type.
func (o Op) Converts() bool { return o >= Trunc && o <= Bitcast || o >= Fpext && o <= Uitofp }
