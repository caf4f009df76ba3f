package model

// A sequence claims that its lines, each read as an instruction with a meaning, do what its own
// meaning says. The lines are composed as a pattern would nest them:
//
//	"slli $d, $a, 48\nsrli $d, $d, 48"    claims    Pat<(zext i16:$a), (SRLI (SLLI $a, 48), 48)>
//
// Where an input is read after a result is written, the two may share a register. That is a further claim.

import (
	"fmt"
	"strings"
)

// Gap is a sequence that gives no claim, or not all of them.
type Gap struct {
	Inst   *Inst
	Reason string
	// IsFault is set where the sequence is wrong, and not just beyond proof.
	IsFault bool
}

// Gaps lists the sequences that are not held against their parts.
func (m *Model) Gaps() []Gap {
	m.lines.gapsOnce.Do(func() { m.lines.gaps = m.findGaps() })
	return m.lines.gaps
}

func (m *Model) findGaps() (gaps []Gap) {
	m.eachSequence(func(s *sequence) {
		if gap := s.compose(sharing{}).gap; gap != nil {
			gaps = append(gaps, *gap)
		}
	})
	return gaps
}

func (c *claimer) claimSequences() {
	c.eachSequence(func(s *sequence) {
		apart := s.compose(sharing{})
		c.claimComposition(apart, "")
		for _, shared := range apart.sharings {
			c.claimComposition(s.compose(shared), fmt.Sprintf(" with %s in %s", shared.input.brief(), s.nameOf(shared.written)))
		}
	})
}

func (c *claimer) claimComposition(composed *composition, where string) {
	for _, e := range composed.equations {
		name := fmt.Sprintf("%s of %s from its parts%s", e.what, composed.Name, where)
		c.claim(composed.Record, name, e.source, e.result, composed.Accepts...)
	}
}

// sequence is an instruction of several lines, with the readings of each.
type sequence struct {
	*Inst
	model *Model
	lines []string
	parts [][]Reading
}

func (m *Model) eachSequence(visit func(*sequence)) {
	reader := m.LineReader()
	for _, inst := range m.Insts {
		lines := linesOf(inst.Asm)
		if len(lines) < 2 {
			continue
		}
		s := &sequence{Inst: inst, model: m}
		holes := append([]*Term{}, inst.Variables()...)
		for _, line := range lines {
			if !strings.HasSuffix(line, ":") {
				s.lines = append(s.lines, line)
				s.parts = append(s.parts, reader.read(marked(line), holes))
			}
		}
		visit(s)
	}
}
