// Package llvmir reads LLVM IR, of any version's spelling, straight into graphs, and prints graphs as IR.
//
// Read goes once over the top level of a module and skips the bodies of functions.
// A BodyReader then parses one body at a time, checking it as it builds the graph.
// There is no syntax tree. Pointers become integers, and structs and arrays become
// the lists of their scalars and vectors.
package llvmir

import (
	"strings"
	"unsafe"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// MaxSource is the size in bytes of the largest module that Read accepts.
const MaxSource = 1 << 30

const (
	maxNesting  = 1000
	maxIntWidth = 1024
	maxLanes    = 1024
	maxLeaves   = 4096 // scalars and vectors in one value
	maxSpace    = 255  // front ends use higher ones for segments and the like, which no access here describes
	maxAlign    = 1 << 32
	maxSize     = 1 << 60
)

// Options describe the target and how its code will be linked.
type Options struct {
	Pointer   prim.Type
	BigEndian bool
	// Layout is the target's datalayout string, for modules that have none that fits.
	// If it is empty, every type is aligned to its size.
	Layout string
	// Static and Executable are those of dag.Module.
	Static, Executable bool
	// KeepNames fills Graph.Names and Block.Name.
	KeepNames bool
	// Exceptions is set where the target has landing pads.
	Exceptions bool
	// MathSuffixes name C's functions for the floats that are wider than a double.
	MathSuffixes []target.MathSuffix
	// Debug asks for the debug information.
	Debug bool
	// Intrinsics are the target's own.
	Intrinsics     []target.Intrinsic
	InstIntrinsics []target.InstIntrinsic
	// KeepsIntrinsics leaves those that are instructions as calls, which can be printed.
	KeepsIntrinsics bool
	// Requests says which attributes, module flags and metadata may pass. If it is nil, all do.
	Requests *target.Requests
	// Assembly is the target, for its inline assembly. If it is nil, only empty templates are taken.
	Assembly *target.Description
	// Wave is nil unless the machine has waves.
	Wave *target.Wave
}

// Unit is a module whose bodies are yet to be read. It does not change after Read.
type Unit struct {
	Module *module.Module

	src          string
	options      Options
	layout       dataLayout
	types        typeTable
	typeNames    nameTable // 1 + the index in namedTypes
	namedTypes   []namedType
	symbols      nameTable
	globals      []*global   // by SymbolID
	groupNumbers numberTable // 1 + the index in groups
	groups       []*functionAttributes
	labels       map[labelKey]module.SymbolID
	shared       bool // the front end compiled for a shared library, unless Module.Executable is set
	nodes        nodeTable
	flags        []moduleFlag

	hasWaryCallees bool // see CheckCalls
}

// parser reads types and constants anywhere, and instructions inside a body.
type parser struct {
	lexer
	unit    *Unit
	layout  *dataLayout
	types   typeTable
	pointer irType // of address space 0
	pointee irType // see parseType
	g       *dag.Graph

	length     int // of the body or module
	allowance  int // see checkGrowth
	depth      int
	inConstant int
	layingOut  []irType
	typeStack  []irType
	valueStack []dag.Value
	parts      []dag.Value // the leaves of aggregate values
	leafList   []leaf

	parameterPhrases  phraseTable
	parameterHeads    []parameterHead
	passingAttributes [32]passingAttribute
	passingKeywords   [256]bool // by the serial number of an attribute; see noteKeyword

	body
}

// moduleParser reads the top level. Its graph is scratch for constant expressions.
type moduleParser struct {
	parser
	module         *module.Module
	skipper        bodySkipper
	groupUses      []groupUse
	data           dataBuilder
	comdats        map[string]bool // whether the linker keeps just one copy
	retained       []module.SymbolID
	keyed          []keyedInitializer
	namedLists     []attachment // of metadata
	described      []attachedNode
	nodes          *nodeReader // once debug information is read
	readsNodesLate bool
	// nextGlobal is the number that a global with an empty name takes.
	nextGlobal uint64
}

// view returns src as a string without copying it.
func view(src []byte) string { return unsafe.String(unsafe.SliceData(src), len(src)) }

// lexerOf returns one at the start of a module.
func lexerOf(src string) *lexer {
	return lexerAt(src, len(src)-len(strings.TrimPrefix(src, byteOrderMark)))
}

// Triple returns the target triple that a module names, or the empty string.
func Triple(src []byte) (triple string) {
	var ignored error // Read reports it
	defer catch(&ignored)
	m := lexerOf(view(src))
	var skipper bodySkipper
	for m.peek() != tEOF {
		switch {
		case m.peek() == tOpenBrace:
			end, _ := skipper.skip(m)
			m.seek(end)
		case m.peek() == tOpenBracket || m.peek() == tOpenParen:
			m.skipBrackets()
		case !m.accept(tTarget):
			m.next()
		case m.spelling() == "triple":
			m.next()
			m.need('=')
			return strings.Clone(m.stringLiteral())
		}
	}
	return ""
}

// Read reads all of a module but its functions' bodies. The unit and its module refer
// to src, which must not change afterwards. An error is a *dag.Error.
func Read(src []byte, options Options) (_ *Unit, err error) {
	defer catch(&err)
	mod := &module.Module{Pointer: options.Pointer, BigEndian: options.BigEndian, Static: options.Static,
		Executable: options.Executable || options.Static, Symbols: make([]module.Symbol, 1)}
	u := &Unit{Module: mod, src: view(src), options: options, layout: naturalLayout(options),
		globals: make([]*global, 1), labels: map[labelKey]module.SymbolID{}}
	m := &moduleParser{module: mod, comdats: map[string]bool{}, parser: parser{unit: u, length: len(src), allowance: maxExpansion + len(src),
		layout: &u.layout, types: newTypeTable(), pointer: pointerType(options.Pointer, 0), g: dag.New(op.Table(nil))}}
	switch {
	case len(src) > MaxSource:
		m.unsupported(0, "a module of more than 1 GB")
	case strings.HasPrefix(u.src, "BC\xc0\xde"), strings.HasPrefix(u.src, "\xde\xc0\x17\x0b"):
		m.fail(0, "LLVM bitcode is not supported; turn it into text with llvm-dis")
	}
	m.setLayout(options.Layout, 0)
	m.g.Reset(mod, &module.Function{})
	m.lexer = *lexerOf(u.src)
	for m.offset() < len(src) {
		switch {
		case !m.seesNode():
			m.freshScratch()
			m.entity()
		case options.Debug && len(m.described) > 0 && !m.readsNodesLate:
			m.readNodesEarly()
		default:
			m.metadataDefinition()
		}
	}
	m.finish()
	m.readDebugInfo()
	u.types = m.types
	mod.IsAddressTaken = u.addressTaken()
	return u, nil
}

// freshScratch empties the graph of constant expressions.
func (m *moduleParser) freshScratch() {
	if g := m.g; len(g.Nodes) != 2 {
		g.Reset(m.module, g.Function)
		g.AtEnd(g.NewBlock(0))
		m.parts = m.parts[:0]
	}
}

func (m *moduleParser) entity() {
	switch m.peek() {
	case tDefine, tDeclare:
		m.functionHeader()
	case tGlobal:
		m.global()
	case tLocal:
		m.typeDefinition()
	case tComdatName:
		m.comdatDefinition()
	case tMetadataName:
		m.metadataDefinition()
	case tAttributes:
		m.attributeGroup()
	case tTarget:
		m.target()
	case tSourceFilename:
		m.next()
		m.need('=')
		m.module.SourceName = m.stringLiteral()
	case tModule:
		m.moduleAssembly()
	case tDeplibs:
		m.next()
		m.need('=')
		m.skipBrackets()
	case tSummary:
		m.next()
		m.need('=')
		m.expect(tLabel)
		if !m.accept(tInteger) {
			m.skipBrackets()
		}
	case tUseListOrder:
		m.skipUseListOrder()
	default:
		m.expected("a definition or declaration")
	}
}

// skipUseListOrder moves past a directive that ends in a comma and a list in braces.
func (p *parser) skipUseListOrder() {
	for !p.takeComma() || p.peek() != tOpenBrace {
		switch p.peek() {
		case tEOF:
			p.lacksMark('{')
		case tOpenParen, tOpenBracket, tOpenBrace:
			p.skipBrackets()
		default:
			p.next()
		}
	}
	p.skipBrackets()
}

func (m *moduleParser) target() {
	m.next()
	what := m.spelling()
	if what != "triple" && what != "datalayout" {
		m.expected("'triple' or 'datalayout'")
	}
	m.next()
	m.need('=')
	at := m.offset()
	text := m.stringLiteral()
	if what == "triple" {
		m.module.Triple = text
	} else {
		m.setLayout(text, at)
	}
}

// setLayout adopts a datalayout unless it is for another kind of machine, as when a flag overrides the triple.
func (m *moduleParser) setLayout(text string, at int) {
	d, ok := parseLayout(text)
	if !ok {
		m.fail(at, "malformed datalayout")
	}
	if text == "" || d.bigEndian != m.module.BigEndian || d.pointer(0) != m.pointer {
		return
	}
	if len(m.module.Variables) > 0 {
		m.fail(at, "the datalayout must come before the first variable")
	}
	*m.layout = d
	m.parameterPhrases.clear() // their pointers may have other widths now
}

func (m *moduleParser) typeDefinition() {
	at := m.offset()
	known := len(m.unit.namedTypes)
	if named := m.namedType(); named.defined {
		m.fail(at, "the type '%s' is defined twice", m.spellingAt(at))
	}
	index := m.unit.typeNames.get(m.name()) - 1
	fresh := len(m.unit.namedTypes) > known
	m.next()
	m.need('=')
	m.expect(tType)
	named := m.unit.namedTypes[index]
	named.defined = true
	start := m.offset()
	packed := m.take('<')
	switch {
	case m.peek() == tOpenBrace:
		fields := append([]irType(nil), m.fields()...)
		c := m.types.at(named.typ)
		c.form = structForm
		c.packed = packed
		c.fields = fields
		if packed {
			m.need('>')
		}
	case !packed && m.accept(tOpaque):
	case fresh:
		m.seek(start)
		named.typ = m.parseType()
		named.pointee = m.pointee
	default:
		m.fail(at, "the type '%s' is not a struct, so it must be defined before its use", m.spellingAt(at))
	}
	m.unit.namedTypes[index] = named
}

func (m *moduleParser) comdatDefinition() {
	at, name := m.offset(), m.text()
	m.next()
	m.need('=')
	m.expect(tComdat)
	if _, twice := m.comdats[name]; twice {
		m.fail(at, "the comdat '%s' is defined twice", m.spellingAt(at))
	}
	switch selection := m.spelling(); selection {
	case "any", "nodeduplicate", "noduplicates":
		m.comdats[name] = selection == "any"
	case "exactmatch", "largest", "samesize":
		m.unsupported(m.offset(), "the comdat selection '"+selection+"'")
	default:
		m.expected("a comdat selection")
	}
	m.next()
}
