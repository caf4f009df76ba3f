package interp

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// Define gives a symbol that the module only declares its address.
func (in *Interpreter) Define(name string, address uint64) {
	if in.symbols == nil {
		in.symbols = map[string]uint64{}
		in.named = map[uint64]*module.Symbol{}
	}
	in.symbols[name] = address
}

func undefinedBytes(size uint64) []Byte {
	if size > maxRegion {
		fail(ErrUnsupported, "an object of %d bytes", size)
	}
	return slices.Repeat([]Byte{{State: prim.Undef}}, int(size))
}

// push allocates memory that lasts until the function returns.
func (f *frame) push(size uint64, align int) uint64 {
	address := f.Memory.Allocate(undefinedBytes(size), align)
	f.stack = append(f.stack, address)
	return address
}

func (f *frame) slotAddress(id dag.SlotID) uint64 {
	slot := f.g.Slots[id]
	if slot.Incoming {
		fail(ErrUnsupported, "an argument on the stack")
	}
	if f.slots[id] == 0 {
		f.slots[id] = f.push(uint64(slot.Size), slot.Align)
	}
	return f.slots[id]
}

// blockAddress lies below all regions, unless the block has a symbol.
func (f *frame) blockAddress(b dag.BlockID) uint64 {
	if label := f.g.Blocks[b].Label; label != 0 {
		return f.symbolAddress(label)
	}
	return uint64(b)
}

// symbolAddress lays out a symbol when it is first used.
func (f *frame) symbolAddress(id module.SymbolID) uint64 {
	g, symbol := f.g, f.g.Symbol(id)
	if id < 0 && !symbol.IsFunction {
		if f.locals[id] == 0 {
			f.locals[id] = f.localData(id)
		}
		return f.locals[id]
	}
	if address, ok := f.symbols[symbol.Name]; ok {
		return address
	}
	if i := slices.IndexFunc(g.Module.Aliases, func(a module.Alias) bool { return a.Symbol == id }); i >= 0 {
		if g.Module.Aliases[i].Indirect {
			fail(ErrUnsupported, "an indirect function")
		}
		return f.symbolAddress(g.Module.Aliases[i].Target) + uint64(g.Module.Aliases[i].Offset)
	}
	var variable module.Variable
	if i := slices.IndexFunc(g.Module.Variables, func(v module.Variable) bool { return v.Symbol == id }); i >= 0 {
		variable = g.Module.Variables[i]
	}
	bytes := undefinedBytes(uint64(variable.Size))
	clear(bytes)
	address := f.Memory.Allocate(bytes, max(symbol.Align, variable.Align))
	f.Define(symbol.Name, address)
	f.named[address] = new(*symbol)
	for _, d := range variable.Data {
		size := int(d.Size)
		if d.Bytes != nil {
			size = copy(bytes, Defined(d.Bytes))
		} else if d.Symbol != 0 {
			number := f.symbolAddress(d.Symbol) + uint64(d.Addend)
			if d.Minus != 0 {
				number -= f.symbolAddress(d.Minus)
			}
			f.put(address+uint64(variable.Size)-uint64(len(bytes)), prim.Int(8*size), number)
		}
		bytes = bytes[size:]
	}
	f.Memory.regions[f.Memory.find(address)].readOnly = symbol.Constant
	return address
}

func (f *frame) put(address uint64, t prim.Type, number uint64) {
	f.Memory.store(prim.FromBits(prim.I64, address), t, 1, Lanes{prim.FromBits(t, number)})
}

// localData lays out a pooled constant or a jump table.
func (f *frame) localData(id module.SymbolID) (address uint64) {
	for _, entry := range f.g.Pool {
		if entry.Symbol == id {
			address = f.push(uint64(len(entry.Bytes)), entry.Align)
			copy(f.Memory.regions[f.Memory.find(address)].bytes, Defined([]byte(entry.Bytes)))
		}
	}
	entry, relative := target.TableEntry(f.g.Module.Pointer)
	size := entry.Bytes()
	for _, table := range f.g.JumpTables {
		if table.Symbol == id {
			address = f.push(uint64(size*len(table.Targets)), size)
			for i, b := range table.Targets {
				to := f.blockAddress(b)
				if relative {
					to -= address
				}
				f.put(address+uint64(size*i), entry, to)
			}
		}
	}
	return address
}
