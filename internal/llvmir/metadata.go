package llvmir

import (
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

// Metadata is skipped as it comes. Only the places of nodes are kept, so that those that matter can be read later.

// tuple is the offset of a metadata tuple's "!{", or zero for any other metadata.
type tuple int32

// attachment is metadata that a definition carries, such as "!name !0".
type attachment struct {
	name string
	at   int
	// node is the offset of the metadata after the name, which tupleAt resolves once the module is read.
	node int
}

// seesNode reports whether the number of a metadata node comes next.
func (l *lexer) seesNode() bool { return l.sees('!') && isDigit(l.ahead(1)) }

// metadataDefinition moves past a node or a named list.
func (m *moduleParser) metadataDefinition() {
	var name string
	var number uint64
	numbered := m.seesNode()
	if numbered {
		number = m.takeNumbered()
	} else {
		name = m.text()
		m.next()
	}
	m.need('=')
	if m.sees('m') {
		m.accept(tMetadata)
	}
	if numbered {
		m.unit.nodes.add(number, m.offset())
	} else if m.peek() == tBang {
		m.namedLists = append(m.namedLists, attachment{name: name, at: m.offset(), node: m.offset()})
	}
	m.skipMetadata()
}

// skipMetadata moves past a node or a reference to one.
func (l *lexer) skipMetadata() {
	if l.seesText("distinct") && !wordChars[l.ahead(len("distinct"))] {
		l.skip(l.withSpace(len("distinct")))
	}
	switch {
	case l.seesNode():
		l.takeNumbered()
	case l.sees('!'):
		l.skipTo(l.pastMetadataName(l.offset() + 1))
		if !l.sees('"') || !l.accept(tString) {
			l.skipBrackets()
		}
	default:
		l.expected("metadata")
	}
}

// tupleAt returns the tuple that stands at an offset, or that the reference there names.
func (u *Unit) tupleAt(at int) tuple {
	l := u.lexerAt(at)
	if l.peek() == tNode {
		if id := u.nodes.find(l.number); id != 0 {
			l.seek(int(u.nodes.offsets[id-1]))
		}
	}
	if l.peek() != tBang {
		return 0
	}
	return tuple(l.offset())
}

// element is one of a tuple's operands.
type element struct {
	kind   kind // of its last token: tInteger, tString, tNode and so on
	at     int
	text   string // of an integer or a string
	number uint64
}

// elements calls visit on each operand of a tuple.
func (u *Unit) elements(t tuple, visit func(element)) {
	if t == 0 {
		return
	}
	l := u.lexerAt(int(t))
	l.expect(tBang)
	if !l.take('{') {
		return
	}
	for l.peek() != tCloseBrace && l.peek() != tEOF {
		e := element{kind: l.peek(), at: l.offset()}
		e.number = l.number
		switch l.peek() {
		case tOpenBrace, tOpenParen, tOpenBracket:
			l.skipBrackets()
		case tString:
			e.text = l.stringLiteral()
		default:
			e.text = l.spelling()
			l.next()
		}
		// A comma before "!name" makes one token with it.
		if l.takeComma() || l.peek() == tCloseBrace || l.peek() == tAttachment {
			visit(e)
		}
	}
}

// integersIn returns the integers of a tuple.
func (u *Unit) integersIn(t tuple) (numbers []uint32) {
	u.elements(t, func(e element) {
		if e.kind == tInteger {
			numbers = append(numbers, uint32(e.number))
		}
	})
	return numbers
}

// branchWeights returns nil for a profile of another kind.
func (u *Unit) branchWeights(profile tuple) (weights []uint32) {
	areWeights := false
	u.elements(profile, func(e element) {
		areWeights = areWeights || e.text == "branch_weights"
		if areWeights && e.kind == tInteger {
			weights = append(weights, uint32(e.number))
		}
	})
	return weights
}

// definitionAttachments reads the metadata in a function's header. The symbol is zero before the name.
func (m *moduleParser) definitionAttachments(f *function, id module.SymbolID) {
	for m.peek() == tMetadataName {
		a := attachment{name: m.src[m.from:m.to], at: m.offset()}
		m.next()
		a.node = m.offset()
		m.skipMetadata()
		if a.name != "dbg" {
			f.attachments = append(f.attachments, a)
		} else if id != 0 {
			m.described = append(m.described, attachedNode{id, a.node})
		}
	}
}

// variableAttachments moves past the metadata of a variable.
func (m *moduleParser) variableAttachments(g *global, id module.SymbolID) {
	for m.peek() == tAttachment {
		name := m.src[m.from:m.to]
		m.judgeAttachment(g, name, m.from-len("!"))
		m.next()
		if name == "dbg" {
			m.described = append(m.described, attachedNode{id, m.offset()})
		}
		m.skipMetadata()
	}
}

func (m *moduleParser) judgeAttachment(g *global, name string, at int) {
	m.judge(target.MetadataRequest, name, "", at)
	if name == "associated" {
		g.place.Retain = true
	}
}
