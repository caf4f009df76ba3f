// Package emit writes a compiled module as a stream of items. It chooses the sections, and
// orders what goes into them, for assembly and for objects alike.
//
// A file is Header, then each function, then Data.
package emit

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/dwarf"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// Emitter writes functions. The zero value is ready for use, by one goroutine.
type Emitter struct {
	// Debug is that of the module at hand, or nil.
	Debug *dwarf.Unit

	writer
	debug      dwarf.Function
	describes  bool // the function has debug information
	f          *mir.Function
	frames     mir.FrameWalk
	calls      callSites
	actions    actionLists
	tableInUse []bool
}

// Function writes a function that is laid out, with its jump tables and constants.
func (e *Emitter) Function(out stream.Reader, f *mir.Function) {
	e.reset(out, f)
	fn := f.Scope.Function
	name := stream.Of(fn.Symbol)
	align := fn.Align
	if !fn.OptimizeForSize {
		align = max(align, f.Machine.Tuning.FunctionAlign)
	}
	// With the alignment of its blocks, the function has one layout wherever it lies.
	blockAlign := 0
	for _, id := range f.Order {
		blockAlign = max(blockAlign, f.Blocks[id].Align)
	}
	align = max(align, blockAlign)
	out.StartFunction(f)
	e.enter(placed(e.apart(stream.Text), &fn.Placement))
	e.binding(fn.Symbol)
	e.align(align)
	if len(fn.TypeMark) > 0 {
		e.typeMark(fn.TypeMark, max(align, 1))
	}
	out.Mark(name, stream.Function)
	out.Label(name)
	e.lostLabels()
	e.describes = e.debug.Start(e.Debug, out, f)
	if f.Unwind.Wanted {
		out.Frame(stream.FrameEvent{Kind: stream.StartFrame})
		if fn.Personality != 0 {
			e.startExceptions()
		}
	}
	out.StartCode(blockAlign)
	for _, id := range f.Order {
		e.block(id)
	}
	out.EndCode()
	if e.describes {
		e.debug.EndCode()
	}
	if f.Unwind.Wanted {
		out.Frame(stream.FrameEvent{Kind: stream.EndFrame})
	}
	out.Size(name, stream.Value{Plus: stream.Symbol{Kind: stream.Here}, Minus: name})
	if e.calls.table.Kind != stream.NoSymbol {
		e.exceptionTable()
	}
	if len(f.JumpTables)+len(f.Scope.Pool) > 0 {
		e.jumpTables()
		e.pool()
	}
	if e.describes {
		e.debug.Describe()
	}
	out.EndFunction()
}

// typeMark pads the words in front, so that the function stays aligned.
func (e *Emitter) typeMark(words []uint32, align int) {
	const wordBytes = 4
	if padding := -len(words) * wordBytes & (align - 1); padding > 0 {
		e.out.Zeros(int64(padding))
	}
	for _, word := range words {
		e.out.Data(wordBytes, stream.Value{Addend: int64(word)})
	}
}

func (e *Emitter) reset(out stream.Reader, f *mir.Function) {
	e.writer = writer{out: out, module: f.Scope.Module}
	e.f = f
	e.frames.Start(f)
	e.calls = callSites{sites: e.calls.sites[:0]}
	e.tableInUse = grow.Zeroed(e.tableInUse, len(f.JumpTables))
}

// lostLabels defines the labels whose blocks are gone. Nothing jumps to them, but data may hold them.
func (e *Emitter) lostLabels() {
	labels := e.f.Scope.Function.Labels
	if len(labels) == 0 {
		return
	}
	placed := make(map[module.SymbolID]bool, len(labels))
	for _, id := range e.f.Order {
		placed[e.f.Blocks[id].Label] = true
	}
	for _, label := range labels {
		if !placed[label] {
			placed[label] = true
			e.out.Label(stream.Of(label))
		}
	}
}

func (e *Emitter) block(id mir.BlockID) {
	b := &e.f.Blocks[id]
	e.align(b.Align)
	if b.Label != 0 {
		e.out.Label(stream.Of(b.Label))
	}
	if b.Table != 0 {
		e.tableInUse[b.Table-1] = true
	}
	e.out.StartBlock(id)
	if events := e.frames.Enter(b); len(events) > 0 {
		e.frameEvents(events)
	}
	// Instructions go out in runs, which end where another item must come.
	for first := 0; first < len(b.Insts); {
		end := first + e.run(b.Insts[first:])
		if end == first {
			e.loneInst(id, first)
			end++
		} else {
			e.out.Insts(id, b.Insts[first:end])
		}
		if state := b.Insts[end-1].Frame; state != mir.SameFrame {
			e.frameEvents(e.frames.Reach(state))
		}
		first = end
	}
}

// run returns how many instructions need no item before them or between them.
func (e *Emitter) run(insts []mir.Inst) int {
	if e.describes || e.calls.left > 0 {
		return 0
	}
	// One call without a pad is all that the exception table must know of, until the next site.
	seeksCall := e.calls.table.Kind != stream.NoSymbol && !e.calls.passes
	for i := range insts {
		inst := &insts[i]
		if inst.Op == mir.Assembly || hasPad(e.f, inst) {
			return i
		}
		if seeksCall && e.f.IsCall(inst) {
			e.calls.passes = true
			seeksCall = false
		}
		if inst.Frame != mir.SameFrame {
			return i + 1
		}
	}
	return len(insts)
}

// loneInst writes an instruction with the items that surround it.
func (e *Emitter) loneInst(id mir.BlockID, index int) {
	if e.describes {
		e.debug.Inst(id, index)
	}
	switch insts := e.f.Blocks[id].Insts[index : index+1]; {
	case insts[0].Op == mir.Assembly:
		e.calls.passes = true
		e.out.InlineAssembly(&insts[0])
	case e.calls.table.Kind != stream.NoSymbol && e.calls.notice(e.f, &insts[0]):
		e.instInSite(id, insts)
	default:
		e.out.Insts(id, insts)
	}
}

var frameEventKinds = [...]stream.FrameEventKind{
	mir.DefineCFA:       stream.DefineCFA,
	mir.DefineCFAOffset: stream.DefineCFAOffset,
	mir.SaveRegister:    stream.SaveRegister,
	mir.RestoreRegister: stream.RestoreRegister,
	mir.RememberState:   stream.RememberState,
	mir.RestoreState:    stream.RestoreState,
	mir.ToggleSignature: stream.ToggleSignature,
}

func (e *Emitter) frameEvents(events []mir.FrameEvent) {
	for _, event := range events {
		reg := e.f.Machine.Registers[event.Reg].DwarfNumber
		e.out.Frame(stream.FrameEvent{Kind: frameEventKinds[event.Kind], Reg: reg, Offset: event.Offset})
	}
}

func (e *Emitter) jumpTables() {
	entry, relative := target.TableEntry(e.f.Machine.Pointer)
	// The tables must be dropped with the function if the linker drops that.
	home := placed(e.apart(stream.ReadOnly), &module.Placement{Comdat: e.f.Scope.Function.Comdat})
	for i, table := range e.f.JumpTables {
		if !e.out.HasNamed(table.Symbol) {
			continue
		}
		e.reenter(home)
		e.align(entry.Bytes())
		e.out.Label(stream.Of(table.Symbol))
		if !e.tableInUse[i] {
			continue
		}
		for _, to := range table.Targets {
			value := stream.Value{Plus: stream.OfBlock(to)}
			if relative {
				value.Minus = stream.Of(table.Symbol)
			}
			e.out.Data(entry.Bytes(), value)
		}
	}
}

func (e *Emitter) pool() {
	e.current = stream.Section{}
	for _, entry := range e.f.Scope.Pool {
		if !e.out.HasNamed(entry.Symbol) {
			continue
		}
		e.enter(mergedConstants(int64(len(entry.Bytes)), entry.Align))
		e.align(entry.Align)
		e.out.Label(stream.Of(entry.Symbol))
		e.out.Words(entry.Bytes)
	}
}
