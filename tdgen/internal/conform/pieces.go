package conform

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"sort"
)

// code is what an assembler makes of one text.
type code struct {
	bytes       []byte
	relocations []relocation
}

type relocation struct {
	at     int
	kind   uint32
	addend int64
}

func (c code) equals(other code) bool {
	isMissing := func(r relocation) bool { return !slices.Contains(other.relocations, r) }
	return bytes.Equal(c.bytes, other.bytes) && len(c.relocations) == len(other.relocations) && !slices.ContainsFunc(c.relocations, isMissing)
}

func (c code) String() string {
	text := fmt.Sprintf("% x", c.bytes)
	for _, r := range c.relocations {
		text += fmt.Sprintf(", relocation %d at %d with addend %d", r.kind, r.at, r.addend)
	}
	return text
}

func symbolValues(file *elf.File) (map[string]uint64, error) {
	symbols, err := file.Symbols()
	values := map[string]uint64{}
	for _, s := range symbols {
		if s.Name != "" {
			values[s.Name] = s.Value
		}
	}
	return values, err
}

// readPieces cuts an object's text at the labels of some trials, after which comes one more label.
func readPieces(path string, count int) ([]code, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	symbols, err := symbolValues(file)
	if err != nil {
		return nil, err
	}
	section := file.Section(".text")
	if section == nil {
		return nil, errors.New("there is no section .text")
	}
	text, err := section.Data()
	if err != nil {
		return nil, err
	}
	starts := make([]int, count+1)
	for i := range starts {
		at, ok := symbols[fmt.Sprint(trialSymbol, i)]
		if !ok || at > uint64(len(text)) || i > 0 && int(at) < starts[i-1] {
			return nil, fmt.Errorf("the label %s%d is missing or out of place", trialSymbol, i)
		}
		starts[i] = int(at)
	}
	pieces := make([]code, count)
	for i := range pieces {
		pieces[i].bytes = text[starts[i]:starts[i+1]]
	}
	relocations, err := readRelocations(file, section)
	for _, r := range relocations {
		if i := sort.SearchInts(starts, r.at+1) - 1; i >= 0 && i < count {
			r.at -= starts[i]
			pieces[i].relocations = append(pieces[i].relocations, r)
		}
	}
	return pieces, err
}

// readRelocations returns those of a section. Their addend is zero where it lies in the bytes.
func readRelocations(file *elf.File, of *elf.Section) (all []relocation, err error) {
	for _, section := range file.Sections {
		hasAddends := section.Type == elf.SHT_RELA
		if !hasAddends && section.Type != elf.SHT_REL || int(section.Info) != slices.Index(file.Sections, of) {
			continue
		}
		data, err := section.Data()
		if err != nil {
			return nil, err
		}
		size, kindMask := 8, int64(1<<32-1)
		if file.Class == elf.ELFCLASS32 {
			size, kindMask = 4, 1<<8-1
		}
		word := func(i int) int64 {
			if size == 4 {
				return int64(int32(file.ByteOrder.Uint32(data[4*i:])))
			}
			return int64(file.ByteOrder.Uint64(data[8*i:]))
		}
		words := 2
		if hasAddends {
			words = 3
		}
		for ; len(data) >= words*size; data = data[words*size:] {
			r := relocation{at: int(word(0)), kind: uint32(word(1) & kindMask)}
			if hasAddends {
				r.addend = word(2)
			}
			all = append(all, r)
		}
	}
	return all, nil
}
