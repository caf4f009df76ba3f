package record

// AsInt returns the number that v spells, if it is a bit, an int or known bits.
func (v *Value) AsInt() (n int64, known bool) {
	switch v.Kind {
	case Bit, Int:
		return v.Int, true
	case Bits:
		for i, bit := range v.Args {
			if bit.Kind != Bit {
				return 0, false
			}
			n |= bit.Int << i
		}
		return n, true
	}
	return 0, false
}

// convert returns v as a value of type t, or nil if it is not one yet.
func (w *World) convert(v *Value, t *Type) *Value {
	switch {
	case v.Kind == Unset || v.Type == t:
		return v
	case v.Kind == List && t.Kind == ListType:
		return w.convertList(v, t)
	case v.Type.IsA(t):
		return v
	case v.Kind == Cond && v.Type.holdsInts():
		// !cond(1: rs{1-0}, 0: 3) is an int, and so waits while rs is unset. Yet it has bits to give.
		if chosen, _ := choose(v.Args); chosen != nil {
			return w.convert(chosen, t)
		}
	case t.Kind == IntType:
		if n, known := v.AsInt(); known {
			return w.IntValue(n)
		}
	case t.Kind == BitType && v.Kind == Int && (v.Int == 0 || v.Int == 1):
		return w.bitValues[v.Int]
	case t.Kind == BitType && v.Kind == Bits && len(v.Args) == 1:
		return v.Args[0]
	case t.Kind == BitsType && v.Type == w.Bit && t.Width == 1:
		return w.node(Bits, t, v)
	case t.Kind == BitsType && v.Kind == Int && fits(v.Int, t.Width):
		return w.splitIntoBits(v, t)
	}
	return nil
}

// fits reports whether n is a signed or an unsigned number of the width.
func fits(n int64, width int) bool {
	if width >= 64 {
		return true
	}
	unsigned := n>>width == 0
	negative := width > 0 && n>>(width-1) == -1
	return unsigned || negative
}

func (w *World) convertList(list *Value, t *Type) *Value {
	w.Spend(len(list.Args))
	base := len(w.scratch)
	changed := false
	for _, element := range list.Args {
		converted := w.convert(element, t.Element)
		if converted == nil {
			w.scratch = w.scratch[:base]
			return nil
		}
		changed = changed || converted != element
		w.scratch = append(w.scratch, converted)
	}
	if !changed {
		w.scratch = w.scratch[:base]
		return list
	}
	return w.node(List, t, w.pop(base)...)
}

// pop takes the operands above base off the scratch stack. They last until the
// next push.
func (w *World) pop(base int) []*Value {
	args := w.scratch[base:]
	w.scratch = w.scratch[:base]
	return args
}

// Coerce returns v as a value of type t, wrapped in a cast if that cannot be
// settled yet, or nil if the types rule it out.
func (w *World) Coerce(v *Value, t *Type) *Value {
	if v.Kind == Unset || v.Type.IsA(t) {
		return v
	}
	if converted := w.convert(v, t); converted != nil {
		return converted
	}
	if !v.Type.ConvertsTo(t) {
		return nil
	}
	return w.node(Cast, t, v)
}

// Stored is Coerce for a field. One of type bits always holds separate bits,
// so that some of them can be overridden.
func (w *World) Stored(v *Value, t *Type) *Value {
	v = w.Coerce(v, t)
	if v != nil && t.Kind == BitsType && v.Kind != Bits {
		return w.splitIntoBits(v, t)
	}
	return v
}

// splitIntoBits returns {v{n-1}, ..., v{0}}.
func (w *World) splitIntoBits(v *Value, bits *Type) *Value {
	base := len(w.scratch)
	for i := range bits.Width {
		w.scratch = append(w.scratch, w.BitAt(v, i))
	}
	return w.node(Bits, bits, w.pop(base)...)
}

// BitAt returns bit i of a value of type bit, bits or int.
func (w *World) BitAt(v *Value, i int) *Value {
	switch {
	case v.Kind == Bits && i < len(v.Args):
		return v.Args[i]
	case v.Kind == Int:
		return w.bitValues[uint64(v.Int)>>i&1]
	case v.Kind == Unset, v.Type == w.Bit && v.Kind != Cond:
		return v
	case v.Kind == Cond && v.Type == w.Int:
		// As in convert: it waits for a number, but its bits are there.
		chosen, _ := choose(v.Args)
		if chosen != nil && (i == 0 || i < chosen.Type.Width) {
			return w.BitAt(chosen, i)
		}
	}
	return w.bitOf(v, i)
}

func (w *World) bitOf(v *Value, i int) *Value {
	return w.intern(&Value{Kind: BitOf, Type: w.Bit, Int: int64(i)}, []*Value{v})
}

// SelectBits returns the bits of v at the indices, which must be in range.
func (w *World) SelectBits(v *Value, indices []int) *Value {
	bits := make([]*Value, len(indices))
	for i, index := range indices {
		bits[i] = w.BitAt(v, index)
	}
	return w.BitsValue(bits)
}
