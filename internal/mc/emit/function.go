// Package emit writes assembly for ELF, as GNU as and llvm-mc read it.
//
// A file is Header, then each function, then Data. A function's text depends on
// nothing before it, so functions can be written side by side and joined.
package emit

import (
	"strconv"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// Emitter writes functions. The zero value is ready for use, by one goroutine.
type Emitter struct {
	// Annotate comments each instruction with the pattern that selected it.
	Annotate bool

	speller
	f           *mir.Function
	description *target.Description
	templates   [][]piece // indexed by opcode; nil until first used

	distances   distances
	frames      mir.FrameWalk
	labelPrefix []byte
	targeted    []bool // indexed by block
	tableInUse  []bool
	referenced  []bool // indexed by the negated ID of one of the function's own symbols
	unique      int64  // what $u stands for next
}

// Function appends a function that is laid out, with its jump tables and constants.
func (e *Emitter) Function(out []byte, f *mir.Function) []byte {
	e.reset(f)
	fn := f.Scope.Function
	home := placed(textSection, &fn.Placement)
	out = e.binding(home.appendTo(out), fn.Symbol)
	align := fn.Align
	if !fn.OptimizeForSize {
		align = max(align, f.Machine.Tuning.FunctionAlign)
	}
	out = e.directive(appendAlign(out, align), "\t.type\t", fn.Symbol, ",%function\n")
	out = e.directive(out, "", fn.Symbol, ":\n")
	out = e.lostLabels(out)
	if f.Unwind.Wanted {
		out = append(out, "\t.cfi_startproc\n"...)
	}
	for _, id := range f.Order {
		out = e.block(out, id)
	}
	if f.Unwind.Wanted {
		out = append(out, "\t.cfi_endproc\n"...)
	}
	out = e.directive(e.directive(out, "\t.size\t", fn.Symbol, ", .-"), "", fn.Symbol, "\n")
	return append(e.pool(e.jumpTables(out)), '\n')
}

func (e *Emitter) reset(f *mir.Function) {
	m := f.Machine
	e.f, e.speller = f, speller{&m.Syntax, f.Scope.Module}
	if e.description != m.Description {
		e.description, e.templates = m.Description, grow.Zeroed(e.templates, len(m.Insts))
	}
	e.distances.measure(f)
	e.frames.Start(f)
	e.unique = int64(f.Scope.Function.Index)
	e.labelPrefix = append(append(e.labelPrefix[:0], m.Syntax.PrivatePrefix...), blockLabel...)
	e.labelPrefix = append(appendInt(e.labelPrefix, int64(f.Scope.Function.Index)), '_')
	e.referenced = e.referenced[:0]
	e.targeted = append(e.targeted[:0], make([]bool, len(f.Blocks))...)
	e.tableInUse = append(e.tableInUse[:0], make([]bool, len(f.JumpTables))...)
	for _, id := range f.Order {
		b := &f.Blocks[id]
		for i := len(b.Insts) - 1; i >= 0 && len(b.Succs) > 0; i-- {
			if inst := &b.Insts[i]; inst.Op == m.Frame.Jump || f.Info(inst).Is(target.Branches) {
				e.targeted[e.targetOf(b, inst)] = true
			} else {
				break
			}
		}
		if b.Table != 0 && !e.tableInUse[b.Table-1] {
			e.tableInUse[b.Table-1] = true
			for _, to := range f.JumpTables[b.Table-1].Targets {
				e.targeted[to] = true
			}
		}
	}
}

func (e *Emitter) targetOf(b *mir.Block, inst *mir.Inst) mir.BlockID {
	if inst.Op == e.description.Frame.Jump {
		return b.Succs[len(b.Succs)-1]
	}
	return b.Succs[0]
}

// lostLabels defines the labels whose blocks are gone. Nothing jumps to them, but data may hold them.
func (e *Emitter) lostLabels(out []byte) []byte {
	labels := e.f.Scope.Function.Labels
	if len(labels) == 0 {
		return out
	}
	placed := make(map[module.SymbolID]bool, len(labels))
	for _, id := range e.f.Order {
		placed[e.f.Blocks[id].Label] = true
	}
	for _, label := range labels {
		if !placed[label] {
			placed[label] = true
			out = e.directive(out, "", label, ":\n")
		}
	}
	return out
}

func (e *Emitter) label(out []byte, id mir.BlockID) []byte {
	return appendInt(append(out, e.labelPrefix...), int64(id))
}

func (e *Emitter) block(out []byte, id mir.BlockID) []byte {
	b := &e.f.Blocks[id]
	out = appendAlign(out, b.Align)
	if b.Label != 0 {
		out = append(e.symbol(out, b.Label), ":\n"...)
	}
	if e.targeted[id] {
		out = append(e.label(out, id), ":\n"...)
	}
	out = e.frameEvents(out, e.frames.Enter(b))
	for i := range b.Insts {
		inst, start := &b.Insts[i], len(out)
		out = e.inst(out, id, inst)
		if e.Annotate {
			out = e.annotate(out, start, inst)
		}
		if inst.Frame != mir.SameFrame {
			out = e.frameEvents(out, e.frames.Reach(inst.Frame))
		}
	}
	return out
}

func (e *Emitter) inst(out []byte, id mir.BlockID, inst *mir.Inst) []byte {
	pieces := e.templates[inst.Op]
	if pieces == nil {
		pieces = parseTemplate(e.description, e.f.Info(inst))
		e.templates[inst.Op] = pieces
	}
	if len(e.distances.spans) > 0 && e.isFar(id, inst) {
		pieces = e.farTemplate(inst)
	}
	operands := e.f.OperandsOf(inst)
	usesUnique := false
	const usualLength = 128
	out = grow.Room(out, usualLength)
	for i := range pieces {
		p := &pieces[i]
		out = append(out, p.text...)
		switch p.hole {
		case registerHole:
			out = append(out, p.names[operands[p.at].ID]...)
		case sourceHole:
			out = appendSource(out, p, &operands[p.at])
		case signedHole:
			out = e.value(out, &operands[p.at])
		case unsignedHole:
			out = strconv.AppendUint(out, uint64(operands[p.at].Imm), 10)
		case namedHole:
			out = append(out, p.names[operands[p.at].Imm]...)
		case addressHole:
			out = e.address(out, p, (*[mir.AddressParts]mir.Operand)(operands[p.at:]))
		case targetHole:
			out = e.label(out, e.targetOf(&e.f.Blocks[id], inst))
		case uniqueHole:
			out, usesUnique = appendInt(append(out, '$'), e.unique), true
		}
	}
	if usesUnique {
		// Functions take turns at the numbers, so none needs to know how many the others use.
		e.unique += int64(len(e.module.Functions))
	}
	return out
}

func (e *Emitter) value(out []byte, o *mir.Operand) []byte {
	if o.Kind == mir.Symbol {
		return appendOffset(e.symbol(out, module.SymbolID(o.ID)), o.Imm)
	}
	return appendInt(out, o.Imm)
}

func (e *Emitter) address(out []byte, p *piece, parts *[mir.AddressParts]mir.Operand) []byte {
	base, index, displacement := &parts[0], &parts[1], &parts[2]
	text := mir.AddressText(p.mode, base.Kind != mir.None, index.Kind != mir.None, displacement.Kind == mir.Symbol)
	if text == "" {
		panic("an address has a form that " + p.mode.Name + " lacks")
	}
	for i := 0; i < len(text); i++ {
		if text[i] != '$' || i+1 == len(text) {
			out = append(out, text[i])
			continue
		}
		switch i++; text[i] {
		case 'b':
			out = append(out, p.names[base.ID]...)
		case 'i':
			out = append(out, p.names[index.ID]...)
		case 's':
			out = appendInt(out, index.Imm)
		case 'd':
			if displacement.Imm != 0 || displacement.Kind == mir.Symbol || !p.mode.OmitZero || base.Kind == mir.None {
				out = e.value(out, displacement)
			}
		default:
			out = append(out, text[i])
		}
	}
	return out
}

// symbol appends a symbol of the module or of the function. The latter's names need no care.
func (e *Emitter) symbol(out []byte, id module.SymbolID) []byte {
	if id > 0 {
		return e.reference(out, id)
	}
	if missing := int(-id) + 1 - len(e.referenced); missing > 0 {
		e.referenced = append(e.referenced, make([]bool, missing)...)
	}
	e.referenced[-id] = true
	return e.spell(out, e.f.Scope.Symbol(id), bare)
}

func (e *Emitter) isReferenced(id module.SymbolID) bool {
	return int(-id) < len(e.referenced) && e.referenced[-id]
}

func (e *Emitter) jumpTables(out []byte) []byte {
	const entryBytes = 4
	// The tables must be dropped with the function if the linker drops that.
	home := placed(readOnlySection, &module.Placement{Comdat: e.f.Scope.Function.Comdat})
	for i, table := range e.f.JumpTables {
		if !e.isReferenced(table.Symbol) {
			continue
		}
		out = append(e.symbol(appendAlign(home.appendTo(out), entryBytes), table.Symbol), ":\n"...)
		if !e.tableInUse[i] {
			continue
		}
		for _, to := range table.Targets {
			out = e.label(append(out, valueDirective(entryBytes)...), to)
			out = append(e.symbol(append(out, '-'), table.Symbol), '\n')
		}
	}
	return out
}

func (e *Emitter) pool(out []byte) []byte {
	var current section
	for _, entry := range e.f.Scope.Pool {
		if !e.isReferenced(entry.Symbol) {
			continue
		}
		if s := mergedConstants(int64(len(entry.Bytes)), entry.Align); s != current {
			out, current = s.appendTo(out), s
		}
		out = append(e.symbol(appendAlign(out, entry.Align), entry.Symbol), ":\n"...)
		out = e.words(out, entry.Bytes)
	}
	return out
}

// words appends a constant as 32-bit numbers, which people read better than text, and then what is left.
func (e *Emitter) words(out []byte, data string) []byte {
	const wordBytes = 4
	separator := valueDirective(wordBytes)
	for ; len(data) >= wordBytes; data, separator = data[wordBytes:], ", " {
		var word uint64
		for i := range wordBytes {
			if !e.description.BigEndian {
				i = wordBytes - 1 - i
			}
			word = word<<8 | uint64(data[i])
		}
		out = strconv.AppendUint(append(append(out, separator...), "0x"...), word, 16)
		if len(data) < 2*wordBytes {
			out = append(out, '\n')
		}
	}
	return appendBytes(out, []byte(data))
}
