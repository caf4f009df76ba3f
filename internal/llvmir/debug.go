package llvmir

// Debug information counts once the module's flags have said that it has any.
// A body then adds the location of each instruction, and the addresses of its variables.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	di "github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/internal/core/module"
)

// attachedNode is the !dbg of a definition.
type attachedNode struct {
	symbol module.SymbolID
	at     int
}

// readDebugInfo ignores that of another version, as llc does.
func (m *moduleParser) readDebugInfo() {
	u := m.unit
	isVersion := func(f moduleFlag) bool { return f.name == "Debug Info Version" && f.value == "3" }
	units := slices.IndexFunc(m.namedLists, func(list attachment) bool { return list.name == "llvm.dbg.cu" })
	if !u.options.Debug || units < 0 || !slices.ContainsFunc(u.flags, isVersion) {
		return
	}
	r := m.finishNodes()
	info := r.into
	nodeAt := func(at int) di.ID {
		r.seek(at)
		return r.value().Node()
	}
	for _, element := range info.Fields(nodeAt(m.namedLists[units].node)) {
		if info.Kind(element.Node()) != di.Unit {
			m.fail(m.namedLists[units].at, "this lists a node that is no compile unit")
		}
		if info.Number(element.Node(), di.Emission) != 0 {
			info.Units = append(info.Units, element.Node())
		}
	}
	if len(info.Units) == 0 {
		return
	}
	subprograms := make([]di.ID, len(u.globals))
	for _, a := range m.described {
		switch id, s := nodeAt(a.at), &m.module.Symbols[a.symbol]; {
		case !s.Defined:
		case s.IsFunction && info.IsDefinition(id):
			subprograms[a.symbol] = id
		case s.IsFunction:
			m.fail(a.at, "the !dbg of a function must be the definition of a subprogram")
		case info.Kind(id) == di.GlobalExpression || info.Kind(id) == di.Global:
			info.Globals = append(info.Globals, di.Attached{Node: id, Symbol: int32(a.symbol)})
		default:
			m.fail(a.at, "the !dbg of a variable must be the expression of a global variable")
		}
	}
	if id, fault := info.Check(); id != 0 {
		panic(&module.Error{Pos: module.Pos(info.Nodes[id].Pos), Message: fault})
	}
	for _, f := range m.module.Functions {
		f.Subprogram = subprograms[f.Symbol]
	}
	m.module.Debug = info
}

// bodyDebug is the debug information of the body at hand.
type bodyDebug struct {
	info     *di.Info // nil unless the function has a subprogram
	reader   *nodeReader
	location di.Location // of the instruction that is being read
	markers  []addressMarker
}

// addressMarker is a record or a call that gives the address of a variable.
type addressMarker struct {
	at       int // after the opening bracket
	isAssign bool
	isCall   bool
}

func (d *bodyDebug) reset(u *Unit, f *module.Function) {
	d.info = nil
	d.markers = d.markers[:0]
	if f.Subprogram != 0 {
		d.info = u.Module.Debug
		if d.reader == nil {
			d.reader = &nodeReader{}
		}
		d.reader.unit = u
		d.reader.depth = 0
		d.reader.open(u.src, len(u.src))
		d.location = di.Location{}
	}
}

// operand reads a node of some kind, or a reference to one. Its fields last until the next call.
func (d *bodyDebug) operand(kind di.Kind, noun string) []di.Field {
	r := d.reader
	start := r.offset()
	r.hasDropped = false
	if r.seesNode() {
		if id := r.reference().Node(); d.info.Kind(id) == kind {
			return d.info.Fields(id)
		}
	} else if r.fields = r.fields[:0]; r.node().Kind == kind {
		if r.hasDropped {
			return nil
		}
		if fault := d.info.CheckFields(kind, r.fields); fault != "" {
			r.fail(start, "%s", fault)
		}
		return r.fields
	}
	r.fail(start, "expected %s", noun)
	return nil
}

func (d *bodyDebug) readLocation() di.Location {
	return di.LocationOf(d.operand(di.LocationNode, "a location"))
}

// noteLocation takes the metadata at an offset for the !dbg of the instruction.
func (p *parser) noteLocation(at int) {
	d := &p.debug
	if d.info == nil {
		return
	}
	if end, number := pastDigits(p.src, at+1); end > at+1 { // which spares the reader's window a move
		if id := p.unit.nodes.find(number); d.info.Kind(id) == di.LocationNode {
			d.location = di.LocationOf(d.info.Fields(id))
			return
		}
	}
	d.reader.seek(at)
	d.location = d.readLocation()
}

// locate follows the instruction that starts at an offset.
func (p *parser) locate(at int) {
	p.g.Debug.Locate(module.Pos(at+1), p.debug.location)
	p.debug.location = di.Location{}
}

// noteMarker comes at the opening bracket of a record or of a call. The address may be defined later.
func (p *parser) noteMarker(name string, isCall bool) {
	if d := &p.debug; d.info != nil && p.sees('(') {
		switch name {
		case "dbg_declare", "dbg.declare", "dbg.addr":
			d.markers = append(d.markers, addressMarker{at: p.offset() + 1, isCall: isCall})
		case "dbg_assign", "dbg.assign":
			d.markers = append(d.markers, addressMarker{at: p.offset() + 1, isCall: isCall, isAssign: true})
		}
	}
}

// readMarker reads one of these, where a call has no location and says "metadata" before each operand:
//
//	declare(address, variable, expression, location)
//	assign(value, variable, fragment, id, address, expression, location)
func (p *parser) readMarker(m addressMarker) {
	d := &p.debug
	r := d.reader
	r.seek(m.at)
	next := func() {
		r.need(',')
		if m.isCall && r.takeWord() != "metadata" {
			r.lacks("'metadata'")
		}
	}
	v := module.StackVariable{Pos: module.Pos(m.at)}
	address := p.markedValue()
	next()
	at := r.offset()
	if !r.seesNode() {
		r.lacks("the number of a node")
	}
	v.Node = r.reference().Node()
	if d.info.Kind(v.Node) != di.Local {
		r.fail(at, "expected a local variable")
	}
	next()
	expression := d.operand(di.Expression, "an expression")
	if m.isAssign {
		// Only a whole variable is sure to be in memory.
		if len(expression) > 0 {
			return
		}
		next()
		r.skipValue()
		next()
		address = p.markedValue()
		next()
		expression = d.operand(di.Expression, "an expression")
	}
	for _, operation := range expression {
		v.Expression = append(v.Expression, operation.Number())
	}
	location := p.g.Debug.At(v.Pos)
	if !m.isCall {
		next()
		location = d.readLocation()
	}
	if address != 0 && location.Scope != 0 {
		v.InlinedAt = location.InlinedAt
		p.g.SetHome(&v, address)
		p.g.Debug.Variables = append(p.g.Debug.Variables, v)
	}
}

// markedValue reads an operand of a marker, and returns its value if it is a local pointer. It builds no node.
func (p *parser) markedValue() dag.Value {
	r := p.debug.reader
	start := r.offset()
	r.skipValue()
	// The value is the last token.
	last := 0
	for p.seek(start); p.offset() < r.offset() && !p.sees('!'); p.next() {
		last = p.offset()
	}
	if r.src[last] != '%' {
		return 0
	}
	p.seek(last)
	l := p.local(p.takeLocal())
	if !l.isDefined() {
		p.undefined(last)
	}
	if !l.typ.isScalarPointer() {
		return 0
	}
	return l.value
}
