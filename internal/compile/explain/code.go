package explain

import (
	"slices"
	"strings"
)

// codeOf cuts assembly down to its instructions, and the labels before them that they name.
func codeOf(assembly string) string {
	var lines, operands []string
	end := 0
	for line := range strings.Lines(assembly) {
		isInstruction := len(line) > 2 && line[0] == '\t' && line[1] != '.'
		if isInstruction {
			operands = append(operands, strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(" \t\n,()", c) })...)
			end = len(lines) + 1
		}
		if isInstruction || strings.HasSuffix(line, ":\n") {
			lines = append(lines, line)
		}
	}
	isUnusedLabel := func(line string) bool {
		return line[0] != '\t' && !slices.Contains(operands, strings.TrimSuffix(line, ":\n"))
	}
	return strings.Join(slices.DeleteFunc(lines[:end], isUnusedLabel), "")
}
