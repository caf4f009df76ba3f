package gogen

import (
	"maps"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
)

// Most selection rules only hand matched nodes to one instruction. A function for each would be a
// quarter of the Go compiler's work, so those with the same kinds of inputs share one:
//
//	func finishRegReg(s, v, rule, inst, x0, x1) bool {
//		if !s.Fire(rule, v) { return false }
//		s.Start(inst, 2).Reg(x0).Reg(x1).Finish()
//		return true
//	}

// shape returns the name of the shared function that can build the rule's result, or nothing.
func (b *ruleBody) shape() string {
	result := b.rule.Result
	if result.Kind != model.Instruction {
		return "finishAlias"
	}
	name := "finish" + b.callSuffix()
	for i, a := range result.Args {
		if !b.isMatched(a) || b.isLiteralLane(a) || slices.Contains(result.Args[:i], a) {
			return ""
		}
		switch input := result.Inst.Inputs[i]; {
		case input.IsFlags:
			name += "Flags"
		case input.Class != nil:
			name += "Reg"
		case input.Mode != nil:
			name += "Address"
		case input.IsSymbol():
			name += "Symbol"
		case a.Kind != model.Variable:
			return ""
		case input.Immediate.Unsigned:
			name += "Unsigned"
		default:
			name += "Signed"
		}
	}
	if len(result.Args) == 0 {
		return name + "NoInputs"
	}
	return name
}

// sharedLeaf has the rule call the function of its shape, which the first such rule writes.
func (b *ruleBody) sharedLeaf(shape string) leaf {
	result := b.rule.Result
	l := leaf{name: shape, constants: []jen.Code{jen.Id(b.ruleNames[b.rule.ID].constant)}, params: []*model.Term{result}}
	params := []jen.Code{jen.Id("rule").Qual(targetPath, "RuleID")}
	if result.Kind == model.Instruction {
		l.constants = append(l.constants, b.opcode(result))
		l.params = result.Args
		params = append(params, jen.Id("inst").Qual(targetPath, "Opcode"))
	}
	if b.m.shapes[shape] != nil {
		return l
	}
	var nodes []jen.Code
	for i, t := range l.params {
		b.bound[t] = jen.Id("x" + strconv.Itoa(i))
		nodes = append(nodes, b.bound[t])
	}
	if len(nodes) > 0 {
		params = append(params, list(nodes...).Add(valueType))
	}
	b.require([]condition{holds(b.m.call("Fire", jen.Id("rule"), rootNode))})
	b.selection(func(*model.Term) jen.Code { return jen.Id("inst") })
	b.m.shapes[shape] = function(shape, append([]jen.Code{b.m.parameter, list(rootNode).Add(valueType)}, params...), b.m.result, b.statements...)
	return l
}

// shapeFunctions are in the order of their names, since that of first use would change with any rule.
func (m *matcher) shapeFunctions() (functions []jen.Code) {
	for _, name := range slices.Sorted(maps.Keys(m.shapes)) {
		functions = append(functions, m.shapes[name])
	}
	return functions
}
