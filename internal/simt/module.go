package simt

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/internal/emit"
	"github.com/tdgen/tdgen/internal/machine"
	"github.com/tdgen/tdgen/runtime/target"
)

// Module is what the functions of a module share.
type Module struct {
	m      *machine.Machine
	module *dag.Module
	// Summaries has an entry for each function, which its compilation fills in.
	Summaries []Summary
	// locals holds the variables in local memory, with the offsets that functions and their callers agree on.
	locals   map[dag.SymbolID]local
	bySymbol map[dag.SymbolID]*Summary
}

// Summary is what a function needs. After Describe, that of a kernel includes its callees.
type Summary struct {
	Function *dag.Function
	// Vectors and Scalars count registers.
	Vectors, Scalars         int
	PrivateBytes, LocalBytes int64
	// Inputs has a bit for each of Wave.Inputs that a kernel is started with.
	Inputs       uint32
	DynamicStack bool

	callees      []dag.SymbolID
	callsUnknown bool
	// depth is the stack that it takes with its callees, once that is known.
	depth           int64
	entered, summed bool
}

// Has reports whether a kernel is started with an input.
func (s *Summary) Has(input int) bool { return s.Inputs>>input&1 != 0 }

func (s *Summary) calls() bool { return s.callsUnknown || len(s.callees) > 0 }

// local is a variable in local memory. One without a size starts after all others, and the launch decides where it ends.
type local struct {
	symbol             dag.SymbolID
	size, align, start int64
}

// NewModule takes the variables in local memory out of a module, as they have no place in the object file.
func NewModule(m *machine.Machine, module *dag.Module) *Module {
	s := &Module{m: m, module: module, Summaries: make([]Summary, len(module.Functions)),
		locals: map[dag.SymbolID]local{}, bySymbol: map[dag.SymbolID]*Summary{}}
	for i, f := range module.Functions {
		s.Summaries[i].Function, s.bySymbol[f.Symbol] = f, &s.Summaries[i]
	}
	isLocal := func(id dag.SymbolID) bool {
		return slices.Contains(m.Wave.SpaceFor(target.Local).Numbers, module.Symbols[id].Space)
	}
	sizes := map[dag.SymbolID]int64{}
	for _, v := range module.Variables {
		sizes[v.Symbol] = v.Size
		if slices.ContainsFunc(v.Data, func(d dag.Datum) bool { return isLocal(d.Symbol) || isLocal(d.Minus) }) {
			panic(&dag.Error{Message: fmt.Sprintf("the address of local memory in an initializer, as in %.200q, is not supported", module.Symbols[v.Symbol].Name)})
		}
	}
	if slices.ContainsFunc(module.Aliases, func(a dag.Alias) bool { return isLocal(a.Target) }) {
		panic(&dag.Error{Message: "an alias of local memory is not supported"})
	}
	module.Variables = slices.DeleteFunc(module.Variables, func(v dag.Variable) bool { return isLocal(v.Symbol) })
	var all []local
	for id := range dag.SymbolID(len(module.Symbols)) {
		if isLocal(id) {
			const widest = target.MaxWords * wordBytes
			v := local{symbol: id, size: sizes[id], align: int64(module.Symbols[id].Align)}
			if v.align == 0 {
				v.align = widest
			}
			all = append(all, v)
		}
	}
	for _, v := range layOut(all) {
		s.locals[v.symbol] = v
	}
	return s
}

func layOut(variables []local) []local {
	slices.SortFunc(variables, func(a, b local) int {
		return cmp.Or(cmp.Compare(min(b.size, 1), min(a.size, 1)), cmp.Compare(b.align, a.align), cmp.Compare(a.symbol, b.symbol))
	})
	var end int64
	for i := range variables {
		v := &variables[i]
		v.start = roundUp(end, v.align)
		end = min(v.start+v.size, 1<<40)
	}
	return variables
}

// vectorLimit returns how many vector registers a wave may use if all of a work-group's waves are to fit.
func vectorLimit(m *machine.Machine, groupSize int) int {
	const granule = 4
	perFile := m.Wave.Lanes * m.Wave.Kernels.RegisterFiles
	return len(m.Classes[m.Wave.Vectors[0]].Regs) / ((groupSize + perFile - 1) / perFile) / granule * granule
}

// Describe appends the descriptors and the list of the kernels.
func (s *Module) Describe(out []byte) []byte {
	k := &s.m.Wave.Kernels
	var list []byte
	for i := range s.Summaries {
		if kernel := &s.Summaries[i]; kernel.Function.Kernel != nil {
			s.addCallees(kernel)
			fields := s.fieldsOf(kernel)
			out, list = append(out, fill(k.Descriptor, fields)...), append(list, fill(k.Entry, fields)...)
		}
	}
	if list == nil {
		return out
	}
	return append(append(append(out, k.ListStart...), list...), k.ListEnd...)
}

// addCallees raises a kernel's needs to those of all that it may call. An unknown function may be any of the module's, or another.
func (s *Module) addCallees(kernel *Summary) {
	w, limit := &s.m.Wave, vectorLimit(s.m, kernel.Function.GroupSize)
	seen, work := map[*Summary]bool{}, []*Summary{kernel}
	reach := func(f *Summary) {
		if !seen[f] && f.Function.Kernel == nil {
			seen[f], work = true, append(work, f)
		}
	}
	for i, anyFunction := 0, false; i < len(work); i++ {
		f := work[i]
		kernel.Vectors, kernel.Scalars, kernel.LocalBytes = max(kernel.Vectors, f.Vectors), max(kernel.Scalars, f.Scalars), max(kernel.LocalBytes, f.LocalBytes)
		for _, callee := range f.callees {
			reach(s.bySymbol[callee])
		}
		if f.callsUnknown && !anyFunction {
			anyFunction = true
			kernel.Vectors, kernel.Scalars = max(kernel.Vectors, vectorLimit(s.m, w.Kernels.MaxGroupSize)), len(w.Numbered)
			for j := range s.Summaries {
				reach(&s.Summaries[j])
			}
		}
	}
	s.sumStack(kernel)
	kernel.PrivateBytes = kernel.depth
	check := func(what string, have, most int64) {
		if have > most {
			panic(&dag.Error{Pos: kernel.Function.Pos, Message: fmt.Sprintf("a kernel that needs %d %s, of %d, is not supported", have, what, most)})
		}
	}
	check("vector registers", int64(kernel.Vectors), int64(limit))
	check("bytes of local memory", kernel.LocalBytes, w.SpaceFor(target.Local).Bytes)
	check("bytes of private memory", kernel.PrivateBytes, w.SpaceFor(target.Private).Bytes)
}

func (s *Module) sumStack(f *Summary) {
	if f.entered {
		f.DynamicStack = f.DynamicStack || !f.summed
		return
	}
	f.entered, f.DynamicStack = true, f.callsUnknown
	var below int64
	for _, id := range f.callees {
		callee := s.bySymbol[id]
		s.sumStack(callee)
		below, f.DynamicStack = max(below, callee.depth), f.DynamicStack || callee.DynamicStack
	}
	f.depth, f.summed = f.PrivateBytes+below, true
}

// HiddenOffset returns where the loader's own arguments start.
func HiddenOffset(w *target.Wave, k *dag.Kernel) int64 {
	return roundUp(k.Bytes, int64(w.Kernels.HiddenAlign))
}

func (s *Module) fieldsOf(kernel *Summary) map[string]string {
	w, f := &s.m.Wave, kernel.Function
	k, symbol := &w.Kernels, emit.Name(s.m, s.module, f.Symbol)
	bit := func(b bool) string { return map[bool]string{false: "0", true: "1"}[b] }
	number := func(n int64) string { return strconv.FormatInt(n, 10) }

	var arguments strings.Builder
	for _, a := range f.Kernel.Arguments {
		text := k.ValueArgumentText
		if space := w.SpaceOf(a.Space); a.IsPointer && space != nil {
			text = space.ArgumentTexts[slices.Index(space.Numbers, a.Space)]
		}
		arguments.WriteString(fill(text, map[string]string{"offset": number(a.Offset), "bytes": number(a.Bytes), "align": strconv.Itoa(a.PointeeAlign)}))
	}
	bytes, align := roundUp(f.Kernel.Bytes, wordBytes), f.Kernel.Align
	if kernel.Has(w.InputFor(target.Hidden)) {
		start := HiddenOffset(w, f.Kernel)
		bytes, align = start+int64(k.HiddenBytes), max(align, k.HiddenAlign)
		for _, a := range slices.SortedFunc(slices.Values(k.Hidden), func(a, b target.HiddenArgument) int { return a.Offset - b.Offset }) {
			arguments.WriteString(fill(k.HiddenArgumentText, map[string]string{"offset": number(start + int64(a.Offset)), "bytes": strconv.Itoa(a.Bytes), "name": a.Name}))
		}
	}
	fields := map[string]string{"symbol": symbol, "name": escaped(symbol), "arguments": "",
		"argument_bytes": number(bytes), "argument_align": strconv.Itoa(align), "group_size": strconv.Itoa(f.GroupSize),
		"local_bytes": number(kernel.LocalBytes), "private_bytes": number(kernel.PrivateBytes),
		"vector_registers": strconv.Itoa(kernel.Vectors), "scalar_registers": strconv.Itoa(kernel.Scalars),
		"all_scalar_registers": strconv.Itoa(kernel.Scalars + k.ExtraScalars), "uses_scratch": bit(kernel.Has(w.InputFor(target.ScratchOffset))),
		"dynamic_stack": bit(kernel.DynamicStack), "is_stack_dynamic": strconv.FormatBool(kernel.DynamicStack), "last_lane_input": "0"}
	if arguments.Len() > 0 {
		fields["arguments"] = k.ArgumentsStart + arguments.String()
	}
	for i, in := range w.Inputs {
		if fields[in.Name] = bit(kernel.Has(i)); kernel.Has(i) && in.InKernels != 0 {
			fields["last_lane_input"] = strconv.Itoa(int(in.InKernels - s.m.Classes[w.Vectors[0]].Regs[0]))
		}
	}
	return fields
}

// escaped returns a symbol's spelling for use within double quotes. The assembler's own escapes are valid there.
func escaped(symbol string) string {
	if strings.HasPrefix(symbol, "\"") {
		return symbol[1 : len(symbol)-1]
	}
	return symbol
}

func fill(template string, fields map[string]string) string {
	return os.Expand(template, func(name string) string {
		text, ok := fields[name]
		if !ok {
			panic(&dag.Error{Message: fmt.Sprintf("a template of the description's Kernels names $%s, which is unknown", name)})
		}
		return text
	})
}
