package llvmir

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
)

// function is the header of a declaration or definition.
type function struct {
	convention string
	result     parameter
	params     []parameter
	variadic   bool
	// attributes are often those of a group, which functions share.
	attributes     *functionAttributes
	ownsAttributes bool
	attachments    []attachment
	intrinsic      *intrinsic
	personality    module.SymbolID

	bodyStart, bodyEnd int // zero for a declaration
	mayInvoke          bool
	labels             []takenLabel
	// numberedLabels is set where the addresses of blocks are small numbers.
	numberedLabels bool
}

type parameter struct {
	typ    irType
	at     int32
	nameAt int32 // zero if it has no name
	paramAttributes
}

func (m *moduleParser) functionHeader() {
	defined := m.peek() == tDefine
	m.next()
	f := &function{attributes: &noAttributes}
	m.definitionAttachments(f, 0)
	var p properties
	m.properties(&p)
	f.convention = m.convention()
	m.paramAttributes(&f.result.paramAttributes)
	f.result.at = int32(m.offset())
	f.result.typ = m.parseType()
	id, g := m.declare()
	g.function = f
	m.parameters(f)
	m.functionProperties(id, &p, defined)
	m.apply(id, &p)

	s := &m.module.Symbols[id]
	s.IsFunction = true
	if strings.HasPrefix(s.Name, intrinsicPrefix) {
		f.intrinsic = m.unit.intrinsicNamed(s.Name)
		if defined {
			m.fail(g.at, "an intrinsic cannot be defined")
		}
	}
	if p.linkage == common || p.linkage == appending || p.thread != module.NotThreadLocal ||
		defined && p.linkage == externalWeak || !defined && p.linkage > externalWeak {
		m.fail(g.at, "this function cannot have such a linkage")
	}
	if !defined {
		return
	}
	m.definitionAttachments(f, id)
	if m.peek() != tOpenBrace {
		m.lacksMark('{')
	}
	f.bodyStart = m.offset() + 1
	f.bodyEnd, f.mayInvoke = m.skipper.skip(&m.lexer)
	g.end = f.bodyEnd
	m.seek(f.bodyEnd)
	if p.linkage != availableElsewhere {
		s.Defined = true
		m.module.Functions = append(m.module.Functions, &module.Function{Symbol: id, Index: len(m.module.Functions), Pos: module.Pos(g.at + 1)})
	}
}

func (m *moduleParser) parameters(f *function) {
	var room [16]parameter
	params := room[:0]
	m.need('(')
	for more := !m.sees(')'); more; more = m.takeComma() {
		f.variadic = m.sees('.') && m.accept(tEllipsis)
		if f.variadic {
			break
		}
		params = append(params, parameter{at: int32(m.offset())})
		param := &params[len(params)-1]
		param.typ = m.parameterHead(&param.paramAttributes)
		m.checkParameterType(param.typ, int(param.at))
		if m.sees('%') {
			param.nameAt = int32(m.offset())
			m.scanName()
			m.next()
		}
	}
	m.need(')')
	f.params = append([]parameter(nil), params...)
}

// functionProperties reads what follows the parameters.
func (m *moduleParser) functionProperties(id module.SymbolID, p *properties, defined bool) {
	f := m.unit.globals[id].function
	for {
		switch m.peek() {
		case tGroup:
			m.useGroup(id)
		case tUnnamedAddr, tAddrspace:
			m.properties(p)
		case tFunctionAttribute, tString:
			m.functionAttribute(f.ownAttributes())
		case tWord:
			m.unknownAttribute(f.ownAttributes())
		case tPersonality:
			m.skipKeyword()
			f.personality = m.personality()
		case tForeignProperty:
			if defined {
				m.unsupported(m.offset(), "'"+m.spelling()+"' on a function")
			}
			m.next()
			if !m.accept(tString) {
				m.typed()
			}
		default:
			if !m.placement(id) {
				return
			}
		}
	}
}

// noAttributes never changes.
var noAttributes functionAttributes

// ownAttributes returns a function's, to be changed.
func (f *function) ownAttributes() *functionAttributes {
	if !f.ownsAttributes {
		shared := f.attributes
		f.attributes = &functionAttributes{}
		f.attributes.merge(shared)
		f.ownsAttributes = true
	}
	return f.attributes
}

// finishFunction fills in what could depend on later parts of the module.
func (m *moduleParser) finishFunction(d *module.Function) {
	g := m.unit.globals[d.Symbol]
	f := g.function
	flags := g.function.attributes.flags
	m.refuseAttribute(f.attributes.refused.inDefinition, g.at)
	for _, a := range f.attachments {
		m.judgeAttachment(g, a.name, a.at)
		if a.name == "func_sanitize" {
			m.readTypeMark(d, a)
		}
	}
	d.Placement = g.place
	d.Section = cmp.Or(d.Section, f.attributes.section)
	d.Align = max(d.Align, f.attributes.align)
	d.CPU = f.attributes.cpu
	d.Features = f.attributes.features
	d.Enabled = f.attributes.enabled
	d.NoImplicitFloat = flags&noImplicitFloat != 0
	d.NoRedZone = flags&noRedZone != 0
	d.NoJumpTables = flags&noJumpTables != 0
	d.NoTailCalls = flags&noTailCalls != 0
	d.KeepFramePointer = flags&keepFramePointer != 0
	d.FramePointerIfCalls = flags&framePointerIfCalls != 0
	d.OptimizeForSize = flags&optimizeForSize != 0
	d.Unoptimized = flags&unoptimized != 0
	d.NoUnwindTable = flags&(noUnwind|wantsUnwindTable) == noUnwind
	m.finishPersonality(d, f)
	d.Protector = protector(flags)
	d.ProbeInterval = m.probeInterval(f.attributes, g.at)
	if d.Naked = flags&naked != 0; d.Naked {
		d.KeepFramePointer = false
		d.Protector = module.NoProtector
	}
	m.finishWaveFunction(d, f)
	d.Signature = m.signature(f)

	if len(f.labels) == 0 {
		return
	}
	// A labelled block has one predecessor, so only one branch can go to it by its address.
	f.numberedLabels = strings.Count(m.src[f.bodyStart:f.bodyEnd], "indirectbr") > 1
	for i, label := range f.labels {
		if f.numberedLabels {
			m.unit.globals[label.symbol].label = int64(i + 1)
			continue
		}
		s := &m.module.Symbols[label.symbol]
		s.Name = "label$" + strconv.Itoa(d.Index) + "_" + strconv.Itoa(i)
		s.Defined = true
		d.Labels = append(d.Labels, label.symbol)
	}
}

func (p *parser) signature(f *function) module.Signature {
	s := module.Signature{Convention: f.convention, Variadic: f.variadic, Params: make([]module.Param, 0, len(f.params))}
	for i := range f.params {
		param := &f.params[i]
		s.Params = p.appendParams(s.Params, param.typ, &param.paramAttributes, int(param.at))
	}
	s.Fixed = len(s.Params)
	s.Results = p.appendParams(nil, f.result.typ, &f.result.paramAttributes, int(f.result.at))
	return s
}

type labelKey struct {
	function module.SymbolID
	block    name
}

// takenLabel is a block whose address is taken.
type takenLabel struct {
	symbol module.SymbolID
	nameAt int
}

// blockAddress reads blockaddress(@function, %block). Those in bodies have been read once before.
func (p *parser) blockAddress() module.SymbolID {
	u := p.unit
	p.next()
	p.need('(')
	key := labelKey{function: p.symbol()}
	p.next()
	p.need(',')
	if p.peek() != tLocal {
		p.expected("the name of a block")
	}
	key.block = p.name()
	id, known := u.labels[key]
	if !known {
		if p.function != nil {
			p.fail(p.offset(), "misplaced blockaddress")
		}
		id = u.addSymbol(module.Symbol{Name: "label"}, &global{at: p.offset(), declared: true, linkage: private, typ: p.pointer, owner: key.function})
		u.labels[key] = id
	}
	p.next()
	p.need(')')
	return id
}

// findLabels gives each function the list of its blocks whose address is taken.
func (m *moduleParser) findLabels() {
	for _, at := range m.skipper.addresses {
		m.seek(at)
		if m.peek() == tBlockAddress {
			m.blockAddress()
		}
	}
	for i, label := range m.unit.globals[1:] {
		if label.owner == 0 {
			continue
		}
		owner := m.unit.globals[label.owner]
		if owner.function == nil || owner.function.bodyStart == 0 {
			m.fail(label.at, "blockaddress needs a function that this module defines")
		}
		owner.function.labels = append(owner.function.labels, takenLabel{module.SymbolID(i + 1), label.at})
	}
}
