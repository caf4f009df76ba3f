package llvmir

// The reader keeps only what changes the code. What else an optimizer has to know is read again from the source.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/round"
)

// demands are the attributes that ask something of a compiler, as do all in quotes.
// The others are hints, or promises about the function, and can go.
var demands = []string{
	"alwaysinline", "convergent", "disable_sanitizer_instrumentation", "fn_ret_thunk_extern", "minsize", "naked",
	"nobuiltin", "nocf_check", "noduplicate", "noimplicitfloat", "noinline", "nomerge", "nonlazybind", "noprofile",
	"noredzone", "nosanitize_bounds", "nosanitize_coverage", "nounwind", "null_pointer_is_valid", "optnone", "optsize",
	"returns_twice", "safestack", "sanitize_address", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
	"sanitize_thread", "shadowcallstack", "speculative_load_hardening", "ssp", "sspreq", "sspstrong", "strictfp", "uwtable",
}

func (u *Unit) lexerAt(at int) *lexer { return lexerAt(u.src, at) }

// keepAttribute moves past a token, or an attribute in quotes, and adds it to a list if it is a demand.
func (l *lexer) keepAttribute(kept []string) []string {
	text := l.spelling()
	quoted := l.peek() == tString
	l.next()
	if quoted && l.take('=') {
		text += "=" + l.spelling()
		l.next()
	} else if l.peek() == tOpenParen {
		l.skipBrackets()
	}
	// The section is printed as a clause.
	if quoted && !strings.HasPrefix(text, `"implicit-section-name"`) || slices.Contains(demands, text) {
		return append(kept, text)
	}
	return kept
}

func keptGroups(u *Unit) map[string][]string {
	groups := map[string][]string{}
	l := lexerOf(u.src)
	for l.peek() != tEOF {
		switch {
		case l.peek() == tOpenBrace || l.peek() == tOpenParen || l.peek() == tOpenBracket:
			l.skipBrackets()
		case l.accept(tAttributes):
			name := l.spelling()
			for l.peek() != tCloseBrace && l.peek() != tEOF {
				groups[name] = l.keepAttribute(groups[name])
			}
		default:
			l.next()
		}
	}
	return groups
}

// attributes spells those of a function that are demands, each with a space before it.
func (w *modulePrinter) attributes(id module.SymbolID) string {
	l := w.unit.lexerAt(w.unit.globals[id].at)
	kept := []string{""}
	l.next()
	l.skipBrackets()
	for {
		switch l.peek() {
		case tGroup:
			kept = append(kept, w.groups[l.spelling()]...)
			l.next()
		case tFunctionAttribute, tString, tUnnamedAddr, tAddrspace:
			kept = l.keepAttribute(kept)
		default:
			return strings.Join(kept, " ")
		}
	}
}

func (w *modulePrinter) isExternallyInitialized(id module.SymbolID) bool {
	for l := w.unit.lexerAt(w.unit.globals[id].at); l.peek() != tEOF; l.next() {
		if word := l.spelling(); word == "global" || word == "constant" || word == "externally_initialized" {
			return word == "externally_initialized"
		}
	}
	return false
}

// keptByCompiler lists again what no optimizer may drop.
func (w *modulePrinter) keptByCompiler() {
	const list = "llvm.compiler.used"
	u := w.unit
	id := u.symbols.get(newName(list, false))
	if id == 0 {
		return
	}
	var ids []module.SymbolID
	l := u.lexerAt(u.globals[id].at)
	for l.next(); l.offset() < u.globals[id].end; l.next() {
		if l.peek() == tGlobal {
			ids = append(ids, module.SymbolID(u.symbols.get(l.name())))
		}
	}
	w.usedList(list, ids)
}

// flags prints the module flags that are numbers or strings. An option may have settled how the code is linked.
func (w *modulePrinter) flags() {
	var nodes, names []string
	if w.module.Executable {
		nodes = append(nodes, `i32 7, !"PIE Level", i32 2`)
	} else if w.unit.shared {
		nodes = append(nodes, `i32 7, !"PIC Level", i32 2`)
	}
	for _, flag := range w.unit.flags {
		value := "!" + quote(flag.value)
		if _, err := strconv.ParseInt(flag.value, 10, 32); err == nil {
			value = "i32 " + flag.value
		} else if !flag.isText && (flag.value == "true" || flag.value == "false") {
			value = "i1 " + flag.value
		}
		if flag.value != "" && flag.name != "PIE Level" && flag.name != "PIC Level" {
			// How flags merge is the number before the name.
			before := strings.TrimRight(w.unit.src[:flag.at], "!, \t\r\n")
			nodes = append(nodes, fmt.Sprintf("i32 %s, !%s, %s", before[len(before)-1:], quote(flag.name), value))
		}
	}
	if len(nodes) == 0 {
		return
	}
	for i := range nodes {
		names = append(names, "!"+strconv.Itoa(i))
	}
	w.printf("\n!llvm.module.flags = !{%s}\n", strings.Join(names, ", "))
	for i, node := range nodes {
		w.printf("%s = !{%s}\n", names[i], node)
	}
}

// checkResult refuses a function that other modules know, if its result may lie in memory and would move there when flattened.
func (w *modulePrinter) checkResult(id module.SymbolID) {
	const inRegisters = 2 // fields, on any processor
	u := w.unit
	g := w.unit.globals[id]
	if g.function == nil || g.linkage == internal || g.linkage == private {
		return
	}
	t := g.function.result.typ
	if !u.types.is(t, structForm) && !u.types.is(t, arrayForm) {
		return
	}
	p := &parser{lexer: lexer{src: u.src}, unit: u, layout: &u.layout, types: u.types.clone()}
	if c := p.laidOut(t, g.at); c.foreign != voidType || c.leaves <= inRegisters || c.leaves > maxLeaves {
		return
	}
	var end int64
	for _, l := range p.leaves(t) {
		size, align := p.sizeOf(l.typ, g.at)
		if l.offset != round.Up(end, align) {
			p.unsupported(g.at, "printing a result that is packed, or has padding in a nested struct, as IR")
		}
		end = l.offset + size
	}
}
