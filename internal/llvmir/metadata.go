package llvmir

import "strings"

// metadataDefinition drops a node or a named list, but for branch weights and the flags that say how code is linked.
func (m *moduleParser) metadataDefinition() {
	id, numbered := m.number, m.tok == tNode
	m.next()
	m.expect(tEqual)
	m.accept(tMetadata)
	start, tuple := m.start, m.tok == tBang
	text := m.src[start:m.skipMetadata()]
	if !numbered || !tuple {
		return
	}
	_, key, _ := strings.Cut(text, `"`)
	key, _, _ = strings.Cut(key, `"`)
	switch key {
	case "branch_weights":
		m.unit.weights[id] = integersIn(text)
	case "target-abi":
		if parts := strings.Split(text, `"`); len(parts) == 5 {
			m.module.ABI = parts[3]
		}
	case "override-stack-alignment":
		m.unsupported(start, "the module flag "+key)
	case "cf-protection-branch", "cf-protection-return":
		if flag := integersIn(text); len(flag) == 2 && flag[1] != 0 {
			m.ignoreHardening("cf-protection", start)
		}
	case "Code Model":
		if flag := integersIn(text); len(flag) == 2 {
			m.checkCodeModel(flag[1], start)
		}
	case "PIE Level", "PIC Level":
		if flag := integersIn(text); len(flag) != 2 || flag[1] == 0 {
			break
		} else if key == "PIE Level" {
			m.module.Executable = true
		} else {
			m.unit.shared = true
		}
	}
}

// integersIn returns the integers of a tuple, or nil if it is malformed.
func integersIn(tuple string) []uint32 {
	var ignored error
	defer catch(&ignored)
	var numbers []uint32
	l := lexer{src: tuple}
	for l.next(); l.tok != tEOF; l.next() {
		if l.tok == tInteger {
			numbers = append(numbers, uint32(l.number))
		}
	}
	return numbers
}

// skipMetadata moves past a node or a reference to one, and returns the offset of its end.
func (l *lexer) skipMetadata() int {
	if l.tok == tWord && l.spelling() == "distinct" {
		l.next()
	}
	switch l.tok {
	case tBang, tMetadataName:
		if l.next(); l.tok != tString {
			return l.skipBrackets()
		}
	case tNode:
	default:
		l.expected("metadata")
	}
	end := l.end
	l.next()
	return end
}

// attached is what the metadata of an instruction says.
type attached struct {
	weights   []uint32
	invariant bool
}

func (p *parser) attachments() (a attached) {
	for p.tok == tAttachment {
		name := p.src[p.from:p.to]
		p.next()
		switch {
		case name == "prof" && p.tok == tNode:
			a.weights = p.unit.weights[p.number]
		case name == "invariant.load":
			a.invariant = true
		}
		p.skipMetadata()
	}
	return a
}
