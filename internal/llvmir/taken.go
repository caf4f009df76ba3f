package llvmir

import (
	"sync"

	"github.com/tdgen/tdgen/internal/core/module"
)

// addressTaken returns a dag.Module's IsAddressTaken. Few modules need the answer, so the text is read on first use.
func (u *Unit) addressTaken() func(module.SymbolID) bool {
	taken := sync.OnceValue(u.findTakenAddresses)
	return func(id module.SymbolID) bool { return taken()[id] }
}

// findTakenAddresses marks each symbol that is named other than before a list of arguments or in a blockaddress.
func (u *Unit) findTakenAddresses() []bool {
	taken := make([]bool, len(u.globals))
	l := lexerOf(u.src)
	for l.peek() != tEOF {
		switch l.peek() {
		case tBlockAddress:
			l.next()
			l.skipBrackets()
		case tGlobal:
			id := u.symbols.get(l.name())
			l.next()
			taken[id] = taken[id] || l.peek() != tOpenParen
		default:
			l.next()
		}
	}
	return taken
}
