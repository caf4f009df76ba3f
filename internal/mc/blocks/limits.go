package blocks

import "github.com/goccy/go-yaml/token"

// The parser's work grows with the square of these.
const (
	maxDepth    = 32
	maxKeys     = 1024
	maxKeyBytes = 256
)

// level is a map or a list that is open. One in brackets has no column.
type level struct{ column, keys int }

// checkLimits refuses a document that would take the parser too long.
func checkLimits(tokens token.Tokens) *DocumentError {
	open := []level{{column: -1}}
	for i, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			open = append(open, level{})
		case token.SequenceEndType, token.MappingEndType:
			open = open[:max(1, len(open)-1)]
		case token.SequenceEntryType:
			// A list may have the column of the map that holds it, so it counts as further in.
			open = indentTo(open, 2*t.Position.Column+1)
		case token.MappingValueType:
			key := tokens[max(0, i-1)]
			open = indentTo(open, 2*key.Position.Column)
			top := &open[len(open)-1]
			top.keys++
			if top.keys > maxKeys || len(key.Value) > maxKeyBytes {
				return faultAt(key, "a map has at most %d keys, of at most %d bytes", maxKeys, maxKeyBytes)
			}
		case token.MappingKeyType:
			return faultAt(t, "expected a string as the key")
		}
		if len(open)-1 > maxDepth {
			return faultAt(t, "maps and lists lie at most %d deep in each other", maxDepth)
		}
	}
	return nil
}

// indentTo makes the level at a column the innermost, unless brackets are open.
func indentTo(open []level, column int) []level {
	for open[len(open)-1].column > column {
		open = open[:len(open)-1]
	}
	if top := open[len(open)-1].column; top != 0 && top < column {
		open = append(open, level{column: column})
	}
	return open
}
