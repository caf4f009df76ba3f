package dwarf

// A location is a little program for the debugger, which computes where a variable lies.

import (
	"cmp"
	"debug/dwarf"
	"slices"

	di "github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/runtime/target"
)

// DWARF's operations. Those from opDup to opXor that are not named here have no operand.
const (
	opAddress        = 0x03
	opDeref          = 0x06
	opConstant4      = 0x0c
	opConstant8      = 0x0e
	opConstant       = 0x10
	opSignedConstant = 0x11
	opDup            = 0x12
	opPick           = 0x15
	opAnd            = 0x1a
	opMinus          = 0x1c
	opPlus           = 0x22
	opPlusConstant   = 0x23
	opXor            = 0x27
	opFrameOffset    = 0x91
	opRegisterOffset = 0x92
	opPiece          = 0x93
	opDerefSize      = 0x94
	opThreadAddress  = 0x9b
	opFrameAddress   = 0x9c
	opStackValue     = 0x9f
)

type location struct {
	bytes       []byte
	relocations []relocation
}

// part is the whole of a variable, or a fragment: an address, unless it is constant, and then an expression.
type part struct {
	address    location
	expression []uint64
}

// fragment returns which bits of the variable a part has, and its other operations. The size is zero for all bits.
func (p *part) fragment() (offset, size uint64, operations []uint64) {
	if n := len(p.expression) - 3; n >= 0 && p.expression[n] == di.Fragment {
		return p.expression[n+1], p.expression[n+2], p.expression[:n]
	}
	return 0, 0, p.expression
}

func (p *part) equal(other *part) bool {
	return slices.Equal(p.address.bytes, other.address.bytes) && slices.Equal(p.address.relocations, other.address.relocations) &&
		slices.Equal(p.expression, other.expression)
}

// join appends the location of a variable with some parts. It reports false if they overlap, or DWARF cannot say them.
func (l *location) join(parts []part) bool {
	slices.SortStableFunc(parts, func(a, b part) int {
		x, _, _ := a.fragment()
		y, _, _ := b.fragment()
		return cmp.Compare(x, y)
	})
	parts = slices.CompactFunc(parts, func(a, b part) bool { return a.equal(&b) })
	var reached uint64
	for i := range parts {
		p := &parts[i]
		offset, size, operations := p.fragment()
		if size == 0 && len(parts) > 1 || offset < reached || (offset|size)%8 != 0 {
			return false
		}
		if offset > reached {
			l.piece(offset - reached)
		}
		for _, r := range p.address.relocations {
			r.at += int32(len(l.bytes))
			l.relocations = append(l.relocations, r)
		}
		l.bytes = append(l.bytes, p.address.bytes...)
		if !l.translate(operations) {
			return false
		}
		if size != 0 {
			l.piece(size)
		}
		reached = offset + size
	}
	return len(l.bytes) > 0
}

func (l *location) piece(bits uint64) { l.bytes = appendUnsigned(append(l.bytes, opPiece), bits/8) }

func (l *location) translate(operations []uint64) bool {
	for len(operations) > 0 {
		op := operations[0]
		l.bytes = append(l.bytes, byte(op))
		hasOperand := op == opConstant || op == opSignedConstant || op == opPlusConstant || op == opDerefSize
		switch {
		case !hasOperand && (op == opDeref || op == opStackValue || opDup <= op && op <= opXor && op != opPick):
			operations = operations[1:]
			continue
		case !hasOperand || len(operations) < 2:
			return false
		case op == opSignedConstant:
			l.bytes = appendSigned(l.bytes, int64(operations[1]))
		case op == opDerefSize:
			l.bytes = append(l.bytes, byte(operations[1]))
		default:
			l.bytes = appendUnsigned(l.bytes, operations[1])
		}
		operations = operations[2:]
	}
	return true
}

// appendFrameAddress appends the address of a variable that is InFrame.
func appendFrameAddress(out []byte, v *module.StackVariable) []byte {
	out = append(out, opFrameOffset)
	if v.Align == 0 {
		return appendSigned(out, v.Base+v.Offset)
	}
	out = append(appendSigned(out, v.Base), opSignedConstant)
	out = append(appendSigned(out, -v.Align), opAnd, opSignedConstant)
	return append(appendSigned(out, v.Offset), opPlus)
}

// findGlobals gathers the parts of each global variable: those in symbols, and then those that are constants.
func (b *builder) findGlobals() {
	b.globals = map[di.ID][]part{}
	add := func(id di.ID, address location) {
		p := part{address: address}
		if b.info.Kind(id) == di.GlobalExpression {
			operations := b.info.Fields(b.info.Node(id, di.Operations))
			b.spend(id, len(operations))
			for _, operation := range operations {
				p.expression = append(p.expression, operation.Number())
			}
			id = b.info.Node(id, di.Variable)
		}
		isConstant := len(p.expression) > 0 && (p.expression[0] == opConstant || p.expression[0] == opSignedConstant)
		if len(address.bytes) > 0 || isConstant {
			b.globals[id] = append(b.globals[id], p)
		}
	}
	attached := map[di.ID]bool{}
	for _, a := range b.info.Globals {
		attached[a.Node] = true
		if address, ok := b.addressOf(module.SymbolID(a.Symbol)); ok {
			add(a.Node, address)
		}
	}
	for id := range di.ID(len(b.info.Nodes)) {
		if b.info.Kind(id) == di.GlobalExpression && !attached[id] {
			add(id, location{})
		}
	}
}

// addressOf reports false for a thread-local variable if the description has no relocation for it.
// A debugger then finds an external one by its symbol.
func (b *builder) addressOf(id module.SymbolID) (location, bool) {
	bytes := b.pointerBytes()
	l := location{bytes: make([]byte, 1+bytes), relocations: []relocation{{at: 1, bytes: uint8(bytes), symbol: stream.Of(id)}}}
	if b.module.Symbols[id].Thread == module.NotThreadLocal {
		l.bytes[0] = opAddress
		return l, true
	}
	rows := b.description.Objects.Data
	index := slices.IndexFunc(rows, func(r target.DataRelocation) bool { return r.ModuleOffset && r.Bytes == bytes })
	l.bytes[0] = map[int]byte{4: opConstant4, 8: opConstant8}[bytes]
	if index < 0 || l.bytes[0] == 0 {
		return location{}, false
	}
	l.relocations[0].row = uint8(index + 1)
	l.bytes = append(l.bytes, opThreadAddress)
	return l, true
}

func (b *builder) describeGlobal(e entryID, id di.ID) {
	typ, declaration := b.info.Node(id, di.Type), b.info.Node(id, di.Declaration)
	b.reference(dwarf.AttrSpecification, declaration)
	if declaration == 0 {
		b.declared(id)
		b.flagIf(dwarf.AttrExternal, b.info.Number(id, di.IsLocal) == 0)
	}
	b.reference(dwarf.AttrType, typ)
	b.textAttribute(dwarf.AttrLinkageName, b.text(id, di.LinkageName))
	b.flagIf(dwarf.AttrDeclaration, b.info.Field(id, di.IsDefinition) == di.Field{Key: di.IsDefinition, Form: di.Number})
	b.numberIfAny(dwarf.AttrAlignment, b.info.Number(id, di.Align)/8)
	b.addTemplateParameters(e, b.list(id, di.TemplateParameters))

	parts := b.globals[id]
	if len(parts) == 1 && parts[0].address.bytes == nil && len(parts[0].expression) == 3 && parts[0].expression[2] == opStackValue {
		b.constant(dwarf.AttrConstValue, di.Field{Form: di.Number, Value: parts[0].expression[1]}, typ)
		return
	}
	if l := new(location); l.join(parts) {
		b.expression(dwarf.AttrLocation, *l)
	}
}
