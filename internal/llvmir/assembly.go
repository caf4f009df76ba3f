package llvmir

// Inline assembly is one node, and one more for each output. Its labels have blocks of their own, as the edges of an invoke do:
//
//	%x = callbr i32 asm "…", "=r,r,!i"(i32 %y)          c = inline_assembly y
//	       to label %a [label %b]                       x = inline_assembly_result c
//	                                                    br_unwound (br a), (label: br b)

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/inlineasm"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// assembly is the callee of a call of inline assembly.
type assembly struct {
	spelling, template, constraints  string
	hasEffects, otherSyntax, unwinds bool
	alignsStack, returnsTwice        bool
	// intrinsic is the name that is called, where the description gives the text.
	intrinsic string
	// statement is 1 + an index into Scope.Assemblies once it is built, unless it needs none.
	statement int
}

func (p *parser) inlineAssembly() *assembly {
	a, start := &assembly{}, p.offset()
	for p.next(); p.peek() == tAsmFlag || p.peek() == tFunctionAttribute; p.next() {
		switch p.spelling() {
		case "sideeffect":
			a.hasEffects = true
		case "alignstack":
			a.alignsStack = true
		case "inteldialect":
			a.otherSyntax = true
		case "unwind":
			a.unwinds = true
		}
	}
	a.template = p.stringLiteral()
	p.need(',')
	a.spelling = p.src[start:p.offset()] + p.spelling()
	a.constraints = p.stringLiteral()
	return a
}

// assemblyTables returns nil if the target takes no inline assembly.
func (u *Unit) assemblyTables() *target.InlineAssembly {
	if d := u.options.Assembly; d != nil && len(d.InlineAssembly.Constraints) > 0 {
		return &d.InlineAssembly
	}
	return nil
}

func (m *moduleParser) moduleAssembly() {
	at := m.offset()
	m.next()
	m.expect(tAsm)
	text := m.stringLiteral()
	if m.unit.assemblyTables() != nil {
		m.module.Assembly = append(m.module.Assembly, module.AssemblyLine{Text: text + "\n", Pos: module.Pos(at + 1)})
	} else if strings.TrimSpace(text) != "" {
		m.unsupported(at, "module-level assembly")
	}
}

func (p *parser) expandAssembly(c *callSite) dag.Value {
	tables := p.unit.assemblyTables()
	isEmpty := strings.TrimSpace(c.assembly.template) == "" && !c.branches
	if d := p.unit.options.Assembly; tables == nil && d != nil {
		isEmpty = isOnlyComments(c.assembly.template, d.Syntax.Comment)
	}
	switch {
	case isEmpty && (tables == nil || !namesRegister(tables, c.assembly.constraints)):
		return p.emptyAssembly(c)
	case tables == nil:
		p.unsupported(c.at, "inline assembly with a template that is not empty")
	case c.assembly.otherSyntax && len(tables.Other.Starts) == 0:
		p.unsupported(c.at, "inteldialect")
	}
	list, err := inlineasm.ParseConstraints(c.assembly.constraints)
	if err != nil {
		p.fail(c.at, "%v", err)
	}
	if list.Labels > 0 && !c.branches {
		p.fail(c.at, "only a callbr can have labels")
	}
	a := module.Assembly{
		Pos:          module.Pos(c.at + 1),
		Callee:       c.assembly.spelling,
		Intrinsic:    c.assembly.intrinsic,
		OtherSyntax:  c.assembly.otherSyntax,
		NeedsStack:   c.assembly.alignsStack,
		ReturnsTwice: c.assembly.returnsTwice,
		Jumps:        list.Labels > 0,
	}
	p.addClobbers(&a, c, list.Clobbers)
	for _, o := range list.Operands {
		a.Operands = append(a.Operands, module.AssemblyOperand{Operand: o})
	}
	for range list.Labels {
		a.Operands = append(a.Operands, module.AssemblyOperand{Placed: module.Placed{Kind: target.AsSymbol, Symbol: p.g.NewLabel("goto")}})
	}
	a.Template, err = inlineasm.ParseTemplate(c.assembly.template, len(a.Operands), &p.unit.options.Assembly.Syntax, a.OtherSyntax)
	if err != nil {
		p.fail(c.at, "%v", err)
	}
	p.g.Assemblies = append(p.g.Assemblies, a)
	c.assembly.statement = len(p.g.Assemblies)
	return p.addAssembly(c, a.Operands[:len(list.Operands)])
}

func isOnlyComments(template, mark string) bool {
	for line := range strings.Lines(template) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, mark) {
			return false
		}
	}
	return true
}

// namesRegister reports whether constraints have one in braces.
func namesRegister(tables *target.InlineAssembly, constraints string) bool {
	return slices.ContainsFunc(strings.Split(constraints, "{")[1:], func(rest string) bool {
		name, _, _ := strings.Cut(rest, "}")
		row, _ := tables.Named(name)
		return row.Reg != 0
	})
}

func (p *parser) addClobbers(a *module.Assembly, c *callSite, names []string) {
	for _, name := range names {
		row, known := p.unit.assemblyTables().Named(name)
		if !known {
			p.fail(c.at, "the clobber '%.80s' is not supported", name)
		}
		if row.Reg == 0 {
			a.OtherClobbers = append(a.OtherClobbers, row.Name)
		} else if !slices.Contains(a.Clobbers, row.Reg) {
			a.Clobbers = append(a.Clobbers, row.Reg)
		}
	}
}

// addAssembly builds the latest statement, and gives its operands their types.
func (p *parser) addAssembly(c *callSite, operands []module.AssemblyOperand) dag.Value {
	g := p.g
	var results []int
	var values []dag.Value
	for i := range operands {
		o := &operands[i]
		if o.IsOutput && !o.Indirect {
			results = append(results, i)
			continue
		}
		if len(values) == len(p.arguments) {
			p.failConstraints(c, c.at, "the constraints need more arguments")
		}
		argument := &p.arguments[len(values)]
		switch {
		case o.Indirect && (!argument.typ.isScalarPointer() || argument.typ.space() != 0):
			p.wrongType(argument.at, "a pointer", argument.typ)
		case o.Indirect:
			o.Type = p.registerType(p.elementType(argument), argument.at)
		case !argument.typ.isSimple():
			p.unsupported(argument.at, "an aggregate as an operand of inline assembly")
		default:
			o.Type = argument.typ.prim()
		}
		values = append(values, argument.value)
	}
	if len(values) != len(p.arguments) {
		p.failConstraints(c, c.at, "the constraints need fewer arguments")
	}
	node := g.Make(op.InlineAssembly, prim.Void, 0, uint64(len(g.Assemblies)-1), values...)
	if !p.hasAssemblyResults(c, len(results)) {
		return 0
	}
	return p.assemble(c.result, func(i int, l leaf) dag.Value {
		operands[results[i]].Type = l.typ.prim()
		return g.Make(op.InlineAssemblyResult, l.typ.prim(), 0, uint64(results[i]), node)
	})
}

func (p *parser) hasAssemblyResults(c *callSite, count int) bool {
	if c.result == voidType && count == 0 {
		return false
	}
	if c.result == voidType || count != p.types.leafCount(c.result) {
		p.failConstraints(c, c.typeAt, "the constraints give %d results", count)
	}
	return true
}

// elementType reads an address again, for the type that it points at. That is void if it is not stated.
func (p *parser) elementType(address *argument) irType {
	defer p.seek(p.offset())
	p.seek(address.at)
	p.parseType()
	t := p.pointee
	for p.peek() == tParamAttribute || p.peek() == tTypeAttribute || p.peek() == tAlign {
		switch {
		case p.peek() == tAlign:
			p.alignment()
		case p.spelling() == "elementtype":
			p.next()
			p.need('(')
			t = p.parseType()
			p.need(')')
		default:
			p.skipAttribute()
		}
	}
	return t
}

// registerType returns the type in which a value can be loaded whole, or void. An aggregate counts as an integer.
func (p *parser) registerType(t irType, at int) prim.Type {
	if t.isSimple() {
		return t.prim()
	}
	if !p.types.is(t, structForm) && !p.types.is(t, arrayForm) {
		return prim.Void
	}
	size, _ := p.sizeOf(t, at)
	if size == 0 || size > maxIntWidth/8 {
		return prim.Void
	}
	return prim.Int(8 * int(size))
}

func (p *parser) callBr() operand {
	g := p.g
	if p.unit.assemblyTables() == nil {
		p.unsupported(p.offset(), "the instruction 'callbr'")
	}
	p.next()
	c := &p.site
	*c = callSite{branches: true}
	c.typeAt = p.readCallHead(&c.callHead)
	x := p.callOperands(c)
	if c.assembly == nil {
		p.unsupported(c.at, "a callbr of anything but inline assembly")
	}
	p.expect(tTo)
	destinations := []dag.BlockID{p.destination()}
	p.need('[')
	for more := !p.sees(']'); more; more = p.takeComma() {
		destinations = append(destinations, p.destination())
	}
	p.need(']')
	var labels []module.SymbolID
	for _, o := range g.Assemblies[c.assembly.statement-1].Operands {
		if len(o.Alternatives) == 0 {
			labels = append(labels, o.Symbol)
		}
	}
	if len(labels) != len(destinations)-1 {
		p.fail(c.at, "each label of a callbr needs the constraint '!i'")
	}
	if len(labels) == 0 {
		p.jump(destinations[0])
		return x
	}
	p.effect(op.BrUnwound)
	p.edgeBlock(destinations[0])
	for i, label := range labels {
		edge := p.edgeBlock(destinations[i+1])
		g.Blocks[edge].Label = label
	}
	return x
}
