package llvmir

import "github.com/tdgen/tdgen/runtime/target"

// Metadata is skipped as it comes. Only the places of tuples are kept, so that the few that matter can be read later.

// tuple is the offset of a metadata tuple's "!{", or zero for any other metadata.
type tuple int32

// attachment is metadata that a definition carries, such as "!name !0".
type attachment struct {
	name string
	at   int
	// node is the offset of the metadata after the name, which tupleAt resolves once the module is read.
	node int
}

// metadataDefinition moves past a node or a named list.
func (m *moduleParser) metadataDefinition() {
	defined := m.name()
	numbered := m.tok == tNode
	m.next()
	m.expect(tEqual)
	m.accept(tMetadata)
	switch {
	case m.tok != tBang:
	case !numbered:
		m.namedLists = append(m.namedLists, attachment{name: defined.text, at: m.start, node: m.start})
	case m.unit.tuples.get(defined) == 0:
		m.unit.tuples.add(defined, int32(m.start))
	}
	m.skipMetadata()
}

// skipMetadata moves past a node or a reference to one.
func (l *lexer) skipMetadata() {
	if l.tok == tWord && l.spelling() == "distinct" {
		l.next()
	}
	switch l.tok {
	case tBang, tMetadataName:
		l.next()
		if !l.accept(tString) {
			l.skipBrackets()
		}
	case tNode:
		l.next()
	default:
		l.expected("metadata")
	}
}

// tupleAt returns the tuple that stands at an offset, or that the reference there names.
func (u *Unit) tupleAt(at int) tuple {
	l := lexer{src: u.src}
	l.seek(at)
	switch l.tok {
	case tNode:
		return tuple(u.tuples.get(l.name()))
	case tBang:
		return tuple(l.start)
	}
	return 0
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
	l := lexer{src: u.src}
	l.seek(int(t))
	l.expect(tBang)
	if !l.accept(tOpenBrace) {
		return
	}
	for l.tok != tCloseBrace && l.tok != tEOF {
		e := element{kind: l.tok, at: l.start, number: l.number}
		switch l.tok {
		case tOpenBrace, tOpenParen, tOpenBracket:
			l.skipBrackets()
		case tString:
			e.text = l.stringLiteral()
		default:
			e.text = l.spelling()
			l.next()
		}
		// A comma before "!name" makes one token with it.
		if l.accept(tComma) || l.tok == tCloseBrace || l.tok == tAttachment {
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

// definitionAttachments reads the metadata in a function's header.
func (m *moduleParser) definitionAttachments(f *function) {
	for m.tok == tMetadataName {
		a := attachment{name: m.src[m.from:m.to], at: m.start}
		m.next()
		a.node = m.start
		m.skipMetadata()
		if a.name != "dbg" {
			f.attachments = append(f.attachments, a)
		}
	}
}

// variableAttachments moves past the metadata of a variable.
func (m *moduleParser) variableAttachments(g *global) {
	for m.tok == tAttachment {
		m.judgeAttachment(g, m.src[m.from:m.to], m.from-len("!"))
		m.next()
		m.skipMetadata()
	}
}

func (m *moduleParser) judgeAttachment(g *global, name string, at int) {
	m.judge(target.MetadataRequest, name, "", at)
	if name == "associated" {
		g.place.Retain = true
	}
}
