package llvmir

// The names and definitions of values and blocks. A numbered one indexes an array.

import (
	"math"
	"strconv"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// local is a value or block of the function. It is all zero until it is named.
type local struct {
	typ   irType
	value dag.Value // for a block, its BlockID
	// block is where it is defined. Until then it is the complement of the offset of the first use.
	block dag.BlockID
}

func (l *local) isDefined() bool { return l.block > 0 }
func (l *local) firstUse() int   { return int(^l.block) }

// noPlaceholder is the value of a local that only phis have named so far.
const noPlaceholder dag.Value = -1

// localID is a local's own number, or the complement of an index into parser.namedLocals.
type localID int32

// unnamed is the ID of no local.
const unnamed localID = math.MaxInt32

const entryBlock dag.BlockID = 1

// local returns a pointer that lasts until another local is named.
func (p *parser) local(id localID) *local {
	if id < 0 {
		return &p.namedLocals[^id]
	}
	return &p.numberedLocals[id]
}

// takeLocal reads the name of a local, which the caller has seen to start.
func (p *parser) takeLocal() localID {
	if number, n := leadingNumber(p.four(1)); p.isShort(n) && number < len(p.numberedLocals) {
		p.skip(p.withSpace(1 + n))
		return localID(number)
	}
	if n := p.plainName(len("%")); n.text != "" {
		p.skip(p.withSpace(len("%") + len(n.text)))
		return p.namedLocal(n)
	}
	p.scanName()
	id := p.localOfToken()
	p.next()
	return id
}

func (p *parser) localOfToken() localID {
	if p.numbered {
		return p.numberedLocal(p.number)
	}
	return p.namedLocal(p.name())
}

func (p *parser) numberedLocal(n uint64) localID {
	const step = 64
	if n/step > uint64(p.length)/(4*step) { // numbers may have gaps, and a table of them could be huge
		return p.namedLocal(newName(strconv.FormatUint(n, 10), true))
	}
	if old := len(p.numberedLocals); int(n) >= old {
		length := int(n/step+1) * step
		p.numberedLocals = grow.Room(p.numberedLocals, length-old)[:length]
		clear(p.numberedLocals[old:])
	}
	return localID(n)
}

func (p *parser) namedLocal(n name) localID {
	id := localID(p.localNames.get(n))
	if id == 0 {
		id = ^localID(len(p.namedLocals))
		grow.Reserve(&p.namedLocals, 1)
		p.namedLocals = append(p.namedLocals, local{})
		p.localNames.add(n, int32(id))
	}
	return id
}

// definition reads the name that a parameter or an instruction defines, or a label that peek has found.
func (p *parser) definition() localID {
	if p.sees('%') {
		p.scanName()
	}
	if p.numbered {
		if p.number < p.nextNumber {
			p.fail(p.offset(), "expected the number %d or a higher one", p.nextNumber)
		}
		p.nextNumber = p.number + 1
	}
	id := p.localOfToken()
	if p.local(id).isDefined() {
		p.fail(p.offset(), "'%s' is defined twice", p.src[p.offset():p.to])
	}
	if p.tok == tLabel {
		p.skipLabel(p.end - p.offset())
	} else {
		p.next()
	}
	return id
}

// isNext reports whether a short number may be defined next, and counts it if so.
func (p *parser) isNext(number int) bool {
	if uint64(number) != p.nextNumber || number >= len(p.numberedLocals) {
		return false
	}
	p.nextNumber++
	return true
}

// result reads "%name =".
func (p *parser) result() localID {
	if number, n := leadingNumber(p.four(1)); n > 0 && p.seesTextAt(1+n, " = ") && p.isNext(number) {
		p.skip(n + len("% = "))
		return localID(number)
	}
	if n := p.plainName(len("%")); n.text != "" && p.seesTextAt(1+len(n.text), " = ") {
		if id := p.namedLocal(n); !p.local(id).isDefined() {
			p.skip(len(n.text) + len("% = "))
			return id
		}
	}
	id := p.definition()
	p.need('=')
	return id
}

func (p *parser) unnamedLocal() localID {
	p.nextNumber++
	return p.numberedLocal(p.nextNumber - 1)
}

// define gives a local its value.
func (p *parser) define(id localID, x operand) {
	if id == unnamed {
		id = p.unnamedLocal()
	}
	l := p.local(id)
	if l.typ != voidType {
		p.checkEarlyUse(l, x.typ)
		for i := 0; l.value != noPlaceholder && i < p.types.leafCount(x.typ); i++ {
			p.g.Replace(p.part(operand{l.typ, l.value}, i), p.part(x, i))
		}
	}
	*l = local{x.typ, x.value, p.block}
}

// keepName gives a value the name at an offset, if it is among the nodes that were built for it, from first on.
func (p *parser) keepName(x operand, at int, first dag.Value) {
	if x.typ.isSimple() && x.value >= first && !p.g.IsConstant(x.value) {
		if text := nameAt(p.src, at); text != "" {
			p.g.Names[x.value] = text
		}
	}
}

// nameAt returns the name at an offset, or nothing if that is a number.
func nameAt(src string, at int) string {
	l := lexerAt(src, at)
	if l.peek(); l.numbered {
		return ""
	}
	return l.text()
}

// blockNamed reads the name of a block.
func (p *parser) blockNamed() dag.BlockID {
	if !p.sees('%') {
		p.expected("the name of a block")
	}
	at := p.offset()
	l := p.local(p.takeLocal())
	if l.typ != labelType {
		p.useEarly(l, labelType, at)
	}
	return dag.BlockID(l.value)
}

// label reads that of a block, if it has one.
func (p *parser) label() localID {
	if number, n := leadingNumber(p.four(0)); n > 0 && p.ahead(n) == ':' && p.isNext(number) {
		p.skipLabel(n + 1)
		return localID(number)
	}
	if n := p.plainName(0); n.text != "" && p.ahead(len(n.text)) == ':' {
		if id := p.namedLocal(n); !p.local(id).isDefined() {
			p.skipLabel(len(n.text) + 1)
			return id
		}
	}
	if p.peek() != tLabel {
		return p.unnamedLocal()
	}
	return p.definition()
}

// defineBlock starts a block, and moves the graph's cursor there.
func (p *parser) defineBlock(entry bool) {
	text := ""
	if p.unit.options.KeepNames && p.peek() == tLabel {
		text = nameAt(p.src, p.offset())
	}
	l := p.local(p.label())
	switch {
	case l.typ != voidType && entry:
		p.fail(l.firstUse(), "the address of the entry block cannot be taken")
	case l.typ != voidType:
		p.checkEarlyUse(l, labelType)
		p.block = dag.BlockID(l.value)
	case !entry:
		p.block = p.newBlock()
	}
	*l = local{labelType, dag.Value(p.block), p.block}
	p.blocks[p.block].usedIn = p.block
	p.blocks[entryBlock].usedIn = p.block
	if text != "" {
		p.g.Blocks[p.block].Name = text
	}
	if !entry {
		p.g.Before(p.g.Blocks[p.block].Head)
	}
}
