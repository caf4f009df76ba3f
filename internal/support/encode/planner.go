package encode

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// Planner assembles the texts of a description's instructions into its Encodings, at generate time.
type Planner struct {
	matcher
	writer planWriter
	names  map[namesKey]*registerNames
	// folded holds the tables that stand for a choice whose only case takes a register.
	folded map[*choice]uint32
}

// namesKey stands for the names of a class from some register on.
type namesKey struct {
	class target.ClassID
	word  int
}

// NewPlanner returns a planner for a description that has its forms.
func NewPlanner(d *target.Description) *Planner {
	tables := &d.Encodings
	tables.Insts = make([]target.InstPlan, len(d.Insts))
	tables.Starts = make([]uint32, 1)
	clearPlan(&tables.Plan)
	p := &Planner{names: map[namesKey]*registerNames{}, folded: map[*choice]uint32{}}
	p.matcher = newMatcher(d)
	p.knownChoices = map[choiceKey][]choice{}
	p.knownNumbers = map[string]uint32{}
	p.writer = planWriter{&tables.Plan, map[string]uint32{}, map[string]uint32{}, p.adapt}
	return p
}

// BadLine is a line of an instruction that no form takes.
type BadLine struct {
	// Text has a zero byte and a digit for each operand.
	Text    string
	Message string
	// Unknown is set where no form has its mnemonic.
	Unknown bool
}

// Plan gives bits to an instruction that is for the processors that meet a condition, or else returns why it cannot.
func (p *Planner) Plan(opcode target.Opcode, when target.Condition) *BadLine {
	info := &p.description.Insts[opcode]
	p.features, p.lacked = when.Has, when.Lacks
	plan := target.InstPlan{First: uint32(len(p.tables.Starts))}
	for i := range info.Operands {
		if o := &info.Operands[i]; o.Kind == target.Address || o.Kind == target.Named || p.description.FormatOf(o) != nil {
			plan.Varies |= 1 << i
		}
	}
	var variants [][][]way
	for _, picks := range variantsOf(p.description, info) {
		lines, bad := p.variant(info, picks)
		if lines == nil {
			return p.describe(bad, info)
		}
		variants = append(variants, lines)
	}
	for _, lines := range variants {
		p.tables.Starts = append(p.tables.Starts, p.writer.sequence(lines))
	}
	p.tables.Insts[opcode] = plan
	return nil
}

func (p *Planner) variant(info *target.Inst, picks []int) (lines [][]way, bad string) {
	p.labels = 0
	p.readings.Reset()
	lines, bad = p.sequence(fillText(p.description, info, info.Asm, picks, p))
	if lines == nil || info.Far == "" {
		return lines, bad
	}
	far, bad := p.sequence(fillText(p.description, info, info.Far, picks, p))
	if far == nil {
		return nil, bad
	}
	if len(lines) == 1 {
		return [][]way{append(lines[0], way{lines: far})}, ""
	}
	return [][]way{{{lines: lines}, {lines: far}}}, ""
}

func (p *Planner) register(at int, class target.ClassID, word int, orConstant bool) string {
	key := namesKey{class, word}
	if p.names[key] == nil {
		p.names[key] = &registerNames{p.description.Classes[class].Names[word:], map[target.KindID]int{}}
	}
	h := hole{source: target.FromRegister, operand: uint8(at), names: p.names[key]}
	if orConstant {
		h.source = target.FromImmediate
	}
	return p.mark(h)
}

func (p *Planner) value(at int, kind target.OperandKind) string {
	return p.mark(hole{source: target.FromImmediate, operand: uint8(at), symbolic: kind == target.Symbol})
}

func (p *Planner) scale(at int) string {
	return p.mark(hole{source: target.FromScale, operand: uint8(at)})
}

func (p *Planner) block() string { return p.mark(hole{source: target.FromTarget, symbolic: true}) }

func (p *Planner) unique() string { return string(rune(uniqueMark)) }

// adapt readies an arg for the tables.
func (p *Planner) adapt(a *arg) target.Arg {
	out := a.Arg
	switch a.Source {
	case target.FromExternal:
		name := p.words[a.Index]
		if !slices.Contains(p.tables.Externals, name) {
			p.tables.Externals = append(p.tables.Externals, name)
		}
		out.Index = uint32(slices.Index(p.tables.Externals, name))
	case target.FromCases:
		if inner, ok := p.fold(a.cases); ok {
			inner.Slot = a.Slot
			return inner
		}
	}
	return out
}

// fold does the work of a choice beforehand, if it has one case without parts that takes at most a register.
func (p *Planner) fold(c *choice) (target.Arg, bool) {
	w := &c.ways[0]
	form := &p.tables.Forms[w.form]
	if len(c.ways) > 1 || len(form.Head)+len(form.Parts) > 0 || form.When != (target.Condition{}) || form.Is(target.Shared) {
		return target.Arg{}, false
	}
	var f frame
	var register *arg
	for i := range w.args {
		switch a := &w.args[i]; {
		case a.Source == target.FromValue && !a.Tied:
			f.numbers[a.Slot] = uint64(a.Value)
		case a.Source == target.FromRegister && register == nil && !a.Tied && a.Slot != target.MaxFormOperands:
			register = a
		default:
			return target.Arg{}, false
		}
	}
	value := &p.tables.Parts[form.Value]
	if register == nil {
		return target.Arg{Value: int64(f.word(value))}, true
	}
	if _, ok := p.folded[c]; !ok {
		names := p.holeAt(register.text, 0).names
		table := slices.Clone(p.tables.Numbers[register.Index:][:len(names.byReg)])
		for reg, n := range table {
			if n < 0 {
				continue
			}
			f.numbers[register.Slot] = uint64(n)
			if f.word(value)>>31 != 0 {
				return target.Arg{}, false
			}
			table[reg] = int32(f.word(value))
		}
		p.folded[c] = p.keepNumbers(table)
	}
	return target.Arg{Source: target.FromRegister, Operand: register.Operand, Index: p.folded[c]}, true
}

func (p *Planner) describe(line string, info *target.Inst) *BadLine {
	known := p.knownChoices
	p.knownChoices = nil // they hide where matching stopped
	fault := p.explain(line)
	p.knownChoices = known
	bad := &BadLine{Message: fault.Message, Unknown: p.formsOf(FirstWord(line)) == nil}
	var text strings.Builder
	for at := 0; at < len(line); at++ {
		switch h := p.holeAt(line, at); {
		case h == nil:
			text.WriteByte(line[at])
			continue
		case h.source == target.FromTarget:
			text.WriteString("$target")
		case h.source == target.FromLabel:
			text.WriteString("LABEL")
		default:
			text.WriteString("\x00" + strconv.Itoa(declaredOperand(info, int(h.operand))))
		}
		at += holeBytes - 1
	}
	bad.Text = strings.ReplaceAll(text.String(), p.unique(), "$unique")
	return bad
}
