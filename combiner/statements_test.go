package combiner_test

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/runtime/prim"
)

// region is where a few accesses go.
type region struct {
	base  string
	scale int // of %i; 0 for no index
	align int
	taint taint
}

func (p *program) region(tainted bool) region {
	r := oneOf(p, region{base: "%a", align: 64}, region{base: "%a", align: 64}, region{base: "%b", align: 1})
	if p.hasSlot && p.chance(2) {
		r = region{base: "%s", align: 16}
	}
	if tainted && p.chance(3) {
		r = region{base: "%c", align: 64, taint: mayBePoison}
	}
	if p.chance(5) {
		r.scale = oneOf(p, 1, 4, 8)
		r.align = min(r.align, r.scale)
	}
	return r
}

func (p *program) address(r region, offset int) string {
	base := r.base
	step := func(format string, args ...any) {
		name := p.fresh("%p")
		p.line("%s = getelementptr %s", name, fmt.Sprintf(format, args...))
		base = name
	}
	if r.scale != 0 {
		index := value{"%i", prim.I64, clean}
		if p.chance(2) {
			index = p.withConstant("add nsw", p.resized(index, prim.I32, ""), offset/r.scale)
			offset %= r.scale
		}
		step("[%d x i8], ptr %s, %s", r.scale, base, index)
	}
	if offset != 0 {
		step("i8, ptr %s, i64 %d", base, offset)
	}
	return base
}

// alignAt returns an alignment that an access may claim.
func (p *program) alignAt(r region, offset int) int {
	both := r.align | offset
	return oneOf(p, 1, both&-both, both&-both)
}

func (p *program) volatility() string {
	if p.chance(40) {
		return "volatile "
	}
	return ""
}

func (p *program) load(t prim.Type, r region, offset int) value {
	return p.define(t, r.taint, "load %s%s, ptr %s, align %d", p.volatility(), spell(t), p.address(r, offset), p.alignAt(r, offset))
}

func (p *program) store(v value, r region, offset int) {
	p.line("store %s%s, ptr %s, align %d", p.volatility(), v, p.address(r, offset), p.alignAt(r, offset))
}

// room returns a part of %out that nothing else writes, while there is one.
func (p *program) room(bytes int) (region, int) {
	at := p.written % (arenaBytes - outAt - bufferBytes)
	p.written += bytes
	return region{base: "%out", align: 64, taint: mayBeUndef}, at
}

func (p *program) output(v value) {
	r, at := p.room(v.t.Bytes())
	p.store(v, r, at)
}

// destination returns a place for up to 64 bytes.
func (p *program) destination() (region, int) {
	if p.chance(4) {
		return p.room(64)
	}
	return p.region(true), p.offset()
}

// offset keeps most accesses close to each other.
func (p *program) offset() int { return oneOf(p, 0, 0, 4*p.IntN(8), 16*p.IntN(4), p.IntN(reach-64)) }

func (p *program) statement() {
	switch p.IntN(12) {
	case 0, 1, 2, 3:
		p.storeRun()
	case 4:
		p.output(p.assembled())
	case 5:
		p.storeThenLoad()
	case 6, 7:
		p.maskedStore()
	case 8:
		p.branch()
	default:
		p.output(p.value(p.anyType(), mayBeUndef))
	}
}

// disturb now and then puts an access near r between those that are to be merged.
func (p *program) disturb(r region, offset int) {
	if !p.chance(8) {
		return
	}
	if r.base == "%out" || p.chance(2) {
		r, offset = p.region(false), p.offset()
	}
	t := p.elemType()
	if p.chance(2) {
		p.output(p.load(t, r, offset+p.IntN(8)))
	} else {
		p.store(p.value(t, clean), r, offset+p.IntN(8))
	}
}

func (p *program) order(n int) []int {
	order := p.Perm(n)
	if !p.chance(3) {
		slices.Sort(order)
	}
	if p.chance(4) {
		slices.Reverse(order)
	}
	return order
}

func (p *program) storeRun() {
	to, at := p.destination()
	t := p.vectorOf(p.elemType())
	count := t.Lanes()
	size := t.Elem().Bytes()
	worst := min(to.taint, mayBePoison)
	from, fromAt := p.region(worst != clean), p.offset()
	var vector, whole value
	reversed := p.chance(3)
	sources := []func(i int) value{
		func(int) value { return p.constant(t.Elem(), to.taint) },
		func(int) value { return value{"zeroinitializer", t.Elem(), clean} },
		func(i int) value { return p.load(t.Elem(), from, fromAt+i*size) },
		func(i int) value {
			if vector.name == "" {
				vector = p.value(oneOf(p, t, t, prim.Vector(t, min(2*count, 64/size))), to.taint)
			}
			if reversed {
				i = count - 1 - i
			}
			return p.extract(vector, i)
		},
		func(i int) value {
			if whole.name == "" {
				whole = p.value(oneOf(p, prim.I32, prim.I64, prim.I64, prim.I128), worst)
			}
			if reversed {
				i = count - 1 - i
			}
			piece := p.withConstant(oneOf(p, "lshr", "ashr"), whole, 8*i*size%whole.t.Width())
			return p.resized(piece, t.Elem().AsInt(), "sext")
		},
	}
	source, valuesFirst := oneOf(p, sources...), p.chance(2)
	values := make([]value, count)
	for _, i := range p.order(count) {
		if valuesFirst {
			values[i] = source(i)
			p.disturb(from, fromAt)
		}
	}
	for _, i := range p.order(count) {
		if p.chance(16) {
			values[i] = oneOf(p, sources...)(i)
		} else if !valuesFirst {
			values[i] = source(i)
		}
		p.store(values[i], to, at+i*size)
		p.disturb(to, at)
	}
}

// assembled puts an integer together from loads of its pieces.
func (p *program) assembled() value {
	t := oneOf(p, prim.I16, prim.I32, prim.I64)
	piece := oneOf(p, prim.I8, prim.I8, prim.I8, prim.I16)
	count := max(1, t.Width()/piece.Width()>>p.IntN(2))
	from := p.region(true)
	at := p.offset()
	reversed := p.chance(2)
	sum := value{"0", t, from.taint}
	for _, i := range p.order(count) {
		place := i
		if reversed {
			place = count - 1 - i
		}
		if p.chance(30) {
			place = p.IntN(count)
		}
		v := p.resized(p.load(piece, from, at+i*piece.Bytes()), t, oneOf(p, append(slices.Repeat([]string{"zext"}, 15), "sext")...))
		sum = p.define(t, sum.taint, "or %s, %s", sum, p.withConstant("shl", v, place*piece.Width()).name)
		p.disturb(from, at)
	}
	return sum
}

func (p *program) storeThenLoad() {
	r := p.region(true)
	at := p.offset()
	t := p.anyType()
	for range 1 + p.IntN(3) {
		p.store(oneOf(p, p.value(t, r.taint), p.load(t, r, at)), r, at)
		p.disturb(r, at)
		part := oneOf(p, t, t.Elem(), p.anyType())
		v := p.load(part, r, at+oneOf(p, 0, 0, part.Bytes(), p.IntN(8)))
		if part.IsInt() && !part.IsVector() {
			v = p.resized(v, p.intType(), oneOf(p, "zext", "sext"))
		}
		p.output(v)
	}
}

// mask leaves undef lanes to the tests of single cases, as either choice would be right.
func (p *program) mask(t prim.Type) value {
	if p.chance(2) {
		return p.constant(t.Bool(), clean)
	}
	return p.value(t.Bool(), clean)
}

// pointers returns a pointer into r for each lane of t.
func (p *program) pointers(t prim.Type, r region) string {
	indices := p.withConstant("and", p.value(t.WithElem(prim.I32), clean), 7)
	name := p.fresh("%p")
	p.line("%s = getelementptr %s, ptr %s, %s", name, spell(t.Elem()), p.address(r, 0), indices)
	return fmt.Sprintf("<%d x ptr> %s", t.Lanes(), name)
}

func (p *program) maskedLoad(t prim.Type, worst taint) value {
	r := p.region(worst != clean)
	at := p.offset()
	mask := p.mask(t)
	otherwise := p.value(t, worst)
	var call string
	switch p.IntN(4) {
	case 0:
		call = p.intrinsic(spell(t), fmt.Sprintf("masked.gather.%v.v%dp0", t, t.Lanes()), p.pointers(t, r), "i32 1", mask.String(), otherwise.String())
	case 1:
		call = p.intrinsic(spell(t), fmt.Sprint("masked.expandload.", t), "ptr "+p.address(r, at), mask.String(), otherwise.String())
	default:
		call = p.intrinsic(spell(t), fmt.Sprint("masked.load.", t, ".p0"), "ptr "+p.address(r, at), fmt.Sprint("i32 ", p.alignAt(r, at)), mask.String(), otherwise.String())
	}
	return p.define(t, max(r.taint, otherwise.taint), "%s", call)
}

func (p *program) maskedStore() {
	t := p.vectorOf(p.elemType())
	r, at := p.destination()
	v, mask := p.value(t, r.taint).String(), p.mask(t).String()
	switch p.IntN(4) {
	case 0:
		p.line("%s", p.intrinsic("void", fmt.Sprintf("masked.scatter.%v.v%dp0", t, t.Lanes()), v, p.pointers(t, r), "i32 1", mask))
	case 1:
		p.line("%s", p.intrinsic("void", fmt.Sprint("masked.compressstore.", t), v, "ptr "+p.address(r, at), mask))
	default:
		p.line("%s", p.intrinsic("void", fmt.Sprint("masked.store.", t, ".p0"), v, "ptr "+p.address(r, at), fmt.Sprint("i32 ", p.alignAt(r, at)), mask))
	}
}

// branch adds a statement that runs if a condition holds, and a phi behind it.
func (p *program) branch() {
	t := p.anyType()
	condition := p.mask(prim.I1)
	skipped := p.value(t, mayBeUndef)
	for p.chance(2) {
		// The second condition of a select may be poison where the first decides.
		guard := p.value(prim.I1, clean)
		switch p.IntN(3) {
		case 0:
			condition = p.define(prim.I1, clean, "%s %s, %s", oneOf(p, "and", "or"), guard, condition.name)
		case 1:
			poisoned := p.define(prim.I1, mayBePoison, "select %s, %s, i1 poison", guard, condition)
			condition = p.define(prim.I1, clean, "select %s, %s, i1 false", guard, poisoned)
		default:
			condition = p.define(prim.I1, clean, "select %s, i1 true, %s", guard, condition)
		}
	}
	from := p.block
	then := p.fresh("then")
	join := p.fresh("join")
	visible := len(p.values)
	p.line("br %s, label %%%s, label %%%s\n%[2]s:", condition, then, join)
	p.block = then
	p.statement()
	taken := skipped
	if !p.chance(4) {
		taken = p.value(t, mayBeUndef)
	}
	p.line("br label %%%s\n%[1]s:", join)
	p.values = p.values[:visible]
	phi := p.define(t, max(skipped.taint, taken.taint), "phi %s [%s, %%%s], [%s, %%%s]", spell(t), skipped.name, from, taken.name, p.block)
	p.block = join
	p.output(phi)
}
