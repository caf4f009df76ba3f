package witness

import (
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
)

// idiom now and then returns a term from which the legalizer's own algorithms may make t, or else nil.
// Only at the root may its type differ.
func (k *maker) idiom(t *model.Term, isRoot bool) *model.Term {
	if k.plain || k.chance(3) {
		return nil
	}
	typ := typeOf(t)
	switch name := t.Op.Name; {
	case name == "mulhu" || name == "mulhs":
		divide := k.Op(map[string]string{"mulhu": "udiv", "mulhs": "sdiv"}[name])
		if k.chance(3) && !typ.IsVector() {
			return k.inline(t)
		}
		return apply(divide, typ, t.Args[0], k.uniform(typ, prim.Number(typ, pick(k, []int64{3, 7, 10}))))
	case name == "blend":
		mask := t.Args[0]
		if mask.Kind == model.Apply && mask.Op.Body != nil && mask.Op.Body.Kind == model.Apply && mask.Op.Body.Op.Prim == prim.Sext {
			return apply(k.Op("select"), typ, k.inline(mask).Args[0], t.Args[1], t.Args[2])
		}
		negative := apply(k.Op("slt"), typ.Bool(), mask, k.uniform(typeOf(mask), prim.Number(typeOf(mask), 0)))
		return apply(k.Op("select"), typ, negative, t.Args[1], t.Args[2])
	case name == "anyext" && isRoot:
		return k.promoted(t.Args[0], typ)
	case name == "anyextload" && isRoot:
		return k.promoted(apply(k.Op("load"), t.Memory, t.Args[0]), typ)
	case (name == "anyext" || name == "anyextload") && typ.Width() > 8:
		// The legalizer widens an odd type with whatever bits.
		odd := typ.WithElem(prim.Int(typ.Width() - 1))
		narrow := t.Args[0]
		if name == "anyextload" {
			narrow = apply(k.Op("load"), t.Memory, narrow)
		}
		return apply(k.Op("zext"), typ, apply(k.Op("add"), odd, apply(k.Op("zext"), odd, narrow), variable("x", odd)))
	}
	return nil
}

// promoted returns a use of a narrow value that needs none of the bits of a wider register above it.
func (k *maker) promoted(narrow *model.Term, wide prim.Type) *model.Term {
	typ := typeOf(narrow)
	switch k.random.IntN(5) {
	case 0:
		return narrow
	case 1:
		return apply(k.Op("shl"), wide, apply(k.Op(pick(k, []string{"zext", "sext"})), wide, narrow), k.uniform(wide, prim.Number(wide, int64(wide.Width()-typ.Width()))))
	case 2:
		return apply(k.Op(pick(k, []string{"bitreverse", "cttz_nonzero"})), typ, narrow)
	case 3:
		return apply(k.Op("select"), typ, variable("c", typ.Bool()), narrow, variable("y", typ))
	}
	return apply(k.Op(pick(k, []string{"add", "mul", "shl", "xor"})), typ, narrow, variable("y", typ))
}
