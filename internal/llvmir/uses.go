package llvmir

import (
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// A body is read in one pass. A forward reference gets a placeholder, which the definition replaces; a phi's needs none.
// Where a block first uses a value of another, that is noted, and checked for dominance once all edges are known.

// use is a use of a local that its definition may not dominate.
type use struct {
	local localID
	block dag.BlockID
	at    int32
	early bool // it precedes the definition in the text
}

// isAtHand reports whether a numbered local has the type t, and needs no more checks to be used here.
func (p *parser) isAtHand(number int, t irType) bool {
	if uint(number) >= uint(len(p.numberedLocals)) {
		return false
	}
	l := &p.numberedLocals[number]
	return l.typ == t && uint(l.block) < uint(len(p.blocks)) && p.blocks[l.block].usedIn == p.block && p.inConstant == 0
}

// useLocal reads the name of a value of type t.
func (p *parser) useLocal(t irType) dag.Value {
	at := p.offset()
	if p.inConstant > 0 || p.function == nil {
		p.expected("a constant")
	}
	id := p.takeLocal()
	l := p.local(id)
	if l.typ != t {
		p.useEarly(l, t, at)
	}
	switch {
	case !l.isDefined():
		if l.value == noPlaceholder {
			l.value = p.fill(t, p.g.Placeholder)
		}
		p.uses = append(grow.Room(p.uses, 1), use{id, p.block, int32(at), true})
	case p.blocks[l.block].usedIn != p.block:
		p.blocks[l.block].usedIn = p.block
		grow.Reserve(&p.uses, 1)
		p.uses = append(p.uses, use{id, p.block, int32(at), false})
	}
	return l.value
}

// useEarly comes at a use of a local that does not have the type t. That is a fault unless it is the first.
func (p *parser) useEarly(l *local, t irType, at int) {
	if l.typ != voidType {
		p.fail(at, "'%s' has the type %s, not %s", p.spellingAt(at), p.types.spell(l.typ), p.types.spell(t))
	}
	p.pending++
	*l = local{t, noPlaceholder, ^dag.BlockID(at)}
	if t == labelType {
		l.value = dag.Value(p.newBlock())
	}
}

func (p *parser) checkEarlyUse(l *local, t irType) {
	if l.typ != t {
		at := l.firstUse()
		p.fail(at, "'%s' has the type %s, not %s", p.spellingAt(at), p.types.spell(t), p.types.spell(l.typ))
	}
	p.pending--
}

// checkDefined fails at the first use of a local that is not defined.
func (p *parser) checkDefined() {
	if p.pending == 0 {
		return
	}
	first := len(p.src)
	for _, locals := range [][]local{p.numberedLocals, p.namedLocals} {
		for _, l := range locals {
			if l.block < 0 {
				first = min(first, l.firstUse())
			}
		}
	}
	p.undefined(first)
}

// checkUses fails at the first use in reachable code that its definition does not dominate.
func (p *parser) checkUses() {
	for _, u := range p.uses {
		definition := p.local(u.local).block
		if !p.isAvailable(definition, u.block) || u.early && definition == u.block && p.dominators.Reaches(u.block) {
			p.notDominated(int(u.at))
		}
	}
}

// isAvailable reports whether what one block defines may be used at the end of another.
func (p *parser) isAvailable(definition, user dag.BlockID) bool {
	tree := &p.dominators
	if !p.hasDominators {
		blocks := p.g.Blocks
		tree.Compute(len(blocks), entryBlock,
			func(b dag.BlockID) []dag.BlockID { return blocks[b].Preds },
			func(b dag.BlockID) []dag.BlockID { return blocks[b].Succs })
		p.hasDominators = true
	}
	return !tree.Reaches(user) || tree.Dominates(definition, user)
}

func (p *parser) notDominated(at int) {
	p.fail(at, "the definition of '%s' does not dominate this use", p.spellingAt(at))
}
