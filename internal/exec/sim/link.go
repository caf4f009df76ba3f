package sim

import (
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Code is not in memory. Instruction i of a function has the address of the function plus i*codeUnit,
// and each routine that the module does not define has one address.
const codeUnit = 2

// addressSpace says where things lie. With pointers of 16 bits, code and data have the same addresses.
type addressSpace struct {
	routineStart, codeStart, codeEnd uint64
	dataStart, dataEnd, regionGap    uint64
	stackBytes, argumentRoom         uint64
}

var (
	wideSpace = addressSpace{
		routineStart: 0x1000, codeStart: 0x10_0000, codeEnd: 0x1000_0000,
		dataStart: 0x1000_0000, dataEnd: 0x7000_0000, regionGap: 64,
		stackBytes: 1 << 20, argumentRoom: 4096,
	}
	narrowSpace = addressSpace{
		routineStart: 0x20, codeStart: 0x400, codeEnd: 0xffff,
		dataStart: 0x100, dataEnd: 0xffff, regionGap: 8,
		stackBytes: 1 << 14, argumentRoom: 256,
	}
)

type localSymbol struct {
	f  *function
	id module.SymbolID
}

func (m *Machine) link() {
	mod := m.program.module
	m.symbols = make([]uint64, len(mod.Symbols))
	m.locals = map[localSymbol]uint64{}
	m.entries = nil
	next := m.memory.codeStart
	for _, f := range m.program.functions {
		m.symbols[f.Symbol] = next
		m.entries = append(m.entries, next)
		for _, label := range f.Labels {
			m.symbols[label] = next + codeUnit*uint64(f.starts[f.labels[label]])
		}
		next += (codeUnit*uint64(len(f.insts)+1) + 63) &^ 63
	}
	if next > m.memory.codeEnd {
		failf("the program's code does not fit in the simulator's memory")
	}
	for id, s := range mod.Symbols {
		if id > 0 && !s.Defined && s.Linkage != module.Weak {
			m.symbols[id] = m.routineAddress(s.Name)
		}
	}
	for _, v := range mod.Variables {
		m.symbols[v.Symbol] = m.memory.allocate(v.Size, v.Align).start
	}
	for _, a := range mod.Aliases {
		m.symbols[a.Symbol] = m.symbols[a.Target] + uint64(a.Offset)
	}
	for i, v := range mod.Variables {
		m.initialize(v)
		m.memory.regions[i].readOnly = mod.Symbols[v.Symbol].Constant
	}
	for _, f := range m.program.functions {
		m.linkFunction(f)
	}
}

func (m *Machine) initialize(v module.Variable) {
	at := m.symbols[v.Symbol]
	for _, d := range v.Data {
		if len(d.Bytes) > 0 {
			at += uint64(copy(m.memory.span(at, uint64(len(d.Bytes)), true), d.Bytes))
			continue
		}
		if d.Symbol != 0 {
			m.memory.store(at, number(prim.Int(8*int(d.Size)), m.symbols[d.Symbol]-m.symbols[d.Minus]+uint64(d.Addend)))
		}
		at += uint64(d.Size)
	}
}

func (m *Machine) linkFunction(f *function) {
	for id, s := range f.locals {
		if !s.Defined {
			m.locals[localSymbol{f, id}] = m.routineAddress(s.Name)
		}
	}
	for _, entry := range f.pool {
		r := m.memory.allocate(int64(len(entry.Bytes)), entry.Align)
		copy(r.bytes, entry.Bytes)
		m.locals[localSymbol{f, entry.Symbol}] = r.start
		r.readOnly = true
	}
	for _, table := range f.tables {
		entry, relative := target.TableEntry(m.tables.Pointer)
		size := entry.Bytes()
		r := m.memory.allocate(int64(size*len(table.Targets)), size)
		for i, to := range table.Targets {
			address := m.entries[f.Index] + codeUnit*uint64(f.starts[to])
			if relative {
				address -= r.start
			}
			m.memory.store(r.start+uint64(size*i), number(entry, address))
		}
		m.locals[localSymbol{f, table.Symbol}] = r.start
		r.readOnly = true
	}
}

// routineAddress prefers the module's own definition, as a linker would.
func (m *Machine) routineAddress(name string) uint64 {
	if f := m.program.function(name); f != nil {
		return m.entries[f.Index]
	}
	for i, known := range m.routines {
		if known == name {
			return m.memory.routineStart + codeUnit*uint64(i)
		}
	}
	if m.memory.routineStart+codeUnit*uint64(len(m.routines)) >= m.memory.codeStart {
		failf("the program names more routines than the simulator has addresses for")
	}
	m.routines = append(m.routines, name)
	return m.memory.routineStart + codeUnit*uint64(len(m.routines)-1)
}

func (p *Program) function(name string) *function {
	for _, f := range p.functions {
		if p.module.Symbols[f.Symbol].Name == name {
			return f
		}
	}
	return nil
}

func number(t prim.Type, bits uint64) meaning.Value {
	return meaning.Uniform(t, prim.FromBits(t, bits))
}
