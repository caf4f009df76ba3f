package llvmir

import (
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

type linkage uint8

const (
	unstated linkage = iota
	external
	externalWeak
	availableElsewhere
	appending
	private
	internal
	weak
	common
)

// global is what the IR says of a symbol beyond its dag.Symbol.
type global struct {
	at        int // of its declaration or, until that, its first use
	end       int // of its definition
	declared  bool
	dropped   bool   // see dropUnusedDefinitions
	typ       irType // of its address
	content   irType // a variable's or alias's type
	linkage   linkage
	dsoLocal  bool
	unnamed   bool // its address does not matter
	indirect  bool
	unmangled bool // the name starts with a byte that says so
	thread    module.ThreadModel
	place     module.Placement
	comdatAt  int
	function  *function
	sameAs    module.SymbolID // what an alias is sure to stand for, if anything
	// The address of a block has its function as owner, and as label the number that stands for it, if one does.
	owner module.SymbolID
	label int64
}

// symbol returns the symbol that the current token names. Outside bodies it may be declared later.
func (p *parser) symbol() module.SymbolID {
	if !p.sees('@') {
		p.expected("the name of a global")
	}
	p.scanName()
	return p.symbolNamed(p.name())
}

func (p *parser) symbolNamed(n name) module.SymbolID {
	id := module.SymbolID(p.unit.symbols.get(n))
	if id != 0 {
		return id
	}
	if p.function != nil {
		p.undefined(p.offset())
	}
	text, unmangled := strings.CutPrefix(n.text, "\x01")
	if text == "" || strings.IndexByte(text, 0) >= 0 {
		p.fail(p.offset(), "a name must not be empty or hold a zero byte")
	}
	if p.numbered {
		text = "__unnamed_" + strconv.FormatUint(p.number+1, 10)
	}
	id = p.unit.addSymbol(module.Symbol{Name: text}, &global{at: p.offset(), unmangled: unmangled})
	p.unit.symbols.add(n, int32(id))
	return id
}

func (l *lexer) undefined(at int) { l.fail(at, "'%s' is not defined", l.spellingAt(at)) }

func (u *Unit) addSymbol(s module.Symbol, g *global) module.SymbolID {
	u.Module.Symbols = append(u.Module.Symbols, s)
	u.globals = append(u.globals, g)
	return module.SymbolID(len(u.globals) - 1)
}

// declare reads the name that a declaration or definition gives.
func (m *moduleParser) declare() (module.SymbolID, *global) {
	var id module.SymbolID
	if m.peek() == tGlobal && m.from == m.to { // an empty name stands for the next number
		m.numbered = true
		m.number = m.nextGlobal
		id = m.symbolNamed(newName(strconv.FormatUint(m.number, 10), true))
	} else {
		id = m.symbol()
	}
	if m.numbered {
		m.nextGlobal = m.number + 1
	}
	g := m.unit.globals[id]
	if g.declared {
		m.fail(m.offset(), "'%s' is declared twice", m.spellingAt(m.offset()))
	}
	m.module.Symbols[id].Pos = module.Pos(m.offset() + 1)
	g.declared = true
	g.at = m.offset()
	g.typ = m.pointer
	m.next()
	return id, g
}

// properties come before the type of a global.
type properties struct {
	linkage           linkage
	visibility        module.Visibility
	thread            module.ThreadModel
	dsoLocal, unnamed bool
	space             int
}

func (m *moduleParser) properties(p *properties) {
	for {
		switch m.peek() {
		case tLinkage:
			p.linkage = linkage(m.number)
		case tVisibility:
			p.visibility = module.Visibility(m.number)
		case tDSOLocal:
			p.dsoLocal = m.number != 0
		case tUnnamedAddr:
			p.unnamed = m.number != 0
		case tProperty:
			m.judge(target.AttributeRequest, m.spelling(), "", m.offset())
		case tAddrspace:
			p.space = m.addressSpace()
			continue
		case tThreadLocal:
			p.thread = m.threadModel()
			continue
		default:
			return
		}
		m.skipKeyword()
	}
}

func (m *moduleParser) threadModel() module.ThreadModel {
	model := module.GeneralDynamic
	m.next()
	if m.take('(') {
		switch m.spelling() {
		case "localdynamic":
		case "initialexec":
			model = module.InitialExec
		case "localexec":
			model = module.LocalExec
		default:
			m.expected("a thread-local model")
		}
		m.next()
		m.need(')')
	}
	return model
}

func (m *moduleParser) apply(id module.SymbolID, p *properties) {
	g := m.unit.globals[id]
	g.linkage = p.linkage
	g.thread = p.thread
	g.dsoLocal = p.dsoLocal
	g.unnamed = p.unnamed
	g.typ = m.layout.pointer(p.space)
	m.module.Symbols[id].Visibility = p.visibility
}

// placement reads one of the clauses that variables and functions share, if one comes next.
func (m *moduleParser) placement(id module.SymbolID) bool {
	g := m.unit.globals[id]
	switch m.peek() {
	case tSection:
		m.next()
		g.place.Section = m.stringLiteral()
	case tAlign:
		g.place.Align = m.alignment()
	case tComdat:
		g.comdatAt = m.offset()
		g.place.Comdat = m.module.Symbols[id].Name
		m.next()
		parenthesized := m.take('(')
		// Before 2015 the name had no parentheses, and so looks like the start of a definition.
		if m.peek() == tComdatName && (parenthesized || !m.startsDefinition()) {
			g.place.Comdat = m.text()
			m.next()
		}
		if parenthesized {
			m.need(')')
		}
	case tStringProperty:
		name := m.spelling()
		at := m.offset()
		m.next()
		m.judge(target.AttributeRequest, name, m.stringLiteral(), at)
	default:
		return false
	}
	return true
}

// startsDefinition reports whether an equals sign follows the current token.
func (l *lexer) startsDefinition() bool {
	ahead := *l
	ahead.next()
	return ahead.peek() == tEqual
}

func (m *moduleParser) global() {
	id, g := m.declare()
	m.need('=')
	var p properties
	m.properties(&p)
	switch m.peek() {
	case tAlias:
		m.alias(id, &p)
	case tVariable:
		m.apply(id, &p)
		m.variable(id)
	default:
		m.expected("'global', 'constant', 'alias' or 'ifunc'")
	}
	for m.variableAttachments(g, id); m.takeComma(); m.variableAttachments(g, id) {
		if m.placement(id) {
			continue
		}
		if m.peek() != tProperty && m.peek() != tFunctionAttribute && m.peek() != tWord {
			m.expected("a property of a global")
		}
		m.judge(target.AttributeRequest, m.spelling(), "", m.offset())
		m.next()
	}
	var attributes functionAttributes
	for m.peek() == tGroup || m.peek() == tString {
		if !m.functionAttribute(&attributes) {
			m.useGroup(id)
		}
	}
	m.refuseAttribute(attributes.refused.inDefinition, g.at)
	g.end = m.offset()
	if n := len(m.module.Variables); g.place.Section == "llvm.metadata" && n > 0 && m.module.Variables[n-1].Symbol == id {
		m.module.Variables = m.module.Variables[:n-1]
		m.module.Symbols[id].Defined = false
	}
}

func (m *moduleParser) variable(id module.SymbolID) {
	g := m.unit.globals[id]
	m.module.Symbols[id].Constant = m.number != 0
	m.module.Symbols[id].Distinct = true
	m.next()
	at := m.offset()
	g.content = m.parseType()
	if g.content == voidType || m.types.is(g.content, functionForm) {
		m.fail(at, "a variable cannot have the type %s", m.types.spell(g.content))
	}
	name := m.module.Symbols[id].Name
	listsRoutines := name == "llvm.global_ctors" || name == "llvm.global_dtors"
	if listsRoutines && g.linkage != appending {
		m.fail(g.at, "%s must have appending linkage", name)
	}
	m.checkVariableSpace(id)
	switch g.linkage {
	case external, externalWeak:
	case appending:
		m.specialArray(id, at)
	case availableElsewhere:
		m.initializer(g.content, at)
	default:
		data := m.initializer(g.content, at)
		if g.linkage == common && len(data) > 0 {
			m.fail(at, "a common variable must be zero")
		}
		m.module.Symbols[id].Defined = true
		m.module.Variables = append(m.module.Variables, module.Variable{Symbol: id, Data: data})
	}
}

// keyedInitializer is a constructor or destructor that runs only if key is linked in.
type keyedInitializer struct {
	list  *[]module.Initializer
	index int
	key   module.SymbolID
}

// specialArray reads a list that instructs the compiler.
func (m *moduleParser) specialArray(id module.SymbolID, at int) {
	var list *[]module.Initializer
	name := m.module.Symbols[id].Name
	t := m.unit.globals[id].content
	switch name {
	case "llvm.global_ctors":
		list = &m.module.Constructors
	case "llvm.global_dtors":
		list = &m.module.Destructors
	case "llvm.used", "llvm.compiler.used", "llvm.global.annotations":
	default:
		m.unsupported(m.unit.globals[id].at, "appending linkage")
	}
	if !m.types.is(t, arrayForm) {
		m.fail(at, "%s must be an array", name)
	}
	if m.accept(tZero) {
		return
	}
	m.members(t, func(elem irType, _ int64) {
		m.freshScratch()
		at := m.offset()
		m.checkValueType(elem, at)
		x := operand{elem, m.value(elem)}
		switch {
		case list != nil:
			m.addInitializer(list, x, at)
		case name == "llvm.used" && elem.isScalarPointer():
			m.retained = append(m.retained, m.relocation(x.value, at).Symbol)
		}
	})
}

func (m *moduleParser) addInitializer(list *[]module.Initializer, x operand, at int) {
	leaves := m.leaves(x.typ)
	parts := m.appendParts(nil, x)
	if len(parts) < 2 || !leaves[0].typ.isScalarInt() || !leaves[1].typ.isScalarPointer() {
		m.fail(at, "expected a priority and a function")
	}
	priority, _ := m.g.Uint(parts[0])
	function := m.relocation(parts[1], at).Symbol
	if function == 0 {
		return
	}
	if len(parts) > 2 && leaves[2].typ.isScalarPointer() {
		m.keyed = append(m.keyed, keyedInitializer{list, len(*list), m.relocation(parts[2], at).Symbol})
	}
	*list = append(*list, module.Initializer{Function: function, Priority: int(min(priority, 65535))})
}

func (m *moduleParser) alias(id module.SymbolID, p *properties) {
	g := m.unit.globals[id]
	g.indirect = m.number != 0
	m.next()
	m.properties(p) // before 2014 the linkage came here
	m.apply(id, p)
	if g.linkage != unstated && g.linkage != external && g.linkage != private && g.linkage != internal && g.linkage != weak {
		m.fail(g.at, "an alias cannot have this linkage")
	}
	at := m.offset()
	var target operand
	if !m.startsExpression() {
		g.content = m.parseType()
		if !m.takeComma() {
			g.content = m.pointee
			m.seek(at)
		}
	}
	at = m.offset()
	if m.startsExpression() {
		target = m.expression()
	} else {
		target = m.typed()
	}
	if !target.typ.isScalarPointer() {
		m.fail(at, "an alias must be for a pointer")
	}
	r := m.relocation(target.value, at)
	if r.Symbol == 0 || r.Minus != 0 {
		m.unsupported(at, "an alias for anything but a symbol and an offset")
	}
	g.typ = target.typ
	if r.Addend == 0 && !g.indirect && g.linkage != weak {
		g.sameAs = r.Symbol
	}
	s := &m.module.Symbols[id]
	s.Defined = true
	s.IsFunction = g.indirect || m.types.is(g.content, functionForm)
	m.module.Aliases = append(m.module.Aliases, module.Alias{Symbol: id, Target: r.Symbol, Offset: r.Addend, Indirect: g.indirect})
}
