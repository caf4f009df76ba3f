package jit

// The loader is a linker for one object. It lays the object out in one mapping:
//
//	| code and constants | stubs | table of addresses |   | variables |
//	  readable and executable, once all is filled in        readable and writable
//
// What lies outside the module may be at any distance. So the code takes its address from the table,
// and calls it through a stub.

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/round"
	"github.com/tdgen/tdgen/internal/support/suggest"
	"github.com/tdgen/tdgen/jit/internal/host"
)

// maxImage is far more than any address space that Linux gives out holds. It keeps sums from overflowing.
const maxImage = 1 << 56

type loader struct {
	*object.Object
	code *Code

	// These hold offsets in the image, or absent.
	sections []int64 // by index
	symbols  []link  // likewise

	size, align int64
	sealed      int64 // the size of the part that is never written again
	image       []byte
	base        int64
}

const absent = -1

// link is what the loader adds for a symbol.
type link struct {
	outside           symbol // what an undefined one stands for
	stub, entry, room int64
}

// load fills in a new Code, and returns it.
func load(c *Code, mod *module.Module, o *object.Object, from *resolver) (*Code, error) {
	l := &loader{Object: o, code: c, align: int64(host.PageBytes)}
	if err := l.resolve(from); err != nil {
		return nil, err
	}
	l.layOut()
	if l.size >= maxImage {
		return nil, fmt.Errorf("the module's variables do not fit in memory")
	}
	memory, err := host.Map(int(l.size + l.align - int64(host.PageBytes)))
	if err != nil {
		return nil, err
	}
	c.memory = memory
	start := int64(uintptr(unsafe.Pointer(&memory[0])))
	l.base = round.Align(start, l.align)
	l.image = memory[l.base-start:]

	err = l.fill()
	if err == nil {
		err = host.Seal(l.image[:l.sealed])
	}
	if err == nil {
		l.describe(mod)
		err = c.register()
	}
	if err != nil {
		_ = host.Unmap(memory) // the first error says more
		return nil, err
	}
	return c, nil
}

// resolve finds each undefined symbol that is used, or names all that are missing.
func (l *loader) resolve(from *resolver) error {
	l.symbols = slices.Repeat([]link{{stub: absent, entry: absent, room: absent}}, len(l.Symbols))
	var missing []string
	var hint string
	seen := make([]bool, len(l.Symbols))
	for _, s := range l.Sections {
		if !isLoaded(s) {
			continue
		}
		for _, r := range s.Relocations {
			if r.Symbol == nil || r.Symbol.Home != object.Undefined || seen[r.Symbol.Index] {
				continue
			}
			seen[r.Symbol.Index] = true
			outside, found, err := from.find(r.Symbol.Name)
			if !found {
				outside, found, err = findInLibrary(r.Symbol.Name)
			}
			if err != nil {
				return err
			}
			if !found && r.Symbol.Binding != elf.STB_WEAK {
				missing = append(missing, strconv.Quote(r.Symbol.Name))
				hint = cmp.Or(hint, suggest.Hint(r.Symbol.Name, maps.Keys(from.given)))
			}
			// A weak function that is missing gets a stub that goes to null.
			outside.isFunction = outside.isFunction || !found
			l.symbols[r.Symbol.Index].outside = outside
			l.code.used = append(l.code.used, outside)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("neither the module nor the options define %s%s", strings.Join(missing, ", "), hint)
	}
	return nil
}

// isLoaded leaves out what only debuggers and unwinders read.
func isLoaded(s *object.Section) bool { return s.Flags&elf.SHF_ALLOC != 0 && s.Name != ".eh_frame" }

// isSealed reports whether nothing writes to a section once it is loaded.
func isSealed(s *object.Section) bool {
	return s.Flags&elf.SHF_WRITE == 0 || s.Flags&elf.SHF_EXECINSTR != 0 || strings.HasPrefix(s.Name, stream.Relocated.Name)
}

func (l *loader) allot(bytes, align int64) int64 {
	l.align = max(l.align, align)
	start := round.Align(l.size, max(align, 1))
	l.size = min(start+bytes, maxImage)
	return start
}

func (l *loader) layOut() {
	l.sections = slices.Repeat([]int64{absent}, len(l.Sections))
	allotSections := func(sealed bool) {
		for _, s := range l.Sections {
			if isLoaded(s) && isSealed(s) == sealed {
				l.sections[s.Index] = l.allot(s.Size, s.Align)
			}
		}
	}
	allotSections(true)
	for i := range l.symbols {
		if s := &l.symbols[i]; s.outside.isFunction {
			s.stub = l.allot(host.StubBytes, host.StubBytes)
		}
	}
	for _, s := range l.Sections {
		for _, r := range s.Relocations {
			if operand, ok := l.OperandOf(&r); ok && operand.ThroughTable && r.Symbol != nil && l.symbols[r.Symbol.Index].entry == absent {
				l.symbols[r.Symbol.Index].entry = l.allot(wordBytes, wordBytes)
			}
		}
	}
	l.allot(1, 1) // no mapping is empty
	l.sealed = l.allot(0, int64(host.PageBytes))
	allotSections(false)
	for _, s := range l.Symbols {
		if s.Home == object.Common {
			l.symbols[s.Index].room = l.allot(s.Size, s.Value)
		}
	}
}

func (l *loader) addressOf(s *object.Symbol) int64 {
	if s == nil {
		return 0
	}
	switch link := &l.symbols[s.Index]; {
	case s.Home == object.InSection:
		return l.base + l.sections[s.Section.Index] + s.Value
	case s.Home == object.Absolute:
		return s.Value
	case s.Home == object.Common:
		return l.base + link.room
	case link.outside.callback != nil:
		return l.base + link.stub
	default:
		return int64(link.outside.address)
	}
}

func (l *loader) fill() error {
	for i, s := range l.symbols {
		switch {
		case s.outside.callback != nil:
			host.CallbackStub(l.image[s.stub:], uintptr(unsafe.Pointer(s.outside.callback)))
		case s.stub != absent:
			host.JumpStub(l.image[s.stub:], s.outside.address)
		}
		if s.entry != absent {
			binary.NativeEndian.PutUint64(l.image[s.entry:], uint64(l.addressOf(l.Symbols[i])))
		}
	}
	for _, s := range l.Sections {
		start := l.sections[s.Index]
		if start == absent {
			continue
		}
		copy(l.image[start:], s.Bytes)
		for _, r := range s.Relocations {
			if err := l.relocate(start+int64(r.Offset), r); err != nil {
				return err
			}
		}
	}
	return nil
}
