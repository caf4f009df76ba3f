package emit

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/machine"
	"github.com/tdgen/tdgen/internal/core/module"
)

// defaultPriority is that of a constructor or destructor which states none.
const defaultPriority = 65535

// Header appends what precedes a module's functions. It panics with a *dag.Error, as
// dag.Graph.Unsupported does, if the module holds something that assembly cannot spell.
func Header(out []byte, m *machine.Machine, mod *module.Module) []byte {
	p := speller{&m.Syntax, mod}
	p.checkNames()
	checkData(mod)
	for _, line := range m.Syntax.Preamble {
		out = append(append(append(out, '\t'), line...), '\n')
	}
	if mod.SourceName != "" && !strings.Contains(mod.SourceName, "\x00") {
		out = append(appendString(append(out, "\t.file\t"...), mod.SourceName), '\n')
	}
	for id := module.SymbolID(1); int(id) < len(mod.Symbols); id++ {
		if s := &mod.Symbols[id]; !isLocal(s) && p.classify(s) == awkward {
			// Unlike an alias, this leaves relocations pointing at the symbol itself.
			out = p.directive(p.standIn(append(out, "\t.weakref\t"...), id), ", ", id, "\n")
		}
	}
	return out
}

// checkData refuses contents that their section or directive cannot hold.
func checkData(mod *module.Module) {
	namedFlags(mod)
	for i := range mod.Variables {
		v := &mod.Variables[i]
		s := &mod.Symbols[v.Symbol]
		if slices.ContainsFunc(v.Data, func(d module.Datum) bool { return d.Symbol != 0 && valueDirective(d.Size) == "" }) {
			refuse(s, "an address in %.200q that is not 1, 2, 4 or 8 bytes long", s.Name)
		}
	}
}

// Data appends what follows a module's functions: variables, aliases and declarations.
func Data(out []byte, m *machine.Machine, mod *module.Module) []byte {
	w := dataWriter{speller: speller{&m.Syntax, mod}, out: out, flags: namedFlags(mod)}
	for i := range mod.Variables {
		w.variable(&mod.Variables[i])
	}
	w.initializers(initSection, mod.Constructors)
	w.initializers(finiSection, mod.Destructors)
	for i := range mod.Aliases {
		w.alias(&mod.Aliases[i])
	}
	for id := module.SymbolID(1); int(id) < len(mod.Symbols); id++ {
		s := &mod.Symbols[id]
		if !s.Defined && (s.Linkage == module.Weak || s.Visibility != module.DefaultVisibility || w.classify(s) == awkward) {
			w.out = w.binding(w.out, id)
		}
	}
	return append(w.out, "\t.section\t\""+stackNote+"\",\"\",%progbits\n"...)
}

type dataWriter struct {
	speller
	out     []byte
	current section
	flags   map[string]sectionFlags
}

func (w *dataWriter) enter(s section) {
	if s != w.current {
		w.out, w.current = s.appendTo(w.out), s
	}
}

func isZero(v *module.Variable) bool {
	return !slices.ContainsFunc(v.Data, func(d module.Datum) bool { return d.Symbol != 0 || leadingZeros(d.Bytes) < len(d.Bytes) })
}

func leadingZeros(b []byte) (n int) {
	for n < len(b) && b[n] == 0 {
		n++
	}
	return n
}

// naturalSection returns the section that suits a variable's content.
func naturalSection(mod *module.Module, v *module.Variable) section {
	switch s := &mod.Symbols[v.Symbol]; {
	case s.Thread != module.NotThreadLocal && isZero(v):
		return threadZeroSection
	case s.Thread != module.NotThreadLocal:
		return threadSection
	case !s.Constant && isZero(v):
		return zeroSection
	case !s.Constant:
		return dataSection
	case !mod.Static && slices.ContainsFunc(v.Data, func(d module.Datum) bool { return d.Symbol != 0 && d.Minus == 0 }):
		return relocatedSection
	}
	return readOnlySection
}

// mergedSection returns a section in which the linker merges a read-only variable with its equals, if there is one.
func mergedSection(v *module.Variable) section {
	if slices.ContainsFunc(v.Data, func(d module.Datum) bool { return d.Symbol != 0 }) {
		return readOnlySection
	}
	if v.Align <= 1 && isText(v) {
		return section{name: ".rodata.str1.1", flags: merged | mergedText, kind: progbits, entryBytes: 1}
	}
	return mergedConstants(v.Size, v.Align)
}

// isText reports whether a variable's last byte is its only zero.
func isText(v *module.Variable) bool {
	if len(v.Data) == 0 || len(v.Data) > 2 {
		return false
	}
	first := v.Data[0].Bytes
	if len(v.Data) == 2 {
		return int64(len(first)) == v.Size-1 && len(v.Data[1].Bytes) == 0 && v.Data[1].Size == 1 && bytes.IndexByte(first, 0) < 0
	}
	return v.Size > 0 && int64(bytes.IndexByte(first, 0)) == v.Size-1
}

func (w *dataWriter) variable(v *module.Variable) {
	id, symbol := v.Symbol, &w.module.Symbols[v.Symbol]
	w.out = w.binding(w.out, id)
	if symbol.Linkage != module.Private {
		w.out = w.directive(w.out, "\t.type\t", id, ",%object\n")
	}
	if symbol.Linkage == module.Common && symbol.Thread == module.NotThreadLocal {
		w.out = appendInt(w.directive(w.out, "\t.comm\t", id, ","), max(v.Size, 1))
		w.out = append(appendInt(append(w.out, ','), int64(max(v.Align, 1))), '\n')
		return
	}
	if symbol.Linkage == module.Common {
		w.out = w.directive(w.out, "\t.weak\t", id, "\n")
	}
	s := naturalSection(w.module, v)
	if v.Section != "" {
		s.flags = w.flags[v.Section]
	} else if s == readOnlySection && v.Mergeable && isLocal(symbol) && v.Comdat == "" && !v.Retain {
		s = mergedSection(v)
	}
	w.enter(placed(s, &v.Placement))
	w.out = w.directive(appendAlign(w.out, v.Align), "", id, ":\n")
	switch {
	case v.Size == 0 && v.Section == "":
		w.out = appendZeros(w.out, 1) // keeps its address apart from the next one's
	case isZero(v):
		w.out = appendZeros(w.out, v.Size)
	default:
		for i := range v.Data {
			w.datum(&v.Data[i])
		}
	}
	if symbol.Linkage != module.Private {
		w.size(id, v.Size)
	}
}

func (w *dataWriter) size(id module.SymbolID, size int64) {
	w.out = append(appendInt(w.directive(w.out, "\t.size\t", id, ", "), size), '\n')
}

// valueDirective returns the directive for a value of some bytes, or "".
func valueDirective(size int64) string {
	switch size {
	case 1:
		return "\t.byte\t"
	case 2:
		return "\t.short\t"
	case 4:
		return "\t.long\t"
	case 8:
		return "\t.quad\t"
	}
	return ""
}

func (w *dataWriter) datum(d *module.Datum) {
	switch {
	case len(d.Bytes) > 0:
		w.out = appendBytes(w.out, d.Bytes)
	case d.Symbol == 0:
		w.out = appendZeros(w.out, d.Size)
	default:
		w.out = w.reference(append(w.out, valueDirective(d.Size)...), d.Symbol)
		if d.Minus != 0 {
			w.out = w.reference(append(w.out, '-'), d.Minus)
		}
		w.out = append(appendOffset(w.out, d.Addend), '\n')
	}
}

func appendZeros(out []byte, n int64) []byte {
	if n == 0 {
		return out
	}
	return append(appendInt(append(out, "\t.zero\t"...), n), '\n')
}

func appendBytes(out, data []byte) []byte {
	const lineBytes, manyZeros = 256, 16
	for len(data) > 0 {
		n := leadingZeros(data)
		if n >= manyZeros {
			out = appendZeros(out, int64(n))
		} else {
			n = min(len(data), lineBytes)
			out = append(appendString(append(out, "\t.ascii\t"...), data[:n]), '\n')
		}
		data = data[n:]
	}
	return out
}

// initializers lists functions in the array that the loader runs; the linker sorts its sections by name.
func (w *dataWriter) initializers(array section, list []module.Initializer) {
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b module.Initializer) int { return cmp.Compare(a.Priority, b.Priority) })
	pointer := w.module.Pointer.Bytes()
	for _, i := range list {
		s := array
		if s.comdat = i.Comdat; i.Priority != defaultPriority {
			s.name = fmt.Sprintf("%s.%05d", s.name, i.Priority)
		}
		w.enter(s)
		w.out = appendAlign(w.out, pointer)
		w.datum(&module.Datum{Symbol: i.Function, Size: int64(pointer)})
	}
}

func (w *dataWriter) alias(a *module.Alias) {
	id, symbol := a.Symbol, &w.module.Symbols[a.Symbol]
	w.out = w.binding(w.out, id)
	switch {
	case a.Indirect:
		w.out = w.directive(w.out, "\t.type\t", id, ",%gnu_indirect_function\n")
	case symbol.IsFunction:
		w.out = w.directive(w.out, "\t.type\t", id, ",%function\n")
	}
	w.out = w.name(w.directive(w.out, "\t.set\t", id, ", "), a.Target)
	w.out = append(appendOffset(w.out, a.Offset), '\n')
	if a.Size > 0 && !symbol.IsFunction {
		w.size(id, a.Size)
	}
}
