package bitstest

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// compare has llvm-mc assemble all samples at once, or again without those that it refuses.
func (tr *trial) compare(samples []sample) {
	for {
		object, refused := tr.askOracle(samples)
		if len(refused) == 0 {
			for i, want := range tr.pieces(object, len(samples)) {
				if s := &samples[i]; !bytes.Equal(s.bytes, want.bytes) || !slices.Equal(s.relocations, want.relocations) {
					tr.blame(s, "we make % x %q, and llvm-mc % x %q", s.bytes, s.relocations, want.bytes, want.relocations)
				}
			}
			tr.t.Logf("%d samples were compared", len(samples))
			return
		}
		var taken []sample
		for i, s := range samples {
			if message, ok := refused[i]; !ok {
				taken = append(taken, s)
			} else if tr.Refused == nil || !tr.Refused.MatchString(message) {
				tr.blame(&s, "llvm-mc says: %s", message)
			}
		}
		samples = taken
	}
}

var oracleError = regexp.MustCompile(`(?m)^<stdin>:(\d+):\d+: error: (.*)$`)

// askOracle returns an object in which a symbol starts each sample, or else what is wrong with some of them.
func (tr *trial) askOracle(samples []sample) (object []byte, refused map[int]string) {
	var source, messages bytes.Buffer
	owners := []int{0} // of the lines, which count from one
	for i, s := range samples {
		fmt.Fprintf(&source, "sample%d:\n%s\n", i, s.text)
		owners = append(owners, slices.Repeat([]int{i}, 2+strings.Count(s.text, "\n"))...)
	}
	fmt.Fprintf(&source, "sample%d:\n", len(samples))
	command := exec.Command(testtool.Need(tr.t, "llvm-mc"), append([]string{"-filetype=obj", "-o", "-"}, tr.Flags...)...)
	command.Stdin, command.Stderr = &source, &messages
	object, err := command.Output()
	refused = map[int]string{}
	for _, match := range oracleError.FindAllStringSubmatch(messages.String(), -1) {
		line, _ := strconv.Atoi(match[1])
		refused[owners[line]] = match[2]
	}
	if err != nil && len(refused) == 0 {
		tr.t.Fatalf("llvm-mc: %v\n%.2000s", err, &messages)
	}
	return object, refused
}

// pieces cuts a 64-bit object's text into samples.
func (tr *trial) pieces(object []byte, count int) []piece {
	must := func(err error) {
		if err != nil {
			tr.t.Fatal(err)
		}
	}
	file, err := elf.NewFile(bytes.NewReader(object))
	must(err)
	symbols, err := file.Symbols()
	must(err)
	text, err := file.Section(".text").Data()
	must(err)
	starts := make([]int, count+1)
	for _, symbol := range symbols {
		if i, err := strconv.Atoi(strings.TrimPrefix(symbol.Name, "sample")); err == nil {
			starts[i] = int(symbol.Value)
		}
	}
	pieces := make([]piece, count)
	for i := range pieces {
		pieces[i].bytes = text[starts[i]:starts[i+1]]
	}
	var relocations []elf.Rela64
	if section := file.Section(".rela.text"); section != nil {
		relocations = make([]elf.Rela64, section.Size/section.Entsize)
		must(binary.Read(section.Open(), file.ByteOrder, relocations))
	}
	for _, r := range relocations {
		i := sort.SearchInts(starts, int(r.Off)+1) - 1
		isUndefined := elf.R_SYM64(r.Info) > 0 && symbols[elf.R_SYM64(r.Info)-1].Section == elf.SHN_UNDEF
		pieces[i].relocations = append(pieces[i].relocations, relocationText(int(r.Off)-starts[i], elf.R_TYPE64(r.Info), isUndefined, r.Addend))
	}
	return pieces
}
