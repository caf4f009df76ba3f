package dwarf

// As a function's code is written, each change of location gives a row of the line table. One of
// scope gives a label too, at which the scopes that are left end a range and those that are entered start one.

import (
	"cmp"

	di "github.com/tdgen/tdgen/internal/core/debuginfo"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxScopes bounds those of one function.
const maxScopes = 1 << 22

// Function writes the debug information of one function after another. The zero value is ready for use.
type Function struct {
	*Unit
	out stream.Reader
	f   *mir.Function

	scopes  []scope // the first is the function
	byKey   map[scopeKey]int32
	ranges  []linkedSpan // the first is unused
	current int32        // the innermost scope that is open
	labels  int

	pos        module.Pos // of the last instruction that had one
	location   di.Location
	row        stream.Line // the last that had a line
	inPrologue bool

	tracker tracker
	instances
}

// scopeKey is a scope in one of the places to which it was inlined.
type scopeKey struct{ node, inlinedAt di.ID }

// scope is the function, a call that was inlined, or a block that declares something.
type scope struct {
	scopeKey
	parent, depth               int32
	firstChild, lastChild, next int32
	firstRange, lastRange       int32
	// firstVariable is 1 + an index into instances.variables.
	firstVariable int32
}

type span struct{ start, end stream.Symbol }

type linkedSpan struct {
	span
	next int32
}

// Start comes at the first instruction of a function. It reports whether that has debug information, and only then may the other methods be called.
func (w *Function) Start(u *Unit, out stream.Reader, f *mir.Function) bool {
	fn := f.Scope.Function
	if u == nil || fn.Subprogram == 0 || !f.Unwind.Wanted {
		return false
	}
	w.Unit = u
	w.out = out
	w.f = f
	root := scopeKey{node: fn.Subprogram}
	w.scopes = append(w.scopes[:0], scope{scopeKey: root})
	// Clearing a map takes as long as it has ever been large.
	const keptScopes = 1024
	if w.byKey == nil || len(w.byKey) > keptScopes {
		w.byKey = map[scopeKey]int32{}
	}
	clear(w.byKey)
	w.byKey[root] = 0
	w.ranges = append(w.ranges[:0], linkedSpan{})
	w.current = 0
	w.labels = 0
	w.pos = 0
	w.inPrologue = true
	w.tracker.analyze(f)
	u.described[fn.Index] = true

	line := cmp.Or(u.info.Number(fn.Subprogram, di.ScopeLine), u.info.Number(fn.Subprogram, di.Line))
	w.location = di.Location{Line: uint32(line), Scope: fn.Subprogram}
	w.row = stream.Line{File: u.fileOf(fn.Subprogram), Line: uint32(line), Flags: stream.IsStatement}
	out.Label(codeOf(fn).start)
	out.Line(w.row)
	return true
}

// Inst comes before an instruction of a block.
func (w *Function) Inst(id mir.BlockID, index int) {
	if len(w.tracker.pointers) > 0 {
		w.follow(id, index)
	}
	insts := w.f.Blocks[id].Insts
	inst := &insts[index]
	isEntry := id == w.f.Order[0]
	// Copies and spills have no location, and mostly stay with the instruction before them. But that
	// has nothing to do with the start of a block, or with an epilogue.
	looksAhead := index == 0 && !isEntry || inst.Frame != mir.SameFrame && !w.inPrologue
	if !looksAhead {
		insts = insts[:index+1]
	}
	location, found := w.firstLocation(insts[index:])
	var flags stream.LineFlags
	if w.inPrologue && (found && location.Line != 0 && inst.Frame == mir.SameFrame || isEntry && index+1 == len(w.f.Blocks[id].Insts)) {
		flags = stream.EndsPrologue | stream.IsStatement
	}
	w.inPrologue = w.inPrologue && flags == 0 && isEntry
	switch {
	case found:
	case index == 0 && !isEntry && inst.Op != mir.Unreachable:
		location = di.Location{Scope: w.location.Scope, InlinedAt: w.location.InlinedAt}
		w.pos = 0
	default:
		location = w.location
	}
	if location != w.location || flags != 0 {
		w.moveTo(location, flags)
	}
}

// firstLocation returns that of the first instruction that has one. An epilogue is short, so a search does not repeat much.
func (w *Function) firstLocation(insts []mir.Inst) (di.Location, bool) {
	for i := range insts {
		inst := &insts[i]
		switch {
		case inst.Pos == 0 || inst.Op < target.FirstOpcode && emitsNothing(inst.Op):
		case inst.Pos == w.pos:
			return w.location, true
		case inst.Pos == module.SharedPos:
			w.pos = inst.Pos
			return di.Location{Scope: w.scopes[0].node}, true
		default:
			if location := w.f.Scope.Debug.At(inst.Pos); location.Scope != 0 {
				w.pos = inst.Pos
				return location, true
			}
		}
	}
	return di.Location{}, false
}

func emitsNothing(opcode target.Opcode) bool {
	return opcode == mir.Nop || opcode == mir.Entry || opcode == mir.Undefined || opcode == mir.Barrier || opcode == mir.Unreachable
}

func (w *Function) moveTo(location di.Location, flags stream.LineFlags) {
	if location.Scope != w.location.Scope || location.InlinedAt != w.location.InlinedAt {
		w.enter(w.scopeOf(scopeKey{location.Scope, location.InlinedAt}, 0))
	}
	w.location = location
	// Assemblers hold a column in sixteen bits.
	const maxColumn = 1<<16 - 1
	row := stream.Line{File: w.fileAt(location), Line: location.Line, Column: min(location.Column, maxColumn), Flags: flags}
	if w.info.Kind(location.Scope) == di.BlockFile {
		row.Discriminator = uint32(w.info.Number(location.Scope, di.Discriminator))
	}
	if row.Line != 0 {
		if row.Line != w.row.Line || row.File != w.row.File {
			row.Flags |= stream.IsStatement
		}
		w.row = row
	}
	w.out.Line(row)
}

func (w *Function) fileAt(location di.Location) uint32 {
	return w.fileNumbers[cmp.Or(location.File, w.info.Node(location.Scope, di.File))]
}

func (w *Function) fail(message string) {
	pos := w.pos
	if pos == module.SharedPos {
		pos = 0
	}
	panic(&module.Error{Pos: pos, Message: message})
}

// scopeOf returns the innermost scope with an entry, which it adds if it is new.
func (w *Function) scopeOf(key scopeKey, nesting int) int32 {
	index, known := w.byKey[key]
	if known {
		return index
	}
	if nesting == di.MaxDepth || len(w.byKey) == maxScopes {
		w.fail("debug information with so many scopes is not supported")
	}
	outer := scopeKey{w.info.Node(key.node, di.Scope), key.inlinedAt}
	if w.info.Kind(key.node) == di.Subprogram {
		if key.inlinedAt == 0 {
			w.fail("the !dbg of this lies in the subprogram of another function")
		}
		if !w.info.IsDefinition(key.node) {
			w.fail("the !dbg of this lies in a subprogram that is no definition")
		}
		call := di.LocationOf(w.info.Fields(key.inlinedAt))
		outer = scopeKey{call.Scope, call.InlinedAt}
	}
	index = w.scopeOf(outer, nesting+1)
	if w.byNode[key.node] != 0 {
		index = w.addScope(index, key)
	}
	w.byKey[key] = index
	return index
}

func (w *Function) addScope(parent int32, key scopeKey) int32 {
	index := int32(len(w.scopes))
	w.scopes = append(w.scopes, scope{scopeKey: key, parent: parent, depth: w.scopes[parent].depth + 1})
	p := &w.scopes[parent]
	if p.depth == di.MaxDepth {
		w.fail(tooDeep() + " is not supported")
	}
	if p.firstChild == 0 {
		p.firstChild = index
	} else {
		w.scopes[p.lastChild].next = index
	}
	p.lastChild = index
	return index
}

func (w *Function) newLabel() stream.Symbol {
	w.labels++
	return temporary(w.labels)
}

func (w *Function) enter(to int32) {
	if to != w.current {
		label := w.newLabel()
		w.out.Label(label)
		w.changeScope(to, label)
	}
}

// changeScope climbs from both scopes to the one that they have in common.
func (w *Function) changeScope(to int32, at stream.Symbol) {
	from := w.current
	w.current = to
	for from != to {
		if left := &w.scopes[from]; left.depth >= w.scopes[to].depth {
			w.ranges[left.lastRange].end = at
			from = left.parent
			continue
		}
		if len(w.ranges) == 4*maxScopes {
			w.fail("debug information with so many ranges is not supported")
		}
		entered, index := &w.scopes[to], int32(len(w.ranges))
		w.ranges = append(w.ranges, linkedSpan{span: span{start: at}})
		if entered.firstRange == 0 {
			entered.firstRange = index
		} else {
			w.ranges[entered.lastRange].next = index
		}
		entered.lastRange = index
		to = entered.parent
	}
}

// EndCode follows the last instruction.
func (w *Function) EndCode() {
	end := codeOf(w.f.Scope.Function).end
	w.out.Label(end)
	w.changeScope(0, end)
	for i := range w.tracker.pointers {
		w.tracker.pointers[i].move(holder{}, end)
	}
}
