package plan

import (
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// The key of a conversion has the result's type first.

func isIntFloat(conversion prim.Op) bool {
	return conversion >= prim.Fptosi && conversion <= prim.Uitofp
}

// conversion plans a conversion between legal types.
func (p *Planner) conversion(k Key) Step {
	to, from := k.Types[0], k.Types[1]
	switch how := p.ops[k.Op].Prim; {
	case isIntFloat(how):
		return p.IntFloat(k)
	case how == prim.Fpext || how == prim.Fptrunc:
		return p.Call(k)
	case how != prim.Bitcast && to.IsVector():
		return Step{}
	case how != prim.Bitcast:
		return p.resize(k)
	case from.IsVector() && to.IsInt() && !to.IsVector():
		return Step{Way: VectorToInt}
	case to.IsVector() && from.IsInt() && !from.IsVector():
		return Step{Way: IntToVector}
	case from.Width()%8 != 0 || to.Width()%8 != 0:
		return Step{Way: AsInteger}
	}
	return Step{Way: ThroughMemory}
}

// resize plans the truncation or extension of an integer.
func (p *Planner) resize(k Key) Step {
	how, to, from := p.ops[k.Op].Prim, k.Types[0], k.Types[1]
	has := func(how prim.Op, to prim.Type) bool { return p.selects(p.primitive[how], to, from) }
	for _, middle := range p.Ints {
		isBetween := middle.Wider(from) && to.Wider(middle) || from.Wider(middle) && middle.Wider(to)
		if isBetween && has(how, middle) && p.selects(k.Op, to, middle) {
			return Step{Way: Through, Type: middle}
		}
	}
	switch {
	case how == prim.Trunc && to == prim.I1:
		return Step{Way: TestLowBit}
	case how == prim.Trunc:
		return Step{}
	case how == prim.Anyext && has(prim.Sext, to) && !has(prim.Zext, to):
		return Step{Way: OtherExtension, Op: p.primitive[prim.Sext]}
	case how == prim.Anyext:
		return Step{Way: OtherExtension, Op: p.primitive[prim.Zext]}
	case how == prim.Sext && from == prim.I1:
		return Step{Way: NegatedZext}
	case has(prim.Anyext, to) || has(prim.Zext, to) || has(prim.Sext, to):
		return Step{Way: ExtendInRegister}
	}
	for _, middle := range p.Ints {
		if middle.Wider(from) && (has(prim.Anyext, middle) || has(prim.Zext, middle)) {
			return Step{Way: Through, Type: middle}
		}
	}
	if from == prim.I1 {
		return Step{Way: SelectOne}
	}
	return Step{}
}

// integerSide returns the integer type of a conversion between an integer and a float.
func integerSide(k Key) prim.Type {
	if k.Types[1].IsInt() {
		return k.Types[1]
	}
	return k.Types[0]
}

// withInteger returns the key of such a conversion with another operation and integer type.
func withInteger(k Key, code opdef.Code, integer prim.Type) Key {
	if k.Types[1].IsInt() {
		return keyOf(code, k.Types[0], integer)
	}
	return keyOf(code, integer, k.Types[1])
}

// convertInWider looks for an instruction on a wider integer. Every unsigned number is a signed one there.
func (p *Planner) convertInWider(k Key) Step {
	signed := p.primitive[prim.Fptosi]
	if k.Types[0].IsFloat() {
		signed = p.primitive[prim.Sitofp]
	}
	for _, wide := range p.Ints {
		for _, code := range [...]opdef.Code{signed, k.Op} {
			wider := withInteger(k, code, wide)
			if wide.Wider(integerSide(k)) && p.selects(code, wider.Types[0], wider.Types[1]) {
				return Step{Way: WiderInteger, Op: code, Type: wide}
			}
		}
	}
	return Step{}
}

// IntFloat plans a conversion between an integer and a float. The types need not be legal.
func (p *Planner) IntFloat(k Key) Step {
	if step := p.convertInWider(k); step.Way != None {
		return step
	}
	integer := integerSide(k)
	if integer != prim.I1 && !integer.IsVector() {
		part, count := p.Parts(integer)
		if container := prim.Int(part.Width() * count); container != integer {
			return Step{Way: WiderInteger, Op: k.Op, Type: container}
		}
	}
	if step := p.Call(k); step.Way != None {
		return step
	}
	for _, wide := range [...]prim.Type{prim.I32, prim.I64, prim.I128} {
		if wide.Wider(integer) && p.Routine(withInteger(k, k.Op, wide)) != "" {
			return Step{Way: WiderInteger, Op: k.Op, Type: wide}
		}
	}
	switch to := k.Types[0]; {
	case to.IsVector():
		return Step{}
	case to.IsInt():
		return Step{Way: FloatToInt}
	case integer.Width() > 64:
		return Step{Way: WideToFloat}
	}
	return Step{}
}
