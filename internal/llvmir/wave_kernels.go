package llvmir

// On a machine with waves: what attributes and metadata say of a function, and the layout of a kernel's arguments.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/target"
)

func (m *moduleParser) finishWaveFunction(d *module.Function, f *function) {
	w := m.unit.options.Wave
	if w == nil {
		return
	}
	if first := m.module.Functions[0]; d == first {
		d.Shared = &module.WaveModule{LocalSizes: m.localSizes(), Formats: m.formats()}
	} else {
		d.Shared = first.Shared
	}
	if len(d.Shared.LocalSizes) > 0 {
		d.Mentions = m.unit.mentions(f)
	}
	d.GroupSize = m.groupSize(f)
	settings := m.settings(d, f)
	if !slices.Contains(w.Kernels.Conventions, f.convention) {
		return
	}
	k := &module.Kernel{Settings: settings}
	for _, a := range f.attributes.quoted {
		k.Attributes = append(k.Attributes, a.key)
	}
	for _, e := range w.Kernels.Extents {
		k.Extents = append(k.Extents, m.extent(f, e.Name))
	}
	m.layOutArguments(k, f)
	m.findOpaqueArguments(k, f)
	d.Kernel = k
}

func (m *moduleParser) localSizes() map[module.SymbolID]int64 {
	local := m.unit.options.Wave.SpaceFor(target.Local)
	sizes := map[module.SymbolID]int64{}
	for id, s := range m.module.Symbols {
		g := m.unit.globals[id]
		if slices.Contains(local.Numbers, s.Space) {
			sizes[module.SymbolID(id)], _ = m.sizeOf(g.content, g.at)
		}
	}
	return sizes
}

func (m *moduleParser) formats() (formats []string) {
	u := m.unit
	for _, list := range m.namedLists {
		if list.name == u.options.Wave.Kernels.FormatsMetadata {
			u.elements(tuple(list.node), func(e element) { formats = append(formats, u.textsIn(u.tupleAt(e.at))...) })
		}
	}
	return formats
}

func (u *Unit) textsIn(t tuple) (texts []string) {
	u.elements(t, func(e element) { texts = append(texts, e.text) })
	return texts
}

// mentions goes through the tokens of a body, since local memory is laid out before any body is read.
// A callee is what comes before a parenthesis and is no keyword.
func (u *Unit) mentions(f *function) (found module.Mentions) {
	var ignored error // reading the body reports it
	defer catch(&ignored)
	l := lexerAt(u.src[:f.bodyEnd], f.bodyStart)
	for l.peek() != tEOF {
		var id module.SymbolID
		if l.peek() == tGlobal {
			id = module.SymbolID(u.symbols.get(l.name()))
		}
		isComputed := l.peek() == tLocal || l.peek() == tCloseParen
		l.next()
		isCalled := l.peek() == tOpenParen
		switch {
		case id != 0 && isCalled:
			found.Called = append(found.Called, id)
		case id != 0:
			found.Others = append(found.Others, id)
		case isComputed && isCalled:
			found.CallsPointer = true
		}
	}
	return found
}

// attribute returns the attribute in quotes that has a key, or nil.
func (f *function) attribute(key string) *quotedAttribute {
	for i, a := range slices.Backward(f.attributes.quoted) {
		if a.key == key {
			return &f.attributes.quoted[i]
		}
	}
	return nil
}

// attachment returns the metadata that has a name, or nil.
func (f *function) attachment(name string) *attachment {
	for i, a := range f.attachments {
		if a.name == name {
			return &f.attachments[i]
		}
	}
	return nil
}

// numbersIn returns nil unless the text is a list of numbers with commas between them.
func numbersIn(text string) (numbers []uint32) {
	for part := range strings.SplitSeq(text, ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(part), 0, 32)
		if err != nil {
			return nil
		}
		numbers = append(numbers, uint32(n))
	}
	return numbers
}

func (m *moduleParser) groupSize(f *function) int {
	k := &m.unit.options.Wave.Kernels
	a := f.attribute(k.GroupSizeAttribute)
	if a == nil {
		return k.MaxGroupSize
	}
	size := 0
	if numbers := numbersIn(a.value); numbers != nil {
		size = int(numbers[len(numbers)-1])
	}
	if size < 1 || size > k.MaxGroupSize {
		m.fail(a.at, "%s must end in a number between 1 and %d", a.key, k.MaxGroupSize)
	}
	return size
}

// settings returns the text of each of the description's settings, and gives the function the features that go with them.
func (m *moduleParser) settings(d *module.Function, f *function) []string {
	settings := m.unit.options.Wave.Settings
	texts := make([]string, len(settings))
	for i := range settings {
		choice := m.choice(&settings[i], f)
		texts[i] = choice.Text
		d.Modes |= choice.Features
		d.MayFlush = d.MayFlush || choice.MayFlush
	}
	return texts
}

func (m *moduleParser) choice(s *target.Setting, f *function) target.Choice {
	for _, key := range s.Attributes {
		a := f.attribute(key)
		if a == nil {
			continue
		}
		for _, c := range s.Choices {
			if slices.Contains(c.Values, a.value) {
				return c
			}
		}
		m.unsupported(a.at, "the value '"+a.value+"' of the attribute '"+key+"'")
	}
	return target.Choice{Text: s.Otherwise}
}

func (m *moduleParser) extent(f *function, name string) (numbers []uint32) {
	var at int
	if a := f.attachment(name); a != nil {
		at = a.at
		numbers = m.unit.integersIn(m.unit.tupleAt(a.node))
	} else if a := f.attribute(name); a != nil {
		at = a.at
		numbers = numbersIn(a.value)
	} else {
		return nil
	}
	if len(numbers) != 3 {
		m.fail(at, "%s must be three numbers", name)
	}
	return numbers
}

func (m *moduleParser) findOpaqueArguments(k *module.Kernel, f *function) {
	kinds := m.unit.options.Wave.Kernels.Opaque
	for i := range kinds {
		a := f.attachment(kinds[i].Metadata)
		if a == nil {
			continue
		}
		for n, text := range m.unit.textsIn(m.unit.tupleAt(a.node)) {
			if n < len(k.Arguments) && slices.Contains(kinds[i].Values, text) {
				k.Arguments[n].Opaque = &kinds[i]
			}
		}
	}
}

func (m *moduleParser) layOutArguments(k *module.Kernel, f *function) {
	k.Align = m.unit.options.Wave.Kernels.ArgumentAlign
	for i := range f.params {
		param := &f.params[i]
		param.flags &^= inRegister
		if param.flags&byValue != 0 {
			m.unsupported(int(param.at), "passing an argument to a kernel byval")
		}
		t := param.typ
		byReference := param.flags&byReference != 0
		if byReference {
			t = param.pointee
		}
		size, align := m.sizeOf(t, int(param.at))
		if byReference && param.align != 0 {
			align = int64(param.align)
		}
		offset := (k.Bytes + align - 1) / align * align
		k.Bytes = offset + size
		k.Align = max(k.Align, int(align))
		if k.Bytes > 1<<20 {
			m.unsupported(int(param.at), "passing more than a megabyte to a kernel")
		}
		k.Arguments = append(k.Arguments, module.KernelArgument{Offset: offset, Bytes: size, IsPointer: t.isScalarPointer() && !byReference,
			Space: t.space(), PointeeAlign: max(param.align, 1)})
		if byReference || t.isSimple() {
			k.Params = append(k.Params, module.KernelParam{Offset: offset, ByReference: byReference})
			continue
		}
		m.checkAggregate(t, int(param.at))
		for _, l := range m.leaves(t) {
			k.Params = append(k.Params, module.KernelParam{Offset: offset + l.offset})
		}
	}
}
