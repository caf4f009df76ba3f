package emit

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/printer"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/test/mirtest"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/target"
)

func TestFunction(t *testing.T) {
	m := mirtest.New(mirtest.Style{})
	m.Insts[mirtest.Print].Asm = ".Lspin$u:\n  wait   $0, .Lspin$u\nfence"
	b := mirtest.NewBuilder(m, [][]mir.BlockID{{2, 1}, {2, 0}, {}})
	mod, fn := b.Scope.Module, b.Scope.Function
	mod.Symbols = append(mod.Symbols, module.Symbol{Name: "gone", Linkage: module.Private})
	mod.Functions = append(mod.Functions, fn, fn)
	mod.Symbols[1].Linkage, mod.Symbols[1].Visibility = module.Weak, module.Hidden
	fn.Index, fn.Comdat, fn.Labels = 2, "f", []module.SymbolID{2}
	load := func(parts ...mir.Operand) {
		inst := b.NewInst(mirtest.Load, append([]mir.Operand{mir.RegOperand(mir.Def, mirtest.A, mirtest.Word)}, parts...)...)
		b.Blocks[0].Insts = append(b.Blocks[0].Insts, inst)
	}
	base, index := mir.RegOperand(mir.Use, mirtest.B, mirtest.Word), mir.Operand{Kind: mir.Use, Class: mirtest.Word, ID: int32(mirtest.C), Imm: 8}
	b.Scope.PoolSymbol([]byte("never read"))
	pooled := b.Scope.PoolSymbol([]byte{1, 2, 3, 4, 5, 0, 0, 0})
	load(base, mir.Operand{}, mir.Operand{Kind: mir.Imm})
	load(base, index, mir.Operand{Kind: mir.Imm, Imm: -24})
	load(mir.Operand{}, mir.Operand{}, mir.Operand{Kind: mir.Symbol, ID: int32(pooled), Imm: 4})
	b.Table(1, mirtest.A)
	load(mir.Operand{}, mir.Operand{}, mir.Operand{Kind: mir.Symbol, ID: int32(b.JumpTables[0].Symbol)})
	b.Add(0, mirtest.BranchIf, mirtest.NotLess)
	b.Add(0, mirtest.Jump)
	b.Add(2, mirtest.Print, mirtest.A)
	b.Add(2, mirtest.Print, mirtest.B)
	b.Add(2, mirtest.Const, mirtest.A, -5)
	b.Blocks[2].Align = 32
	const want = `	.section	.text,"axG",%progbits,"f",comdat
	.weak	f
	.hidden	f
	.p2align	5
	.type	f,%function
f:
.Lgone:
.LBB2_0:
	load	a, [b]
	load	a, -24[b+c*8]
	load	a, [.Lconst$2_1+4]
	load	a, [.Ltable$2_2]
	if	notless, .LBB2_2
	jump	.LBB2_1
.LBB2_1:
	dispatch	a
	.p2align	5
.LBB2_2:
.Lspin$2:
	wait	a, .Lspin$2
	fence
.Lspin$5:
	wait	b, .Lspin$5
	fence
	const	a, $-5
	.size	f, .-f
	.section	.rodata,"aG",%progbits,"f",comdat
	.p2align	2
.Ltable$2_2:
	.long	.LBB2_2-.Ltable$2_2
	.long	.LBB2_0-.Ltable$2_2
	.long	.LBB2_2-.Ltable$2_2
	.section	.rodata.cst8,"aM",%progbits,8
	.p2align	3
.Lconst$2_1:
	.long	0x4030201, 0x5

`
	p := printer.New(m.Description, mod)
	new(Emitter).Function(p, b.Function)
	if diff := cmp.Diff(want, string(p.Text)); diff != "" {
		t.Error(diff)
	}
}

// file is a module with one function, which does nothing until it is given operands.
type file struct {
	mirtest.Builder
	*module.Module
}

func newFile() file {
	m := mirtest.New(mirtest.Style{})
	m.Insts[mirtest.Print] = target.Inst{Asm: "callq $0@PLT\nleaq $0(%rip), %rax", Operands: []target.Operand{{Kind: target.Symbol}}}
	b := mirtest.NewBuilder(m, [][]mir.BlockID{{}})
	return file{b, b.Scope.Module}
}

func (f file) declare(s module.Symbol) module.SymbolID {
	f.Symbols = append(f.Symbols, s)
	return module.SymbolID(len(f.Symbols) - 1)
}

func (f file) define(s module.Symbol, v module.Variable) module.SymbolID {
	s.Defined = true
	v.Symbol = f.declare(s)
	for _, d := range v.Data {
		v.Size += d.Size + int64(len(d.Bytes))
	}
	f.Variables = append(f.Variables, v)
	return v.Symbol
}

func (f file) text() []byte {
	p := printer.New(f.Machine.Description, f.Module)
	Header(p, f.Module)
	new(Emitter).Function(p, f.Function)
	Data(p, f.Module, 1)
	return p.Text
}

// assemble gives check the object file that each assembler makes.
func (f file) assemble(t *testing.T, check func(*testing.T, *elf.File)) {
	for name, flags := range map[string][]string{
		"x86_64-linux-gnu-as": {"--fatal-warnings"},
		"llvm-mc":             {"--fatal-warnings", "-filetype=obj", "-triple=x86_64-linux-gnu"},
	} {
		t.Run(name, func(t *testing.T) {
			source, object := filepath.Join(t.TempDir(), "a.s"), filepath.Join(t.TempDir(), "a.o")
			if err := os.WriteFile(source, f.text(), 0o666); err != nil {
				t.Fatal(err)
			}
			testtool.Run(t, testtool.Need(t, name), append(flags, source, "-o", object)...)
			result, err := elf.Open(object)
			if err != nil {
				t.Fatal(err)
			}
			defer result.Close()
			check(t, result)
		})
	}
}

func symbolsOf(t *testing.T, object *elf.File) map[string]elf.Symbol {
	list, err := object.Symbols()
	if err != nil {
		t.Fatal(err)
	}
	symbols := map[string]elf.Symbol{}
	for _, s := range list {
		symbols[s.Name] = s
	}
	return symbols
}

func contents(text string) []module.Datum { return []module.Datum{{Bytes: []byte(text)}} }

func TestVariables(t *testing.T) {
	f, want := newFile(), map[string]string{}
	add := func(expected string, s module.Symbol, v module.Variable) module.SymbolID {
		s.Name = fmt.Sprint("v", len(want))
		want[s.Name] = expected
		return f.define(s, v)
	}
	in := func(section string) module.Placement { return module.Placement{Section: section} }
	constant, local := module.Symbol{Constant: true}, module.Symbol{Constant: true, Linkage: module.Internal}
	first := add(".data WA GLOBAL OBJECT 3", module.Symbol{}, module.Variable{Data: contents("abc")})
	add(".bss WA GLOBAL OBJECT 9", module.Symbol{}, module.Variable{Size: 9})
	add(".bss WA LOCAL OBJECT 2", module.Symbol{Linkage: module.Internal}, module.Variable{Data: contents("\x00\x00")})
	add(".rodata A GLOBAL OBJECT 4", constant, module.Variable{Size: 4})
	add(".data.rel.ro WA GLOBAL OBJECT 8", constant, module.Variable{Data: []module.Datum{{Size: 8, Symbol: first, Addend: -1}}})
	add(".rodata A LOCAL OBJECT 4", local, module.Variable{Mergeable: true, Data: []module.Datum{{Size: 4, Symbol: first, Minus: first + 5}}})
	add(".rodata.str1.1 AMS LOCAL OBJECT 3", local, module.Variable{Mergeable: true, Data: contents("ab\x00")})
	add(".rodata.cst4 AM LOCAL OBJECT 4", local, module.Variable{Mergeable: true, Data: contents("a\x00b\x00")})
	add(".tdata WAT GLOBAL TLS 1", module.Symbol{Thread: module.LocalExec}, module.Variable{Data: contents("a")})
	add(".tbss WAT WEAK TLS 1", module.Symbol{Thread: module.LocalExec, Linkage: module.Weak}, module.Variable{Size: 1})
	add("common GLOBAL OBJECT 5", module.Symbol{Linkage: module.Common}, module.Variable{Size: 5})
	add("mixed WA GLOBAL OBJECT 1", constant, module.Variable{Placement: in("mixed"), Size: 1})
	add("mixed WA GLOBAL OBJECT 1", module.Symbol{}, module.Variable{Placement: in("mixed"), Size: 1})
	add("1 a,b;#é A GLOBAL OBJECT 1", constant, module.Variable{Placement: in("1 a,b;#é"), Size: 1})
	add(".bss.mine WA GLOBAL OBJECT 1", constant, module.Variable{Placement: in(".bss.mine"), Size: 1})
	add(".data WAG WEAK OBJECT 1", module.Symbol{Linkage: module.Weak}, module.Variable{Placement: module.Placement{Comdat: "a b"}, Data: contents("a")})
	add(".data WAR GLOBAL OBJECT 1", module.Symbol{}, module.Variable{Placement: module.Placement{Retain: true}, Data: contents("a")})
	add("mixed WAR GLOBAL OBJECT 1", module.Symbol{}, module.Variable{Placement: module.Placement{Section: "mixed", Retain: true}, Size: 1})
	add("mixed WA GLOBAL OBJECT 1", module.Symbol{}, module.Variable{Placement: in("mixed"), Size: 1})
	add(".data WA GLOBAL OBJECT 1", module.Symbol{}, module.Variable{Data: contents("a")})
	f.Aliases = []module.Alias{
		{Symbol: f.declare(module.Symbol{Name: "alias", Defined: true}), Target: first, Offset: 1, Size: 2},
		{Symbol: f.declare(module.Symbol{Name: "chosen", Defined: true, IsFunction: true}), Target: 1, Indirect: true},
	}
	want["alias"], want["chosen"] = ".data WA GLOBAL OBJECT 2", ".text AX GLOBAL LOOS 0"
	optional := f.declare(module.Symbol{Name: "optional", Linkage: module.Weak})
	f.Constructors = []module.Initializer{{Function: 1, Priority: defaultPriority}, {Function: optional, Priority: 101}}
	f.Destructors = []module.Initializer{{Function: 1, Priority: defaultPriority, Comdat: "a b"}}
	want["optional"] = "  WEAK NOTYPE 0"

	f.assemble(t, func(t *testing.T, object *elf.File) {
		got, symbols := map[string]string{}, symbolsOf(t, object)
		for name := range want {
			s, place := symbols[name], "common"
			if s.Section != elf.SHN_COMMON {
				place = object.Sections[s.Section].Name + " " + flagsOf(object.Sections[s.Section])
			}
			got[name] = fmt.Sprint(place, " ", elf.ST_BIND(s.Info).String()[4:], " ", elf.ST_TYPE(s.Info).String()[4:], " ", s.Size)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		for name, kind := range map[string]elf.SectionType{".init_array": elf.SHT_INIT_ARRAY, ".init_array.00101": elf.SHT_INIT_ARRAY,
			".fini_array": elf.SHT_FINI_ARRAY, ".bss.mine": elf.SHT_NOBITS, "mixed": elf.SHT_PROGBITS, ".note.GNU-stack": elf.SHT_PROGBITS} {
			if s := object.Section(name); s == nil || s.Type != kind {
				t.Errorf("%s is missing or is no %v", name, kind)
			}
		}
	})
}

func flagsOf(s *elf.Section) (letters string) {
	for bit, letter := range "WAX MS   GT          R" {
		if s.Flags>>bit&1 != 0 {
			letters += string(letter)
		}
	}
	return letters
}

func TestBytes(t *testing.T) {
	data := make([]byte, 1000)
	for i := range 256 {
		data[2*i+40], data[2*i+41] = byte(i), '1'
	}
	f := newFile()
	f.define(module.Symbol{Name: "v"}, module.Variable{Data: []module.Datum{{Bytes: data[:900]}, {Size: 100}}})
	f.assemble(t, func(t *testing.T, object *elf.File) {
		got, err := object.Section(".data").Data()
		if diff := cmp.Diff(data, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	})
}

var (
	oddNames         = []string{"a b", `a"b`, `a\b`, "été", "1a", "1", "$a", "a$b", "a@b", "a,b;#(c", "%rax", "*a", "a\tb", ".a", "stack", "BB0_0", "name2", "\x01marked"}
	unspellableNames = []string{"a\nb", "a\x00", ".", ".text", ".Lx", ""}
)

func TestNames(t *testing.T) {
	for _, kind := range []module.Symbol{{}, {Defined: true}, {Linkage: module.Weak}, {Defined: true, Linkage: module.Internal}, {Defined: true, Linkage: module.Private}} {
		f, names := newFile(), oddNames
		f.SourceName = "a \"b\"\n.c"
		if stream.IsLocal(&kind) {
			names = append(append(names[:len(names):len(names)], unspellableNames...), "marked")
		}
		for _, kind.Name = range names {
			var id module.SymbolID
			if kind.Defined {
				id = f.define(kind, module.Variable{Size: 1})
			} else {
				id = f.declare(kind)
			}
			f.Blocks[0].Insts = append(f.Blocks[0].Insts, f.NewInst(mirtest.Print, mir.Operand{Kind: mir.Symbol, ID: int32(id)}))
			f.define(module.Symbol{Name: fmt.Sprint("pointer", id)}, module.Variable{Data: []module.Datum{{Size: 8, Symbol: id, Addend: 1}}})
		}
		f.assemble(t, func(t *testing.T, object *elf.File) {
			symbols := symbolsOf(t, object)
			for _, name := range names {
				name = strings.TrimPrefix(name, "\x01")
				s, found := symbols[name]
				if !stream.IsLocal(&kind) && (!found || (elf.ST_BIND(s.Info) == elf.STB_WEAK) != (kind.Linkage == module.Weak)) {
					t.Errorf("%+v: %q is missing or has the wrong binding", kind, name)
				}
			}
			for name, s := range symbols {
				if kind.Defined && s.Section == elf.SHN_UNDEF && name != "_GLOBAL_OFFSET_TABLE_" {
					t.Errorf("%+v: %q is not defined", kind, name)
				}
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	spoilers := []func(file){
		func(f file) { f.Functions[0].Section = "a\x00" },
		func(f file) {
			f.Functions[0].Section = "mixed"
			f.define(module.Symbol{Name: "v"}, module.Variable{Placement: f.Functions[0].Placement, Size: 1})
		},
		func(f file) { f.Functions[0].Comdat = "a\n" },
		func(f file) {
			f.define(module.Symbol{Name: "v"}, module.Variable{Data: []module.Datum{{Size: 3, Symbol: 1}}})
		},
		func(f file) {
			f.define(module.Symbol{Name: "v"}, module.Variable{Placement: module.Placement{Section: ".bss"}, Data: contents("a")})
		},
	}
	for _, name := range unspellableNames {
		spoilers = append(spoilers, func(f file) { f.declare(module.Symbol{Name: name}) })
	}
	for i, spoil := range spoilers {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			defer func() {
				if err, _ := recover().(*module.Error); err == nil || !strings.Contains(err.Message, "is not supported") {
					t.Errorf("got %v", err)
				}
			}()
			f := newFile()
			spoil(f)
			f.text()
		})
	}
}
