package encode

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// Planner assembles the texts of a description's instructions into its Encodings, at generate time.
type Planner struct {
	matcher
	writer programWriter
	names  map[namesKey]*registerNames
}

// namesKey stands for the names of a class from some register on.
type namesKey struct {
	class target.ClassID
	word  int
}

// NewPlanner returns a planner for a description that has its forms.
func NewPlanner(d *target.Description) *Planner {
	d.Encodings.Program.Insts = make([]target.InstPlan, len(d.Insts))
	p := &Planner{matcher: newMatcher(d), names: map[namesKey]*registerNames{}}
	p.knownChoices = map[choiceKey][]choice{}
	p.knownNumbers = map[string]uint32{}
	p.writer.sharing = newSharing(p.external)
	p.writer.start(d, &d.Encodings.Program)
	return p
}

// Finish completes the tables, once all instructions are planned.
func (p *Planner) Finish() { p.writer.finish() }

// BadLine is a line of an instruction that no form takes.
type BadLine struct {
	// Text has a zero byte and a digit for each operand.
	Text    string
	Message string
	// Unknown is set where no form has its mnemonic.
	Unknown bool
}

// Plan gives bits to an instruction that is for the processors that meet a condition, or else returns why it cannot.
func (p *Planner) Plan(opcode target.Opcode, when target.Condition) (*Assembled, *BadLine) {
	info := &p.description.Insts[opcode]
	p.features, p.lacked = when.Has, when.Lacks
	assembled := &Assembled{tables: p.tables}
	for _, picks := range variantsOf(p.description, info) {
		lines, bad := p.variant(info, picks)
		if lines == nil {
			return nil, p.describe(bad, info)
		}
		assembled.variants = append(assembled.variants, lines)
	}
	w := &p.writer
	w.registerNumbers = p.registerNumbers
	w.tooOpen = 0
	var firsts []target.Step
	for _, lines := range assembled.variants {
		if len(lines) == 1 {
			firsts = append(firsts, w.firstStep(lines[0]))
		} else {
			firsts = append(firsts, target.Step{Lines: w.sequence(lines)})
		}
	}
	if w.tooOpen != 0 {
		form := &p.tables.Forms[w.tooOpen]
		return nil, &BadLine{Text: form.Text, Message: fmt.Sprintf("the cases and optional parts of %s have more than %d combinations", form.Name, maxDrafts)}
	}
	pickers := pickersOf(p.description, info)
	w.program.Insts[opcode] = target.InstPlan{
		First:       uint32(len(w.program.Steps)),
		Pickers:     keep(w.sharing, &w.program.Pickers, pickers),
		PickerCount: uint8(len(pickers)),
		Longest:     uint32(Sum(assembled.Extents()).Bytes),
	}
	w.program.Steps = append(w.program.Steps, firsts...)
	return assembled, nil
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
	h := hole{source: fromRegister, operand: uint8(at), names: p.names[key]}
	if orConstant {
		h.source = fromImmediate
	}
	return p.mark(h)
}

func (p *Planner) value(at int, kind target.OperandKind) string {
	return p.mark(hole{source: fromImmediate, operand: uint8(at), symbolic: kind == target.Symbol})
}

func (p *Planner) displacement(at int, isSymbol bool) string {
	if isSymbol {
		return p.mark(hole{source: fromOperandSymbol, operand: uint8(at), symbolic: true})
	}
	return p.mark(hole{source: fromNumber, operand: uint8(at)})
}

func (p *Planner) scale(at int) string {
	return p.mark(hole{source: fromScale, operand: uint8(at)})
}

func (p *Planner) block() string { return p.mark(hole{source: fromTarget, symbolic: true}) }

func (p *Planner) unique() string { return string(rune(uniqueMark)) }

// external keeps only the words that some recipe names.
func (p *Planner) external(word int32) int32 {
	name := p.words[word]
	if !slices.Contains(p.tables.Externals, name) {
		p.tables.Externals = append(p.tables.Externals, name)
	}
	return int32(slices.Index(p.tables.Externals, name))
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
		case h.source == fromTarget:
			text.WriteString("$target")
		case h.source == fromLabel:
			text.WriteString("LABEL")
		default:
			text.WriteString("\x00" + strconv.Itoa(declaredOperand(info, int(h.operand))))
		}
		at += holeBytes - 1
	}
	bad.Text = strings.ReplaceAll(text.String(), p.unique(), "$unique")
	return bad
}
