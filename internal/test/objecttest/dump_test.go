package objecttest

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// machine is a back end of ours, and how to ask llvm-mc for the same.
type machine struct {
	backend          *match.Backend
	triple, features string
}

var (
	x86Machine   = machine{x86.Backend, "x86_64-linux-gnu", ""}
	riscvMachine = machine{riscv.Backend, "riscv64-linux-gnu", "+m,+a,+f,+d,+c"}
	armMachine   = machine{aarch64.Backend, "aarch64-linux-gnu", "+lse"}
	relaxing     = machine{riscv.Backend, "riscv64-linux-gnu", "+m,+a,+f,+d,+c,+relax"}
)

// dataOnly returns a machine with another kind of object, whose data has relocations for addresses and for distances.
func dataOnly(triple string, pointer prim.Type, bigEndian bool, format target.Objects, absolute, relative uint32) machine {
	d := *x86.Backend.Description
	d.Pointer = pointer
	d.BigEndian = bigEndian
	d.Objects = format
	d.Objects.Dialect.Separator = ";"
	d.Objects.Data = []target.DataRelocation{{Bytes: 4, Relocation: absolute}, {Bytes: 4, Relocation: relative, PCRelative: true}}
	return machine{backend: &match.Backend{Description: &d}, triple: triple}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func write(t testing.TB, name string, contents []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, contents, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func (m machine) assemble(source []byte) ([]byte, error) {
	return driver.Assemble("a.s", source, driver.Options{Features: m.features}, m.backend)
}

func (m machine) llvmMC(t *testing.T, source []byte) []byte {
	path := write(t, "a.s", source)
	testtool.Run(t, testtool.Need(t, "llvm-mc"), "-filetype=obj", "-triple="+m.triple, "-mattr="+m.features, path, "-o", path+".o")
	return must(os.ReadFile(path + ".o"))(t)
}

// agree checks that we assemble a source as llvm-mc does.
func (m machine) agree(t *testing.T, source []byte) {
	t.Helper()
	sameObjects(t, m.llvmMC(t, source), must(m.assemble(source))(t))
}

func sameObjects(t *testing.T, want, got []byte) {
	t.Helper()
	if diff := cmp.Diff(dump(t, want), dump(t, got)); diff != "" {
		t.Errorf("(-want +got):\n%.6000s", diff)
	}
}

// dump lists what matters to a linker, so that it does not depend on an assembler's own choices.
func dump(t *testing.T, contents []byte) []string {
	f := must(elf.NewFile(bytes.NewReader(contents)))(t)
	symbols, _ := f.Symbols() // an object may have none
	lines := []string{fmt.Sprint(f.Class, f.Data, f.Machine)}
	names := sectionNames(t, f, symbols)
	for i, s := range f.Sections {
		switch {
		case s.Type == elf.SHT_REL || s.Type == elf.SHT_RELA:
			if f.Sections[s.Info].Name != ".eh_frame" {
				lines = append(lines, relocations(t, f, s, symbols, names)...)
			}
		case s.Type == elf.SHT_SYMTAB || s.Type == elf.SHT_STRTAB || s.Type == elf.SHT_GROUP:
		case s.Size == 0 || strings.HasSuffix(s.Name, ".attributes"):
		case s.Name == ".eh_frame":
			lines = append(lines, unwindRows(t, contents)...)
		default:
			lines = append(lines, fmt.Sprintf("%s: %v %v align %d entry %d size %d link %s", names[i], s.Type, s.Flags, s.Addralign, s.Entsize, s.Size, names[s.Link]))
			data, _ := s.Data() // there is none for zeros
			for at := 0; at < len(data); at += 16 {
				lines = append(lines, fmt.Sprintf("%s@%06x: % x", names[i], at, data[at:min(at+16, len(data))]))
			}
		}
	}
	for _, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_SECTION || strings.HasPrefix(s.Name, ".L") || strings.HasPrefix(s.Name, "$") || s.Name == "_GLOBAL_OFFSET_TABLE_" {
			continue
		}
		home := s.Section.String()
		if s.Section > 0 && s.Section < elf.SHN_LORESERVE {
			home = names[s.Section]
		}
		lines = append(lines, fmt.Sprint("symbol ", s.Name, " ", home, "+", s.Value, " size ", s.Size, elf.ST_BIND(s.Info), elf.ST_TYPE(s.Info), elf.ST_VISIBILITY(s.Other)))
	}
	slices.Sort(lines)
	return lines
}

// sectionNames adds its group to each section's name.
func sectionNames(t *testing.T, f *elf.File, symbols []elf.Symbol) (names []string) {
	for _, s := range f.Sections {
		names = append(names, s.Name)
	}
	for _, s := range f.Sections {
		if s.Type != elf.SHT_GROUP {
			continue
		}
		words := must(s.Data())(t)
		for member := range slices.Chunk(words[4:], 4) {
			names[f.ByteOrder.Uint32(member)] += fmt.Sprintf("[%s %d]", symbols[s.Info-1].Name, f.ByteOrder.Uint32(words))
		}
	}
	return names
}

func relocations(t *testing.T, f *elf.File, table *elf.Section, symbols []elf.Symbol, names []string) (lines []string) {
	lastTo, lastAddend := "", int64(0)
	for entry := range slices.Chunk(must(table.Data())(t), int(table.Entsize)) {
		entry = append(entry, make([]byte, 8)...)
		offset, info, addend := f.ByteOrder.Uint64(entry), f.ByteOrder.Uint64(entry[8:]), int64(0)
		symbol, kind := elf.R_SYM64(info), elf.R_TYPE64(info)
		if f.Class == elf.ELFCLASS32 {
			info := f.ByteOrder.Uint32(entry[4:])
			offset, addend = uint64(f.ByteOrder.Uint32(entry)), int64(int32(f.ByteOrder.Uint32(entry[8:])))
			symbol, kind = elf.R_SYM32(info), elf.R_TYPE32(info)
		} else {
			addend = int64(f.ByteOrder.Uint64(entry[16:]))
		}
		to := ""
		if symbol != 0 {
			s := symbols[symbol-1]
			to = s.Name
			if elf.ST_BIND(s.Info) == elf.STB_LOCAL && elf.ST_TYPE(s.Info) != elf.STT_GNU_IFUNC {
				to = names[s.Section]
				addend += int64(s.Value)
			}
		}
		// For the entry of a jump table, llvm-mc has a pair of relocations where we have one.
		if f.Machine == elf.EM_RISCV && elf.R_RISCV(kind) == elf.R_RISCV_SUB32 && to == names[table.Info] {
			lines = lines[:len(lines)-1]
			kind, to, addend = uint32(elf.R_RISCV_32_PCREL), lastTo, lastAddend+int64(offset)-addend
		}
		lastTo, lastAddend = to, addend
		lines = append(lines, fmt.Sprintf("%s@%06x: relocation %d to %s%+d", names[table.Info], offset, kind, to, addend))
	}
	return lines
}

var unwindRow = regexp.MustCompile(`(?m)pc=.*|^ +0x.*: CFA=.*|Augmentation:.*|Return address column.*|Personality.*Address`)

// unwindRows returns the rules at each address, as llvm-dwarfdump reads them.
func unwindRows(t *testing.T, contents []byte) (lines []string) {
	text := testtool.Run(t, testtool.Need(t, "llvm-dwarfdump"), "--eh-frame", write(t, "a.o", contents))
	for _, row := range unwindRow.FindAllString(text, -1) {
		lines = append(lines, "unwind "+row)
	}
	if len(lines) == 0 {
		t.Fatalf("no unwind tables can be read from:\n%s", text)
	}
	return lines
}
