package emit

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

// defaultPriority is that of a constructor or destructor which states none.
const defaultPriority = 65535

// Header writes what precedes a module's functions. It panics with a *module.Error if the module
// holds something that the file cannot.
func Header(out stream.Reader, mod *module.Module) {
	out.StartFile(mod.SourceName)
	if len(mod.Assembly) > 0 {
		out.Section(&stream.Text)
		out.ModuleAssembly(mod.Assembly)
	}
	namedFlags(mod)
	isOddAddress := func(d module.Datum) bool { return d.Symbol != 0 && !slices.Contains([]int64{1, 2, 4, 8}, d.Size) }
	for i := range mod.Variables {
		v := &mod.Variables[i]
		if slices.ContainsFunc(v.Data, isOddAddress) {
			s := &mod.Symbols[v.Symbol]
			stream.Refuse(s, "an address in %.200q that is not 1, 2, 4 or 8 bytes long", s.Name)
		}
	}
}

// Data writes what follows a module's functions: variables, aliases and declarations. Large variables get at least arrayAlign.
func Data(out stream.Reader, mod *module.Module, arrayAlign int) {
	w := dataWriter{writer{out: out, module: mod}, namedFlags(mod), arrayAlign}
	announce(out, mod.Variables)
	for i := range mod.Variables {
		w.variable(&mod.Variables[i])
	}
	for i := range mod.PersonalityPointers {
		w.variable(&mod.PersonalityPointers[i])
	}
	w.initializers(stream.Init, mod.Constructors)
	w.initializers(stream.Fini, mod.Destructors)
	for i := range mod.Aliases {
		w.alias(&mod.Aliases[i])
	}
	for id := module.SymbolID(1); int(id) < len(mod.Symbols); id++ {
		s := &mod.Symbols[id]
		if !s.Defined && (s.Linkage == module.Weak || s.Visibility != module.DefaultVisibility) {
			w.binding(id)
		}
	}
	out.EndFile()
}

// announce says how much some variables hold.
func announce(out stream.Reader, variables []module.Variable) {
	bytes, values := 0, 0
	for i := range variables {
		for k := range variables[i].Data {
			d := &variables[i].Data[k]
			bytes += len(d.Bytes)
			if d.Symbol != 0 {
				bytes += int(d.Size)
				values++
			}
		}
	}
	out.Expect(bytes, values, len(variables)+1)
}

type dataWriter struct {
	writer
	flags      map[string]elf.SectionFlag // of the sections that definitions name
	arrayAlign int
}

// alignOf leaves alone what the linker may join to an array, what each thread has a copy of, and what it may merge.
func (w *dataWriter) alignOf(v *module.Variable) int {
	isLarge := v.Size >= 16*int64(w.arrayAlign)
	if isLarge && v.Section == "" && !v.Mergeable && w.module.Symbols[v.Symbol].Thread == module.NotThreadLocal {
		return max(v.Align, w.arrayAlign)
	}
	return v.Align
}

func (w *dataWriter) variable(v *module.Variable) {
	name, symbol := stream.Of(v.Symbol), &w.module.Symbols[v.Symbol]
	w.out.Place(symbol.Pos)
	w.binding(v.Symbol)
	if symbol.Linkage != module.Private {
		w.out.Mark(name, stream.Object)
	}
	if symbol.Linkage == module.Common && symbol.Thread == module.NotThreadLocal {
		w.out.Common(name, max(v.Size, 1), max(v.Align, 1))
		return
	}
	if symbol.Linkage == module.Common {
		w.out.Mark(name, stream.Weak)
	}
	w.enter(w.sectionOf(v))
	w.align(w.alignOf(v))
	w.out.Label(name)
	switch {
	case v.Size == 0 && v.Section == "":
		w.out.Zeros(1) // keeps its address apart from the next one's
	case isZero(v):
		w.out.Zeros(v.Size)
	default:
		for i := range v.Data {
			w.datum(&v.Data[i])
		}
	}
	if symbol.Linkage != module.Private {
		w.out.Size(name, stream.Value{Addend: v.Size})
	}
}

func (w *dataWriter) sectionOf(v *module.Variable) stream.Section {
	s := naturalSection(w.module, v)
	mayMerge := v.Mergeable && stream.IsLocal(&w.module.Symbols[v.Symbol]) && v.Comdat == "" && !v.Retain
	if v.Section != "" {
		s.Flags = w.flags[v.Section]
	} else if mayMerge && s == stream.ReadOnly {
		s = mergedSection(v)
	}
	if w.module.DataSections && s.EntryBytes == 0 {
		s = sectionFor(s, &w.module.Symbols[v.Symbol])
	}
	return placed(s, &v.Placement)
}

func (w *dataWriter) datum(d *module.Datum) {
	switch {
	case len(d.Bytes) > 0:
		w.out.Bytes(d.Bytes)
	case d.Symbol == 0:
		w.out.Zeros(d.Size)
	default:
		w.out.Data(int(d.Size), stream.Value{Plus: stream.Of(d.Symbol), Minus: stream.Of(d.Minus), Addend: d.Addend})
	}
}

// initializers lists functions in the array that the loader runs; the linker sorts its sections by name.
func (w *dataWriter) initializers(array stream.Section, list []module.Initializer) {
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b module.Initializer) int { return cmp.Compare(a.Priority, b.Priority) })
	pointer := w.module.Pointer.Bytes()
	for _, i := range list {
		s := placed(array, &module.Placement{Comdat: i.Comdat})
		if i.Priority != defaultPriority {
			s.Name = fmt.Sprintf("%s.%05d", s.Name, i.Priority)
		}
		w.out.Place(w.module.Symbols[i.Function].Pos)
		w.enter(s)
		w.align(pointer)
		w.out.Data(pointer, stream.Value{Plus: stream.Of(i.Function)})
	}
}

func (w *dataWriter) alias(a *module.Alias) {
	name, symbol := stream.Of(a.Symbol), &w.module.Symbols[a.Symbol]
	w.out.Place(symbol.Pos)
	w.binding(a.Symbol)
	switch {
	case a.Indirect:
		w.out.Mark(name, stream.IndirectFunction)
	case symbol.IsFunction:
		w.out.Mark(name, stream.Function)
	}
	w.out.Set(name, stream.Value{Plus: stream.Of(a.Target), Addend: a.Offset})
	if a.Size > 0 && !symbol.IsFunction {
		w.out.Size(name, stream.Value{Addend: a.Size})
	}
}
