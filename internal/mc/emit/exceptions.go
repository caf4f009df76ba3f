package emit

// A function with landing pads has a table for its personality routine, in the layout that GCC's
// routines read and all others have adopted:
//
//	header        the encodings, and how far it is to the end of the types
//	call sites    for each run of code with calls: its start, its length, its pad and its first action
//	actions       lists of numbers: a type to catch, a filter if negative, or zero for a cleanup
//	types         last to first
//	filters       lists of types, each ended by zero
//
// Distances in the code take four bytes. So the table's own layout is known here, even if the linker shortens the code.

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

// DWARF's encodings of pointers.
const (
	omitted         = 0xff
	unsignedWord    = 0x03
	relativePointer = 0x1b
	// indirectPointer leads to a variable that holds the address, so that the table needs no relocation at run time.
	indirectPointer = 0x80 | relativePointer

	wordBytes = 4
)

var exceptionTables = stream.Section{Name: ".gcc_except_table", Type: elf.SHT_PROGBITS, Flags: elf.SHF_ALLOC}

// callSite is a run of code. If it has no pad, exceptions pass; routines end the program at a call outside all sites.
type callSite struct {
	start, end  stream.Symbol
	pad         mir.BlockID
	handler     module.HandlerID
	firstAction int
}

// callSites collects a function's sites as its code is written.
type callSites struct {
	table stream.Symbol // none if the function has no pads
	// entry is the function's start, and reached the end of the last site.
	entry, reached stream.Symbol
	sites          []callSite
	// passes is set where a call without a pad has come since the last site.
	passes bool
	// left counts the instructions still to come in the last site: the call and its delay slots.
	left int
	// labels is the number of the next label.
	labels int32
}

// startExceptions comes at the start of the function's frame.
func (e *Emitter) startExceptions() {
	if !slices.ContainsFunc(e.f.Calls, func(c mir.Call) bool { return c.Pad != 0 }) {
		return
	}
	e.calls.table = stream.Of(e.f.Scope.NewLabel("except"))
	e.calls.labels = -e.calls.table.ID
	e.out.Personality(indirectPointer, stream.Of(e.f.Scope.Function.Personality))
	e.out.ExceptionTable(relativePointer, e.calls.table)
	e.calls.entry = e.labelHere(stream.Site)
	e.calls.reached = e.calls.entry
}

func (e *Emitter) labelHere(kind stream.SymbolKind) stream.Symbol {
	label := stream.Symbol{Kind: kind, ID: e.calls.labels}
	e.calls.labels++
	e.out.Label(label)
	return label
}

// notice sees an instruction of a function that has pads, and reports whether it lies in a site with one.
func (c *callSites) notice(f *mir.Function, inst *mir.Inst) bool {
	if hasPad(f, inst) {
		return true
	}
	c.passes = c.passes || f.IsCall(inst)
	return c.left > 0
}

func hasPad(f *mir.Function, inst *mir.Inst) bool {
	return inst.Call != 0 && f.Calls[inst.Call-1].Pad != 0
}

// instInSite writes one instruction: a call with a pad, or what lies in its delay slots.
func (e *Emitter) instInSite(block mir.BlockID, insts []mir.Inst) {
	f, c, inst := e.f, &e.calls, &insts[0]
	if hasPad(f, inst) {
		call := &f.Calls[inst.Call-1]
		start := e.labelHere(stream.Site)
		c.passUpTo(start)
		c.sites = append(c.sites, callSite{start: start, pad: call.Pad, handler: call.Handler})
		c.left = 1
		if scheduling := &f.Machine.Scheduling; scheduling.MaxDelaySlots > 0 {
			c.left += int(scheduling.Insts[inst.Op].DelaySlots)
		}
	}
	e.out.Insts(block, insts)
	if c.left == 1 {
		c.reached = e.labelHere(stream.Site)
		c.sites[len(c.sites)-1].end = c.reached
	}
	c.left = max(c.left-1, 0)
}

func (c *callSites) passUpTo(end stream.Symbol) {
	if c.passes {
		c.sites = append(c.sites, callSite{start: c.reached, end: end})
		c.passes = false
	}
}

// exceptionTable comes right after the function's code.
func (e *Emitter) exceptionTable() {
	c, exceptions := &e.calls, &e.f.Scope.Exceptions
	c.passUpTo(e.labelHere(stream.Site))
	lists := &e.actions
	lists.reset()
	siteBytes := 0
	for i := range c.sites {
		site := &c.sites[i]
		if site.handler != 0 {
			site.firstAction = lists.add(exceptions.Handler(site.handler))
		}
		siteBytes += 3*wordBytes + len(lists.number(site.firstAction))
	}
	// The table and the pointers must be dropped with the function if the linker drops that.
	place := &module.Placement{Comdat: e.f.Scope.Function.Comdat}
	types := e.typePointers(place)

	toEndOfTypes := 1 + len(lists.number(siteBytes)) + siteBytes + len(lists.actions) + wordBytes*len(types)
	header := append(lists.scratch[:0], omitted) // pads count from the function's start
	if len(lists.actions) > 0 {
		header = binary.AppendUvarint(append(header, indirectPointer), uint64(toEndOfTypes))
	} else {
		header = append(header, omitted)
	}
	e.reenter(placed(e.apart(exceptionTables), place))
	e.out.Label(c.table)
	e.out.Bytes(binary.AppendUvarint(append(header, unsignedWord), uint64(siteBytes)))
	for _, site := range c.sites {
		e.out.Data(wordBytes, stream.Value{Plus: site.start, Minus: c.entry})
		e.out.Data(wordBytes, stream.Value{Plus: site.end, Minus: site.start})
		var pad stream.Value
		if site.pad != 0 {
			pad = stream.Value{Plus: stream.OfBlock(site.pad), Minus: c.entry}
		}
		e.out.Data(wordBytes, pad)
		e.out.Bytes(lists.number(site.firstAction))
	}
	e.out.Bytes(lists.actions)
	for _, pointer := range slices.Backward(types) {
		e.out.Data(wordBytes, pointer)
	}
	e.out.Bytes(lists.filters)
}

// typePointers writes a variable for the address of each type, and returns the table's entries.
func (e *Emitter) typePointers(place *module.Placement) []stream.Value {
	types := e.f.Scope.Exceptions.Types
	entries := make([]stream.Value, len(types))
	for i, id := range types {
		if id == 0 {
			continue
		}
		e.enter(placed(e.apart(stream.Relocated), place))
		e.align(e.module.Pointer.Bytes())
		entries[i] = stream.Value{Plus: e.labelHere(stream.TypePointer), Minus: stream.Symbol{Kind: stream.Here}}
		e.out.Data(e.module.Pointer.Bytes(), stream.Value{Plus: stream.Of(id)})
	}
	return entries
}

// actionLists builds the actions and the filters of a table.
type actionLists struct {
	actions, filters []byte
	known            map[string]int // 1 + where each list starts
	scratch          [32]byte
}

func (a *actionLists) reset() {
	a.actions = a.actions[:0]
	a.filters = a.filters[:0]
	a.known = nil
}

// number returns a LEB128 number, until the next use of the scratch.
func (a *actionLists) number(n int) []byte { return binary.AppendUvarint(a.scratch[:0], uint64(n)) }

// add returns 1 + where a handler's actions start, or zero for a mere cleanup.
func (a *actionLists) add(h *module.Handler) int {
	list := a.scratch[:0]
	for _, clause := range h.Clauses {
		const nextAction = 1 // the distance from this byte
		list = append(stream.AppendLEB(list, a.selector(clause), true, 1), nextAction)
	}
	switch {
	case len(list) == 0:
		return 0
	case h.Cleanup:
		list = append(list, 0, 0)
	default:
		list[len(list)-1] = 0
	}
	if a.known == nil {
		a.known = map[string]int{}
	}
	if a.known[string(list)] == 0 {
		a.known[string(list)] = 1 + len(a.actions)
		a.actions = append(a.actions, list...)
	}
	return a.known[string(list)]
}

// selector returns the number with which a pad is entered for a clause.
func (a *actionLists) selector(clause module.Clause) int64 {
	if !clause.IsFilter {
		return int64(clause.Types[0])
	}
	var filter []byte
	for _, id := range clause.Types {
		filter = binary.AppendUvarint(filter, uint64(id))
	}
	filter = append(filter, 0)
	at := bytes.Index(a.filters, filter) // the end of a longer one serves too
	if at < 0 {
		at = len(a.filters)
		a.filters = append(a.filters, filter...)
	}
	return -1 - int64(at)
}
