package printer

// Inline assembly is its template with the holes filled. Around that stand the lines that change the
// syntax, that copy operands to and from reserved registers, and that turn flags into outputs.

import (
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/inlineasm"
	"github.com/tdgen/tdgen/runtime/target"
)

// ModuleAssembly prints the lines as they are, but for the switch to the other syntax, whose short forms assemblers read differently.
func (p *Printer) ModuleAssembly(lines []module.AssemblyLine) {
	starts := p.description.InlineAssembly.Other.Starts
	for _, line := range lines {
		if slices.Contains(starts, strings.TrimSpace(line.Text)) {
			p.line(starts[0])
		} else {
			p.write(line.Text)
		}
	}
}

// InlineAssembly prints a statement.
func (p *Printer) InlineAssembly(inst *mir.Inst) {
	extensions := &p.description.InlineAssembly.Extensions
	listed := slices.DeleteFunc(strings.Split(p.f.Scope.Function.Features, ","), func(feature string) bool {
		return !slices.Contains(extensions.Features, feature)
	})
	if len(listed) == 0 {
		p.statement(inst)
		return
	}
	p.line("\t", strings.ReplaceAll(extensions.Start, "$value", strings.Join(listed, ", ")))
	p.statement(inst)
	p.line("\t", extensions.End)
}

func (p *Printer) statement(inst *mir.Inst) {
	a, operands := p.f.AssemblyOf(inst), p.f.OperandsOf(inst)
	other := &p.description.InlineAssembly.Other
	for _, o := range a.Operands {
		if o.Via != 0 && !o.IsOutput {
			p.copyLine(o.Class, o.Via, target.Reg(operands[o.At].ID))
		}
	}
	if a.OtherSyntax {
		p.line("\t", other.Starts[0])
	}
	p.write("\t")
	for _, piece := range a.Template {
		p.write(piece.Text)
		switch piece.Operand {
		case inlineasm.NoOperand:
		case inlineasm.UniqueNumber:
			p.number(operands[0].Imm*int64(len(p.module.Functions)) + int64(p.f.Scope.Function.Index))
		default:
			p.assemblyOperand(a, &a.Operands[piece.Operand], operands, piece.Modifier)
		}
	}
	p.line()
	if a.OtherSyntax {
		p.line("\t", other.Ends[0])
	}
	for _, o := range a.Operands {
		switch result := &operands[o.At]; {
		case !result.IsDef():
		case o.Via != 0:
			p.copyLine(o.Class, target.Reg(result.ID), o.Via)
		case o.Line != "":
			p.line("\t", strings.ReplaceAll(o.Line, "$value", p.description.Classes[o.Class].Names[result.ID]))
		}
	}
}

func (p *Printer) copyLine(class target.ClassID, to, from target.Reg) {
	operands := [...]mir.Operand{{Kind: mir.Def, ID: int32(to)}, {Kind: mir.Use, ID: int32(from)}}
	p.Text = p.fill(p.Text, p.templates.ofInst(p.f.Machine.MovesOf(class).Copy), nil, operands[:])
}

func (p *Printer) assemblyOperand(a *module.Assembly, o *module.AssemblyOperand, operands []mir.Operand, letter string) {
	value := operands[o.At]
	if len(o.Alternatives) == 0 { // a label
		p.Text = p.operand(p.Text, &value)
		return
	}
	if o.Via != 0 {
		value.ID = int32(o.Via)
	}
	m := p.modifier(a, o, target.Reg(value.ID), letter)
	start := len(p.Text)
	p.write(m.Before)
	switch {
	case m.Omits:
	case o.Kind == target.InRegister && len(m.Names) > 0:
		p.write(m.Names[value.ID])
	case o.Kind == target.InRegister:
		p.write(p.description.Classes[o.Class].Names[value.ID])
	case o.Kind == target.InMemory:
		p.assemblyAddress(a, o.Mode, [mir.AddressParts]mir.Operand(operands[o.At:]), m.Offset)
	case m.Negates:
		p.number(-value.Imm)
	default:
		p.Text = p.operand(p.Text, &value)
	}
	p.write(m.After)
	if prefix := p.description.InlineAssembly.Other.RegisterPrefix; a.OtherSyntax && o.Kind <= target.InMemory && prefix != "" {
		p.Text = append(p.Text[:start], strings.ReplaceAll(string(p.Text[start:]), prefix, "")...)
	}
}

func (p *Printer) assemblyAddress(a *module.Assembly, index uint8, parts [mir.AddressParts]mir.Operand, offset int64) {
	if a.OtherSyntax {
		index = p.description.InlineAssembly.Other.Mode
	}
	mode := &p.description.AddressModes[index]
	parts[mir.AddressParts-1].Imm += offset
	if mode.Find(mir.ShapeOf(parts[:])) < 0 {
		a.Failf("an operand in memory is out of reach with this modifier")
	}
	p.Text = p.address(p.Text, index, &parts)
}

// modifier returns how a letter writes an operand, which may be in a register.
func (p *Printer) modifier(a *module.Assembly, o *module.AssemblyOperand, r target.Reg, letter string) target.Modifier {
	tables := &p.description.InlineAssembly
	find := func(letter string, kind target.AssemblyKind) int {
		return slices.IndexFunc(tables.Modifiers, func(m target.Modifier) bool {
			return m.Kind == kind && slices.Contains(m.Letters, letter) && (kind != target.InRegister || m.Spells(r))
		})
	}
	at := find(letter, o.Kind)
	if zero := find(letter, target.AsZero); zero >= 0 && o.Kind == target.AsNumber && o.Number == 0 {
		at = zero
	}
	switch {
	case letter == "" && a.OtherSyntax && o.Kind == target.AsNumber:
		return target.Modifier{}
	case letter == "" && a.OtherSyntax && o.Kind == target.AsSymbol:
		return target.Modifier{Before: tables.Other.AddressWord + " "}
	case at >= 0:
		return tables.Modifiers[at]
	case letter != "":
		return p.modifier(a, o, r, "")
	}
	return target.Modifier{}
}

// Spelling is a name in a text, which stands for a symbol that has another or none.
type Spelling struct {
	Name   string
	Symbol module.SymbolID
}

// InlineText returns a statement for our own assembler. The printer serves for nothing else, and for any module of its description.
func (p *Printer) InlineText(f *mir.Function, inst *mir.Inst) (text string, spellings []Spelling) {
	if p.templates.description == nil {
		p.templates.start(p.description)
	}
	p.module = f.Scope.Module
	p.f = f
	p.Text = p.Text[:0]
	p.statement(inst)
	for _, o := range f.OperandsOf(inst) {
		if id := module.SymbolID(o.ID); o.Kind == mir.Symbol && (id < 0 || p.classify(id) >= awkward) {
			spellings = append(spellings, Spelling{string(p.declared(nil, id)), id})
		}
	}
	return string(p.Text), spellings
}

// unboundedDirectives may give any number of bytes.
var unboundedDirectives = []string{".space", ".skip", ".zero", ".fill", ".rept", ".irp", ".org", ".inc", ".macro", "align", ".nops"}

// assemblyBytes bounds the size of a statement, as far as branches around it care.
func assemblyBytes(f *mir.Function, inst *mir.Inst) int64 {
	// No other text gives more than a list of addresses does, and an operand is counted as this long.
	const bytesPerCharacter, operandLength = 8, 8
	a := f.AssemblyOf(inst)
	length := operandLength * len(a.Operands)
	for _, piece := range a.Template {
		length += len(piece.Text) + operandLength
		text := strings.ToLower(piece.Text)
		if slices.ContainsFunc(unboundedDirectives, func(name string) bool { return strings.Contains(text, name) }) {
			return 1 << 32
		}
	}
	return int64(bytesPerCharacter * length)
}
