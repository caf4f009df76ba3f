package gogen

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	operands "github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// ruleBody writes the function of one rule, which runs once its pattern has matched.
// It gives up at the first thing that stands in the way, and builds nothing before Fire agrees:
//
//	func applyRotlByRotr(r, v, a, n) op.Value {
//		if !… { r.Refuse(ruleRotlByRotr, v); return 0 }                           its types and conditions
//		if !r.Selects(op.Rotr, …) { r.RefuseAsIllegal(ruleRotlByRotr, v); return 0 }  legality
//		if !r.Fire(ruleRotlByRotr, v) { return 0 }
//		return r.Build(op.Rotr, …)
//	}
type ruleBody struct {
	*body
	m      *matcher
	rule   *model.Rule
	params []*model.Term
	bound  map[*model.Term]jen.Code
	values map[*model.Term]string
	// accesses holds the variable that describes each new access, and other that of the node that Also replaces.
	accesses map[*model.Term]string
	other    string
}

// ruleFunction returns nil for a rule that shares the function of its shape.
func (m *matcher) ruleFunction(rule *model.Rule) jen.Code {
	b := &ruleBody{
		body:   m.newBody(rule.Computes()...),
		m:      m,
		rule:   rule,
		bound:  map[*model.Term]jen.Code{rule.Source: rootNode},
		values: map[*model.Term]string{},
	}
	b.typeOf = b.typeOfMatched
	b.scalarOf = b.answer
	here := []jen.Code{jen.Id(m.ruleNames[rule.ID].constant), rootNode}

	b.require(b.checks(slices.DeleteFunc(slices.Clone(rule.Checks), b.isCheckedByTree)))
	b.checkWave()
	b.require(b.provedTypes(), m.call("Refuse", here...))
	for _, c := range rule.TestedConstants() {
		b.require([]condition{not(holds(m.call("HasUndef", b.matched(c))))}, m.call("Refuse", here...))
	}
	b.findOther()
	for _, c := range rule.Conditions {
		b.require([]condition{holds(callOn(b.scalar(c), "True"))}, m.call("Refuse", here...))
	}
	if !m.selects() {
		b.require(b.fits())
		b.require(append(b.legality(), b.newAccesses()...), m.call("RefuseAsIllegal", here...))
	}
	if m.selects() && len(b.statements) == 0 && b.shape() != "" {
		m.leaves[rule] = b.sharedLeaf(b.shape())
		return nil
	}
	b.require([]condition{holds(m.call("Fire", here...))})
	if m.selects() {
		b.selection(b.opcode)
	} else {
		b.freeze()
		b.replaceOther()
		b.buildPhis()
		b.add(jen.Return(b.value(rule.Result)))
	}

	leaf := leaf{name: m.ruleNames[rule.ID].function, params: b.params}
	m.leaves[rule] = leaf
	var params []jen.Code
	for _, t := range b.params {
		params = append(params, b.bound[t])
	}
	title := comment(leaf.name + " is " + rule.Name + ":")
	if rule.Record.Anonymous() {
		title = comment(leaf.name + " is an anonymous rule:")
	}
	rewrite := comment(rule.Source.String() + " => " + rule.Result.String())
	return glued(jen.Comment(title+"\n"+rewrite+"\n"), m.function(leaf.name, params, b.statements...))
}

// require leaves the function, after the other statements, unless all the conditions hold.
func (b *ruleBody) require(conditions []condition, otherwise ...jen.Code) {
	if len(conditions) > 0 {
		b.add(not(all(conditions...)).then(append(otherwise, b.m.fail)...))
	}
}

// matched returns the parameter that holds a node of the pattern.
func (b *ruleBody) matched(t *model.Term) jen.Code {
	if b.bound[t] == nil {
		b.bound[t] = b.m.variable(b.locals.fresh(local(t.Name)))
		b.params = append(b.params, t)
	}
	return b.bound[t]
}

func (b *ruleBody) isMatched(t *model.Term) bool { return slices.Contains(b.rule.Matched, t) }

func (b *ruleBody) keyType(t *model.Term, i int) jen.Code {
	if keyed := t.Keyed(t.Op.Key[i]); keyed != nil {
		return b.typ(keyed.Type)
	}
	if t.Op.Key[i] == opdef.MemoryType && b.rule.Reshapes {
		return b.types.of(t.Memory)
	}
	if t.Op.Key[i] == opdef.MemoryType {
		return b.m.call("MemoryType", b.matched(b.rule.Access))
	}
	return b.types.of(prim.Void)
}

func (b *ruleBody) fits() (conditions []condition) {
	for _, t := range b.rule.Builds() {
		if t.Op.Is(opdef.Accesses) && !b.rule.Reshapes {
			conditions = append(conditions, holds(b.m.call("Fits", b.keyType(t, 0), jen.Lit(t.Op.Narrowing), b.matched(b.rule.Access))))
		}
	}
	return conditions
}

func (b *ruleBody) legality() (conditions []condition) {
	type question struct {
		o     *model.Op
		types [3]*model.TypeExpr
		legal bool
	}
	asked := map[question]bool{}
	for _, t := range b.rule.Builds() {
		q := question{t.Op, [3]*model.TypeExpr{t.Type}, t.Legal}
		for i, source := range t.Op.Key {
			if keyed := t.Keyed(source); keyed != nil {
				q.types[1+i] = keyed.Type
			}
		}
		// A search asks for what is left of its offer in the end.
		legalizedLater := !t.Legal && (b.rule.Kind != target.CombineRule || b.rule.MergesRun() || b.rule.Source.Is("only_lanes"))
		isIdentity := t.Op.IsConversion() && t.Type == t.Args[0].Type
		if asked[q] && t.Memory == prim.Void || legalizedLater || isIdentity {
			continue
		}
		asked[q] = true
		method := "MayBuild"
		if t.Legal {
			method = "Selects"
		}
		legal := holds(b.m.call(method, b.opCodes[t.Op.Code], b.keyType(t, 0), b.keyType(t, 1)))
		if t == b.rule.Result && b.rule.MergesRun() {
			legal = holds(b.m.call("Stores", b.keyType(t, 0)))
		}
		if t.Op.IsConversion() && (t.Type.How != model.Concrete || t.Args[0].Type.How != model.Concrete) {
			legal = either(equal(b.typ(t.Type), b.typ(t.Args[0].Type)), legal)
		}
		conditions = append(conditions, legal)
	}
	return conditions
}

func (b *ruleBody) freeze() {
	for _, t := range b.rule.Frozen() {
		b.values[t] = b.declare("frozen "+t.Name, b.m.call("Frozen", b.matched(t)))
	}
}

// value spells a term of the result as a value of the graph.
func (b *ruleBody) value(t *model.Term) jen.Code {
	if b.values[t] == "" && b.isMatched(t) && !b.isLiteralLane(t) {
		return b.matched(t)
	}
	return b.once(t, b.values, func() jen.Code {
		if t.IsScalarConstant() && t.Kind == model.Literal {
			return b.m.call("Int", b.typ(t.Type), integer(t.Value))
		}
		if t.IsScalarConstant() {
			return b.m.call("Const", b.typ(t.Type), b.scalar(t))
		}
		var args []jen.Code
		for _, a := range t.Args {
			args = append(args, b.value(a))
		}
		switch {
		case t.Kind == model.Nothing:
			return b.m.call("Nothing")
		case t.Kind == model.NamedLanes:
			return b.m.call(questionMethods[t.Kind], b.typ(t.Type), args[0])
		case t.Kind.GivesLanes():
			return b.m.call(questionMethods[t.Kind], args...)
		case t.Is("only_lanes"):
			return b.m.call("Demand", args...)
		case b.rule.Rebuilds(t) != nil:
			return b.m.call("Rebuild", append([]jen.Code{b.matched(b.rule.Rebuilds(t))}, args...)...)
		case !t.Op.Is(opdef.Accesses):
			return b.build(t, args)
		case b.rule.Reshapes:
			return b.m.call("NewAccess", append([]jen.Code{jen.Id(b.accesses[t]), b.opCodes[t.Op.Code], b.typ(t.Type)}, args...)...)
		}
		return b.m.call("Access", append([]jen.Code{b.matched(b.rule.Access), b.memoryType(t), b.opCodes[t.Op.Code], b.typ(t.Type)}, args...)...)
	})
}

func (b *ruleBody) build(t *model.Term, args []jen.Code) jen.Code {
	return b.m.call("Build", append([]jen.Code{b.opCodes[t.Op.Code], b.typ(t.Type), flagsOf(t)}, args...)...)
}

func (b *ruleBody) memoryType(access *model.Term) jen.Code {
	if access.Op.Narrowing {
		return b.keyType(access, 1)
	}
	return b.keyType(access, 0)
}

// vectorOf returns the literal vector of the pattern that t is a lane of, or nil. Such a lane has no node.
func (b *ruleBody) vectorOf(t *model.Term) *model.Term {
	for _, vector := range b.rule.Matched[1:] {
		if vector.LiteralLanes() != nil && slices.Contains(vector.Args, t) {
			return vector
		}
	}
	return nil
}

func (b *ruleBody) isLiteralLane(t *model.Term) bool { return b.vectorOf(t) != nil }

func (b *ruleBody) isCheckedByTree(c model.TypeCheck) bool {
	return isTypeTest(c) && !b.isLiteralLane(c.A.Term)
}

func (b *ruleBody) typeOfMatched(t *model.Term) jen.Code {
	if vector := b.vectorOf(t); vector != nil {
		return callOn(b.m.call("Type", b.matched(vector)), "Elem")
	}
	return b.m.call("Type", b.matched(t))
}

func (b *ruleBody) selection(opcode func(*model.Term) jen.Code) {
	if result := b.rule.Result; result.Kind == model.Instruction {
		suffix := b.callSuffix()
		b.add(callOn(b.instruction("Start"+suffix, opcode(result), result), "Finish"+suffix))
	} else {
		b.add(b.m.call("Alias", b.matched(result)))
	}
	b.add(returnTrue)
}

func (g *generator) opcode(t *model.Term) jen.Code { return jen.Id(g.instNames[t.Inst.Opcode]) }

// callSuffix names the methods for a rule whose instruction takes on the registers of a convention.
func (b *ruleBody) callSuffix() string {
	if root := b.rule.Source; root.Is("call") || root.Is("tail_call") || root.Is("ret") {
		return "Call"
	}
	return ""
}

// instruction returns an isel.Builder that has all its inputs. Go evaluates them in
// order, so whatever sets the flags comes last.
func (b *ruleBody) instruction(start string, opcode jen.Code, t *model.Term) jen.Code {
	count := operands.Index(&t.Inst.Inst, len(t.Inst.Operands)) - len(t.Inst.Results)
	chain := b.m.call(start, opcode, integer(count))
	for i, a := range t.Args {
		method, value := b.input(t.Inst.Inputs[i], a)
		chain = callOn(chain, method, value)
	}
	return chain
}

// input returns the method of isel.Builder that gives an instruction a term, and its argument.
func (b *ruleBody) input(declared, a *model.Term) (method string, value jen.Code) {
	inner := func() jen.Code { return callOn(b.instruction("StartInner", b.opcode(a), a), "Emit") }
	switch {
	case a.Kind == model.Instruction && declared.IsFlags:
		return "After", inner()
	case a.Kind == model.Instruction:
		return "Result", b.once(a, b.values, inner)
	case declared.IsFlags:
		return "Flags", b.matched(a)
	case declared.Class != nil:
		return "Reg", b.value(a)
	case a.Kind == model.Pooled && declared.IsSymbol():
		return "Symbol", b.m.call("Pooled", b.value(a.Args[0]))
	case a.Kind == model.Pooled:
		return "Address", b.m.call("Pooled", b.value(a.Args[0]))
	case declared.Mode != nil:
		return "Address", b.matched(a)
	case declared.IsSymbol():
		return "Symbol", b.matched(a)
	case a.Kind == model.Literal && a.Type.Type.IsInt():
		return "Imm", integer(a.Value)
	case declared.Immediate.Unsigned:
		return "Imm", call("int64", callOn(b.scalar(a), "Bits"))
	}
	return "Imm", callOn(b.scalar(a), "Int")
}
