package llvmir

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

type argument struct {
	operand
	at int
	paramAttributes
}

// callSite is a call whose arguments are in parser.arguments.
type callSite struct {
	callHead
	at         int // of the callee
	typeAt     int
	result     irType
	fixed      int // how many arguments are declared
	variadic   bool
	attributes callAttributes

	// The callee is one of these three.
	address   dag.Value
	intrinsic *intrinsic
	assembly  *assembly
	// declared is the callee's header, if it is called by name.
	declared *function
	branches bool // it is a callbr
	// predicate is that of a constrained comparison.
	predicate string
	// node is the call, once it is built.
	node dag.Value
}

// callAttributes are those of a function's attributes that matter to a call.
type callAttributes struct {
	flags       functionFlags
	trapRoutine string
}

// callHead is what a call says before its callee.
type callHead struct {
	tail       uint64
	flags      prim.Flags
	convention string
	returned   paramAttributes
	calleeType irType
	// written is the type of the result or of the function, with what parseType has left as its pointee.
	written, pointee irType
}

func (p *parser) callHead(h *head) (typeAt int) {
	tail := uint64(unmarked)
	if h.kind == tTail {
		tail = p.number
		p.skipKeyword()
	}
	p.expect(tCall)
	h.call = &p.newCallHead
	typeAt = p.readCallHead(h.call)
	h.call.tail = tail
	return typeAt
}

// readCallHead reads what follows the keyword of a call or an invoke.
func (p *parser) readCallHead(h *callHead) (typeAt int) {
	*h = callHead{flags: p.flags(fastMath), convention: p.convention(), calleeType: p.pointer}
	p.paramAttributes(&h.returned)
	if p.seesAddressSpace() {
		h.calleeType = p.layout.pointer(p.addressSpace())
	}
	typeAt = p.offset()
	h.written = p.parseType()
	h.pointee = p.pointee
	return typeAt
}

func (p *parser) call(h *callHead, typeAt int) operand {
	p.site = callSite{}
	p.site.callHead = *h
	p.site.typeAt = typeAt
	return p.callOperands(&p.site)
}

// callOperands reads a call from its callee on.
func (p *parser) callOperands(c *callSite) operand {
	written, pointee := c.written, c.pointee
	p.callee(c, c.calleeType)
	if c.intrinsic == namedRegister {
		return p.readNamedRegister(c, written)
	}
	if c.intrinsic != nil && c.intrinsic.takesMetadata() {
		p.noteMarker(c.intrinsic.name, true)
		p.skipBrackets()
		p.callAttributes(c)
		return operand{}
	}
	if c.intrinsic != nil && c.intrinsic.takesRegisterName() {
		return operand{written, p.registerAccess(c, written)}
	}
	p.argumentList(c)
	p.callAttributes(c)
	if written.isScalarPointer() && p.isOldCalleeType(c, pointee) {
		written = pointee
	}
	p.checkArguments(c, written)
	if c.result != voidType {
		p.checkValueType(c.result, c.typeAt)
	}
	switch {
	case c.intrinsic != nil:
		return operand{c.result, p.expandIntrinsic(c)}
	case c.assembly != nil:
		return operand{c.result, p.expandAssembly(c)}
	}
	return operand{c.result, p.addCall(c)}
}

func (p *parser) callee(c *callSite, t irType) {
	c.at = p.offset()
	if p.sees('a') && p.peek() == tAsm {
		c.assembly = p.inlineAssembly()
		return
	}
	if p.sees('@') {
		p.scanName()
		n := p.name()
		id := module.SymbolID(p.unit.symbols.get(n))
		if id != 0 {
			c.declared = p.unit.globals[id].function
		}
		switch {
		case c.declared != nil && c.declared.intrinsic != nil:
			c.intrinsic = c.declared.intrinsic
		case p.isLaunchValue(n.text):
			c.address = p.g.Routine(n.text)
		case strings.HasPrefix(n.text, intrinsicPrefix): // it need not be declared
			c.intrinsic = p.unit.intrinsicNamed(n.text)
			if c.intrinsic == nil {
				p.unsupported(c.at, "the intrinsic "+p.spellingAt(c.at))
			}
		case id == 0:
			p.undefined(c.at)
		default:
			c.address = p.g.Address(id)
		}
		p.next()
		return
	}
	c.address = p.g.Resize(p.value(t), p.g.Module.Pointer, op.ZeroBits)
}

func (p *parser) argumentList(c *callSite) {
	p.arguments = p.arguments[:0]
	p.need('(')
	for more := !p.sees(')'); more; more = p.takeComma() {
		if c.tail == mustTail && p.function.variadic && p.accept(tEllipsis) { // they are passed on in any case
			break
		}
		if p.sees('m') && p.peek() == tMetadata && c.intrinsic != nil && strings.HasPrefix(c.intrinsic.name, strictPrefix) {
			p.strictArgument(c)
			continue
		}
		grow.Reserve(&p.arguments, 1)
		p.arguments = append(p.arguments, argument{at: p.offset()})
		a := &p.arguments[len(p.arguments)-1]
		a.typ = p.parameterHead(&a.paramAttributes)
		p.checkValueType(a.typ, a.at)
		a.value = p.value(a.typ)
	}
	p.need(')')
}

// callAttributes reads what follows the arguments.
func (p *parser) callAttributes(c *callSite) {
	var refusedAt int32
	for {
		var a *functionAttributes
		if p.seesGroup() {
			a = p.unit.group(p.takeNumbered())
		} else if a = p.inlineAttribute(); a == nil {
			break
		}
		c.attributes.flags |= a.flags
		if a.trapRoutine != "" {
			c.attributes.trapRoutine = a.trapRoutine
		}
		refusedAt = cmp.Or(refusedAt, a.refused.inCall)
	}
	p.refuseAttribute(refusedAt, c.at)
	if p.sees('[') {
		if c.intrinsic == nil || c.intrinsic.name != "assume" {
			p.unsupported(p.offset(), "an operand bundle")
		}
		p.skipBrackets()
	}
}

// inlineAttribute reads an attribute of a call that is in no group. It returns nil if none comes next.
func (p *parser) inlineAttribute() *functionAttributes {
	if p.sees('%') || p.sees(',') || p.peek() != tFunctionAttribute && p.tok != tAlign && p.tok != tString {
		return nil
	}
	p.inlineAttributes = functionAttributes{}
	p.functionAttribute(&p.inlineAttributes)
	return &p.inlineAttributes
}

// isOldCalleeType reports whether a call's type, a pointer to pointee, is that of the
// callee, as it was before 2015, rather than that of its result.
func (p *parser) isOldCalleeType(c *callSite, pointee irType) bool {
	if !p.types.is(pointee, functionForm) {
		return false
	}
	f := p.types.at(pointee)
	if d := c.declared; d != nil {
		return f.elem == d.result.typ && f.variadic == d.variadic &&
			slices.EqualFunc(f.fields, d.params, func(t irType, param parameter) bool { return t == param.typ })
	}
	return !p.newSyntax && (f.variadic || f.elem.isScalarPointer()) && p.mismatch(f) < 0
}

// mismatch returns the index of the first argument that does not fit a function type, or -1.
func (p *parser) mismatch(f *composite) int {
	for i, t := range f.fields {
		if i == len(p.arguments) || p.arguments[i].typ != t {
			return i
		}
	}
	if !f.variadic && len(p.arguments) > len(f.fields) {
		return len(f.fields)
	}
	return -1
}

// checkArguments takes in the type that the call states: the callee's or just its result's.
func (p *parser) checkArguments(c *callSite, written irType) {
	c.result = written
	c.fixed = len(p.arguments)
	if !p.types.is(written, functionForm) {
		return
	}
	f := p.types.at(written)
	c.result = f.elem
	c.fixed = len(f.fields)
	c.variadic = f.variadic
	switch i := p.mismatch(f); {
	case i < 0:
	case i == len(p.arguments) || i == len(f.fields):
		p.fail(c.at, "expected %d arguments, found %d", len(f.fields), len(p.arguments))
	default:
		p.wrongType(p.arguments[i].at, p.types.spell(f.fields[i]), p.arguments[i].typ)
	}
}

// inherit adds to a call the attributes that its callee declares.
func (p *parser) inherit(c *callSite) {
	d := c.declared
	c.attributes.flags |= d.attributes.flags
	if d.result.typ != c.result || len(d.params) != c.fixed {
		return
	}
	for i := range d.params {
		if d.params[i].typ != p.arguments[i].typ {
			return
		}
	}
	c.returned.merge(&d.result.paramAttributes)
	for i := range d.params {
		p.arguments[i].merge(&d.params[i].paramAttributes)
	}
}

func (p *parser) addCall(c *callSite) dag.Value {
	g := p.g
	if c.declared != nil {
		p.inherit(c)
	}
	if room := 2*len(p.arguments) + 1; cap(p.params)-len(p.params) < room { // earlier calls keep the old array
		p.params = make([]module.Param, 0, max(2*cap(p.params), 32)+room)
	}
	first, fixed := len(p.params), 0
	p.values = append(p.values[:0], c.address)
	for i := range p.arguments {
		a := &p.arguments[i]
		p.params = p.appendParams(p.params, a.typ, &a.paramAttributes, a.at)
		p.values = p.appendParts(p.values, a.operand)
		if i < c.fixed {
			fixed = len(p.params) - first
		}
	}
	last := len(p.params)
	p.params = p.appendParams(p.params, c.result, &c.returned, c.typeAt)
	call := g.Make(op.Call, prim.Void, 0, g.NewCall(dag.Call{
		Signature: module.Signature{Convention: c.convention, Variadic: c.variadic, Fixed: fixed,
			Params: p.params[first:last:last], Results: slices.Clip(p.params[last:])},
		Tail:         c.tail == mayTail || c.tail == mustTail,
		MustTail:     c.tail == mustTail,
		NoTail:       c.tail == noTail,
		Convergent:   c.attributes.flags&convergent != 0,
		ReturnsTwice: c.attributes.flags&returnsTwice != 0,
		NoReturn:     c.attributes.flags&noReturn != 0,
		NoBuiltin:    c.attributes.flags&noBuiltin != 0,
	}), p.values...)
	c.node = call
	if c.result == voidType {
		return 0
	}
	return p.assemble(c.result, func(i int, l leaf) dag.Value { return g.Make(op.Result, l.typ.prim(), 0, uint64(i), call) })
}

// callRoutine calls a function of the C library. Its integer arguments are signed.
func (p *parser) callRoutine(name string, result irType, args ...operand) dag.Value {
	p.arguments = p.arguments[:0]
	for _, x := range args {
		p.arguments = append(p.arguments, argument{operand: x, paramAttributes: paramAttributes{flags: signExtended}})
	}
	return p.addCall(&callSite{address: p.g.Routine(name), result: result, fixed: len(args)})
}
