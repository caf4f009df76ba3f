package prove

import (
	"fmt"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/tdgen/internal/irtext"
)

// Counterexample shows a rule going wrong.
type Counterexample struct {
	What   string   `json:"what"`
	Inputs []string `json:"inputs"`
	Source string   `json:"source"`
	Result string   `json:"result"`
	// IR is a module in which the rule goes wrong, or empty if the source cannot be written as IR.
	IR string `json:"ir,omitempty"`
}

// Lines spells the example for a reader.
func (c *Counterexample) Lines() (lines []string) {
	for _, input := range c.Inputs {
		lines = append(lines, "with    "+input)
	}
	lines = append(lines, "source  "+c.Source, "result  "+c.Result)
	if c.IR == "" {
		return lines
	}
	lines = append(lines, "as a .ll file:")
	for line := range strings.SplitSeq(strings.TrimSpace(c.IR), "\n") {
		lines = append(lines, "  "+line)
	}
	return lines
}

// example describes the values that the tester holds.
func (t *tester) example() *Counterexample {
	t.values.Eval(t.Nodes[:len(t.values)])
	c := &Counterexample{Source: t.outcome(t.source, t.before), Result: t.outcome(t.result, t.after)}
	for _, f := range t.failures {
		if c.What == "" && t.values.Holds(f.when) {
			c.What = f.what
		}
	}
	sample := irtext.Sample{Type: t.instance.of, MemoryType: t.instance.memoryOf, Values: map[*model.Term][]prim.Scalar{}, BigEndian: t.model.Tables.BigEndian}
	for _, term := range t.rule.Matched {
		copies := t.inputs[term]
		if copies == nil {
			continue
		}
		text := t.show(copies[0])
		sample.Values[term] = t.scalars(copies[0])
		for _, another := range copies[1:] {
			if other := t.show(another); other != t.show(copies[0]) {
				text = fmt.Sprintf("undef, seen as %s and as %s", t.show(copies[0]), other)
			}
		}
		c.Inputs = append(c.Inputs, fmt.Sprintf("$%s = %s", term.Name, text))
	}
	var bytes []string
	for _, at := range t.locations {
		bytes = append(bytes, t.showByte(t.memory[at]))
	}
	if len(bytes) > 0 {
		c.Inputs = append(c.Inputs, "memory = "+strings.Join(bytes, " "))
	}
	if function, ok := irtext.Function("source", t.rule, sample); ok {
		c.IR = fmt.Sprintf("; With %s, this gives %s.\n; The rule %s makes that %s.\n%s",
			strings.Join(c.Inputs, " and "), c.Source, t.rule.Name, c.Result, function)
	}
	return c
}

func (t *tester) scalars(v value) (lanes []prim.Scalar) {
	for _, l := range v.lanes {
		s := t.values[l.bits.ID]
		s.Type = v.typ.Elem()
		if t.values.Holds(l.poison) {
			s.State = prim.Poison
		} else if t.undefs[l.bits] || l.bits.Chosen && l.bits.Args[0] == nil {
			s.State = prim.Undef
		}
		lanes = append(lanes, s)
	}
	return lanes
}

func (t *tester) show(v value) string {
	var lanes []string
	for _, s := range t.scalars(v) {
		lanes = append(lanes, s.String())
	}
	if v.typ.IsVector() {
		return fmt.Sprintf("%s <%s>", v.typ, strings.Join(lanes, ", "))
	}
	return fmt.Sprint(v.typ, " ", lanes[0])
}

func (t *tester) showByte(l lane) string {
	if t.values.Holds(l.poison) {
		return "poison"
	}
	return fmt.Sprintf("%02x", t.values[l.bits.ID].Bits())
}

func (t *tester) outcome(s *side, v value) string {
	if t.values.Holds(s.undefined) {
		return "undefined behaviour"
	}
	var parts, bytes []string
	if v.lanes != nil {
		parts = append(parts, t.show(v))
	}
	for _, a := range s.stores {
		if t.values.Holds(a.enabled) {
			bytes = append(bytes, t.showByte(a.stored))
		} else {
			bytes = append(bytes, "--")
		}
	}
	if len(bytes) > 0 {
		parts = append(parts, "a store of "+strings.Join(bytes, " "))
	}
	for _, e := range s.events {
		text := e.name
		for _, a := range e.args {
			text += " " + t.show(a)
		}
		parts = append(parts, text)
	}
	if len(parts) == 0 {
		return "no effect"
	}
	return strings.Join(parts, " and ")
}
