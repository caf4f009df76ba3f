package gogen

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/opdef"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// ruleBody writes the function of one rule, which runs once its pattern has matched.
type ruleBody struct {
	*body
	m      *matcher
	rule   *model.Rule
	params []*model.Term
	bound  map[*model.Term]string
	values map[*model.Term]string
}

func (m *matcher) ruleFunction(rule *model.Rule) jen.Code {
	b := &ruleBody{m: m, rule: rule, bound: map[*model.Term]string{rule.Source: "v"}, values: map[*model.Term]string{},
		body: m.newBody(append(slices.Clone(rule.Conditions), rule.Result), "r", "s", "v")}
	b.typeOf = func(t *model.Term) *jen.Statement { return m.call("Type", b.matched(t)) }
	b.scalarOf = func(t *model.Term) *jen.Statement {
		switch t.Kind {
		case model.KnownZeros:
			return m.call("KnownZeros", b.matched(t.Args[0]))
		case model.SignBits:
			return m.call("SignBits", b.typ(t.Type), b.matched(t.Args[0]))
		}
		return m.call("Scalar", b.matched(t))
	}
	here := []jen.Code{jen.Lit(int(rule.ID)), jen.Id("v")}

	b.require(b.checks(slices.DeleteFunc(slices.Clone(rule.Checks), isTypeTest)))
	b.checkWave()
	for _, condition := range rule.Conditions {
		b.require([]jen.Code{b.scalar(condition).Dot("True").Call()}, m.call("Refuse", here...))
	}
	if !m.selects() {
		b.require(b.fits())
		b.require(b.legality(), m.call("RefuseAsIllegal", here...))
	}
	b.require([]jen.Code{m.call("Fire", here...)})
	if m.selects() {
		b.selection()
	} else {
		b.freeze()
		b.add(jen.Return(b.value(rule.Result)))
	}

	wanted := rule.Name
	if rule.Record.Anonymous() && rule.Result.Kind == model.Instruction {
		wanted = m.Root(rule).Name + " as " + rule.Result.Inst.Name
	} else if rule.Record.Anonymous() {
		wanted = m.Root(rule).Name
	}
	leaf := leaf{m.globals.fresh("apply" + camel(wanted)), b.params}
	m.leaves[rule] = leaf
	var params []jen.Code
	for _, t := range b.params {
		params = append(params, jen.Id(b.bound[t]))
	}
	return jen.Comment(comment(fmt.Sprintf("%s is %s, from %s:", leaf.name, rule.Name, rule.Place))).Line().
		Comment(comment(fmt.Sprintf("%s => %s", rule.Source, rule.Result))).Line().
		Add(m.function(leaf.name, params, b.statements...))
}

// require leaves the function, after the other statements, unless all the conditions hold.
func (b *ruleBody) require(conditions []jen.Code, otherwise ...jen.Code) {
	if len(conditions) > 0 {
		b.add(jen.If(jen.Op("!").Parens(joined("&&", conditions, nil))).Block(append(otherwise, b.m.fail())...))
	}
}

// matched returns the parameter that holds a node of the pattern.
func (b *ruleBody) matched(t *model.Term) *jen.Statement {
	if b.bound[t] == "" {
		b.bound[t], b.params = b.locals.fresh(local(t.Name)), append(b.params, t)
	}
	return jen.Id(b.bound[t])
}

func (b *ruleBody) isMatched(t *model.Term) bool { return slices.Contains(b.rule.Matched, t) }

func (b *ruleBody) keyType(t *model.Term, i int) *jen.Statement {
	switch source := t.Op.Key[i]; source {
	case opdef.NoType:
		return typeLiteral(prim.Void)
	case opdef.ResultType:
		return b.typ(t.Type)
	case opdef.MemoryType:
		return b.m.call("MemoryType", b.matched(b.rule.Access))
	default:
		return b.typ(t.Args[source-opdef.FirstOperand].Type)
	}
}

func (b *ruleBody) fits() (conditions []jen.Code) {
	for _, t := range b.rule.Builds() {
		if t.Op.Is(opdef.Accesses) {
			conditions = append(conditions, b.m.call("Fits", b.keyType(t, 0), jen.Lit(t.Op.Narrowing), b.matched(b.rule.Access)))
		}
	}
	return conditions
}

func (b *ruleBody) legality() (conditions []jen.Code) {
	type question struct {
		o     *model.Op
		types [3]*model.TypeExpr
		legal bool
	}
	asked := map[question]bool{}
	for _, t := range b.rule.Builds() {
		q := question{t.Op, [3]*model.TypeExpr{t.Type}, t.Legal}
		for i, source := range t.Op.Key {
			if source >= opdef.FirstOperand {
				q.types[1+i] = t.Args[source-opdef.FirstOperand].Type
			}
		}
		if asked[q] || !t.Legal && b.rule.Kind != target.CombineRule || t.Op.IsConversion() && t.Type == t.Args[0].Type {
			continue
		}
		asked[q] = true
		method := map[bool]string{false: "MayBuild", true: "Selects"}[t.Legal]
		code := b.m.call(method, b.opCode(t.Op.Code), b.keyType(t, 0), b.keyType(t, 1))
		if t.Op.IsConversion() && (t.Type.How != model.Concrete || t.Args[0].Type.How != model.Concrete) {
			code = jen.Parens(b.typ(t.Type).Op("==").Add(b.typ(t.Args[0].Type)).Op("||").Add(code))
		}
		conditions = append(conditions, code)
	}
	return conditions
}

func (b *ruleBody) freeze() {
	for _, t := range b.rule.Frozen() {
		b.values[t] = b.declare("frozen "+t.Name, b.m.call("Frozen", b.matched(t)))
	}
}

// value spells a term of the result as a value of the graph.
func (b *ruleBody) value(t *model.Term) *jen.Statement {
	if b.values[t] == "" && b.isMatched(t) {
		return b.matched(t)
	}
	return b.once(t, b.values, func() *jen.Statement {
		if t.IsScalarConstant() {
			return b.m.call("Const", b.typ(t.Type), b.scalar(t))
		}
		var args []jen.Code
		for _, a := range t.Args {
			args = append(args, b.value(a))
		}
		if !t.Op.Is(opdef.Accesses) {
			return b.m.call("Build", append([]jen.Code{b.opCode(t.Op.Code), b.typ(t.Type), bitNames(primPath, flagNames, uint64(t.Flags))}, args...)...)
		}
		memory := b.keyType(t, map[bool]int{false: 0, true: 1}[t.Op.Narrowing])
		return b.m.call("Access", append([]jen.Code{b.matched(b.rule.Access), memory, b.opCode(t.Op.Code), b.typ(t.Type)}, args...)...)
	})
}

func (b *ruleBody) selection() {
	if result := b.rule.Result; result.Kind == model.Instruction {
		b.add(b.m.call("Finish", b.instruction(result)...))
	} else {
		b.add(b.m.call("Alias", b.matched(result)))
	}
	b.add(jen.Return(jen.True()))
}

// instruction returns the opcode and inputs of an instruction. Go evaluates them in
// order, so whatever sets the flags comes last.
func (b *ruleBody) instruction(t *model.Term) []jen.Code {
	args := []jen.Code{jen.Id(b.instNames[t.Inst.Opcode])}
	for i, a := range t.Args {
		input := t.Inst.Inputs[i]
		var code *jen.Statement
		switch {
		case a.Kind == model.Instruction && input.IsFlags:
			code = b.m.call("Emit", b.instruction(a)...)
		case a.Kind == model.Instruction:
			code = b.once(a, b.values, func() *jen.Statement { return b.m.call("Emit", b.instruction(a)...) })
		case input.IsFlags:
			code = b.m.call("Flags", b.matched(a))
		case input.Class != nil:
			code = b.m.call("Reg", b.value(a))
		case a.Kind == model.Pooled:
			code = b.m.call("Address", jen.Lit(int(t.Inst.Operands[len(t.Inst.Results)+i].Table)), b.m.call("Pooled", b.value(a.Args[0])))
		case input.Mode != nil:
			code = b.m.call("Address", jen.Lit(int(t.Inst.Operands[len(t.Inst.Results)+i].Table)), b.matched(a))
		case input.IsSymbol():
			code = b.m.call("Symbol", b.matched(a))
		case a.Kind == model.Literal && a.Type.Type.IsInt():
			code = b.m.call("Imm", integer(a.Value))
		case input.Immediate.Unsigned:
			code = b.m.call("Imm", jen.Int64().Call(b.scalar(a).Dot("Bits").Call()))
		default:
			code = b.m.call("Imm", b.scalar(a).Dot("Int").Call())
		}
		args = append(args, code)
	}
	return args
}
