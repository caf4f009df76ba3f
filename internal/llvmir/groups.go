package llvmir

// Groups of attributes mostly come after the definitions that name them.

import (
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// groupUse is a group that a function or a variable names.
type groupUse struct {
	symbol module.SymbolID
	number uint64
}

func (l *lexer) seesGroup() bool { return l.sees('#') && isDigit(l.ahead(1)) }

// group returns no attributes unless the module defines it.
func (u *Unit) group(number uint64) *functionAttributes {
	if index := u.groupNumbers.get(number); index != 0 {
		return u.groups[index-1]
	}
	return &noAttributes
}

func (m *moduleParser) useGroup(id module.SymbolID) {
	m.groupUses = append(grow.Room(m.groupUses, 16), groupUse{id, m.takeNumbered()})
}

// applyGroups comes once all are defined.
func (m *moduleParser) applyGroups() {
	for _, use := range m.groupUses {
		g, group := m.unit.globals[use.symbol], m.unit.group(use.number)
		switch f := g.function; {
		case f == nil:
			m.refuseAttribute(group.refused.inDefinition, g.at)
		case f.attributes == &noAttributes:
			f.attributes = group
		default:
			f.ownAttributes().merge(group)
		}
	}
}

func (m *moduleParser) attributeGroup() {
	u := m.unit
	m.next()
	if m.peek() != tGroup {
		m.expected("the number of an attribute group")
	}
	number := m.takeNumbered()
	a := u.group(number)
	if a == &noAttributes {
		a = &functionAttributes{}
		u.groups = append(u.groups, a)
		u.groupNumbers.set(number, m.offset(), int32(len(u.groups)))
	}
	m.need('=')
	m.need('{')
	for !m.take('}') {
		switch {
		case m.functionAttribute(a):
		case m.take('='):
			m.count()
		case m.peek() == tWord || m.peek() == tParamAttribute || m.peek() == tTypeAttribute:
			m.unknownAttribute(a)
		default:
			m.expected("an attribute")
		}
	}
}
