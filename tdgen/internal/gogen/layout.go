package gogen

import (
	"bytes"
	"slices"
)

// Formatting megabytes with gofmt would take longer than all else that the generator does. So
// syntax.go spaces code as gofmt does, and this file indents it and breaks its long lines, only
// in ways that gofmt leaves alone:
//
//	if a && b && c {       if a && b &&           f(a, g(b, c), d)       f(
//	                           c {                                           a, g(b, c), d,
//	                                                                     )
//
// A string is never broken, so that grep finds it.

const (
	maxColumns = 120
	tabColumns = 4
)

// page collects indented lines.
type page struct {
	text  []byte
	depth int
}

// layOut takes code whose brackets close on the line that opens them, or else open at the end
// of one line and close at the start of another. It leaves at most one blank line in a row.
func layOut(code []byte) []byte {
	p := page{text: make([]byte, 0, len(code)+len(code)/4)}
	afterBlank := false
	for line := range bytes.Lines(code) {
		line = bytes.Trim(line, " \n")
		if len(line) == 0 {
			afterBlank = true
			continue
		}
		if afterBlank {
			p.text = append(p.text, '\n')
		}
		afterBlank = false
		if line[0] == '/' {
			p.addComment(line)
			continue
		}
		if isClosing(line[0]) {
			p.depth--
		}
		if bytes.HasPrefix(line, []byte("case ")) {
			p.put(p.depth-1, line)
		} else {
			p.addCode(p.depth, line)
		}
		if isOpening(line[len(line)-1]) {
			p.depth++
		}
	}
	return p.text
}

func isOpening(c byte) bool { return c == '{' || c == '(' }

func isClosing(c byte) bool { return c == '}' || c == ')' }

func fits(depth, length int) bool { return depth*tabColumns+length <= maxColumns }

func (p *page) put(depth int, line []byte) {
	for range depth {
		p.text = append(p.text, '\t')
	}
	p.text = append(p.text, bytes.TrimRight(line, " ")...)
	p.text = append(p.text, '\n')
}

// fill puts as many pieces on each line as fit. Later lines are at their own depth, after a prefix.
func (p *page) fill(depth, laterDepth int, prefix string, pieces [][]byte) {
	var line []byte
	for _, piece := range pieces {
		if len(line) > len(prefix) && !fits(depth, len(line)+len(piece)) {
			p.put(depth, line)
			line = append(line[:0], prefix...)
			depth = laterDepth
		}
		line = append(line, piece...)
	}
	p.put(depth, line)
}

func (p *page) addComment(line []byte) {
	if fits(p.depth, len(line)) {
		p.put(p.depth, line)
		return
	}
	line = bytes.Join(bytes.Fields(line), []byte(" "))
	p.fill(p.depth, p.depth, "// ", bytes.SplitAfter(line, []byte(" ")))
}

func (p *page) addCode(depth int, line []byte) {
	if fits(depth, len(line)) {
		p.put(depth, line)
	} else if operands := logicalOperands(line); len(operands) > 1 {
		p.fill(depth, depth+1, "", operands)
	} else {
		p.addBroken(depth, line)
	}
}

// addBroken puts the contents of the line's longest pair of brackets on lines of their own.
func (p *page) addBroken(depth int, line []byte) {
	start, end := longestBrackets(line)
	if mostlyOutside := 2*(end-start) < len(line); mostlyOutside {
		if bits := splitAfter(line, 0, "| "); len(bits) > 1 {
			p.fill(depth, depth+1, "", bits)
			return
		}
	}
	if start == end {
		p.put(depth, line)
		return
	}
	p.put(depth, line[:start])
	p.addElements(depth+1, splitAfter(slices.Concat(line[start:end], []byte(", ")), 0, ", "))
	p.put(depth, line[end:])
}

// addElements fills lines with the elements of a list, each of which ends in a comma and a space.
func (p *page) addElements(depth int, elements [][]byte) {
	for len(elements) > 0 {
		count := 1
		length := len(elements[0])
		for count < len(elements) && fits(depth, length+len(elements[count])) {
			length += len(elements[count])
			count++
		}
		// gofmt would align a lone field with the first of the next line, unless it is broken itself.
		isLoneField := count == 1 && len(elements) > 1 && isField(elements[0])
		if isLoneField && !needsBreaking(depth, elements[0]) {
			count = 2
		}
		line := bytes.TrimRight(slices.Concat(elements[:count]...), " ")
		if fits(depth, len(line)) {
			p.put(depth, line)
		} else {
			p.addBroken(depth, line)
		}
		elements = elements[count:]
	}
}

func needsBreaking(depth int, element []byte) bool {
	if fits(depth, len(bytes.TrimRight(element, " "))) {
		return false
	}
	start, end := longestBrackets(element)
	return start < end
}

func isField(element []byte) bool {
	at := bytes.IndexAny(element, `:"({`)
	return at >= 0 && element[at] == ':'
}

var isPunctuation = [256]bool{'(': true, ')': true, '{': true, '}': true, ',': true, '|': true, '&': true, '"': true}

// scan visits each bracket and separator outside strings, with the number of brackets around it.
func scan(line []byte, visit func(at, nesting int)) {
	nesting := 0
	for at := 0; at < len(line); at++ {
		if !isPunctuation[line[at]] {
			continue
		}
		if line[at] == '"' {
			for at++; line[at] != '"'; at++ {
				if line[at] == '\\' {
					at++
				}
			}
			continue
		}
		if isClosing(line[at]) {
			nesting--
		}
		visit(at, nesting)
		if isOpening(line[at]) {
			nesting++
		}
	}
}

// splitAfter cuts a line after each separator that has so many brackets around it.
func splitAfter(line []byte, nesting int, separator string) (pieces [][]byte) {
	start := 0
	scan(line, func(at, around int) {
		if around == nesting && line[at] == separator[0] && bytes.HasPrefix(line[at:], []byte(separator)) {
			pieces = append(pieces, line[start:at+len(separator)])
			start = at + len(separator)
		}
	})
	if start < len(line) {
		pieces = append(pieces, line[start:])
	}
	return pieces
}

// logicalOperands cuts a line at its outermost logical operators, which may be within !( ).
func logicalOperands(line []byte) [][]byte {
	for nesting := range 2 {
		for _, operator := range []string{"|| ", "&& "} {
			if !bytes.Contains(line, []byte(operator)) {
				continue
			}
			if operands := splitAfter(line, nesting, operator); len(operands) > 1 {
				return operands
			}
		}
	}
	return nil
}

// longestBrackets returns the bounds of what is within them.
func longestBrackets(line []byte) (start, end int) {
	opened := 0
	scan(line, func(at, nesting int) {
		switch {
		case nesting != 0:
		case isOpening(line[at]):
			opened = at + 1
		case isClosing(line[at]) && at-opened > end-start:
			start, end = opened, at
		}
	})
	return start, end
}
