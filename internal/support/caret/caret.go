// Package caret shows a place in a line of source, as the diagnostics of every command do.
package caret

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// reach is how many bytes are shown on each side of the caret. A generated file may be one enormous line.
const reach = 160

// Show returns a line above a caret, without a final newline. The column counts bytes from 1.
//
//	def R0 : Regsiter;
//	         ^
func Show(line string, column int) string {
	at := min(max(column-1, 0), len(line))
	before, after := line[:at], line[at:]
	if len(before) > reach {
		before = "..." + strings.ToValidUTF8(before[len(before)-reach:], "")
	}
	if len(after) > reach {
		after = strings.ToValidUTF8(after[:reach], "") + "..."
	}
	return strings.Map(visible, before+after) + "\n" + strings.Map(blank, before) + "^"
}

// visible keeps control characters away from the terminal.
func visible(r rune) rune {
	if r != '\t' && unicode.IsControl(r) {
		return utf8.RuneError
	}
	return r
}

// blank keeps tabs, so that the caret lines up at any tab width.
func blank(r rune) rune {
	if r == '\t' {
		return r
	}
	return ' '
}
