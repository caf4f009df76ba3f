package model

// What the passes for waves need to know of the real instructions that make up an Inst: how many
// wait states they give, how much room they take, and which of them touch each operand.

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

func (b *builder) measureWaveInsts() {
	if !b.hasWaves() {
		return
	}
	b.each("Inst", func(r *tdlang.Record) { b.measureWaveInst(b.insts[r]) })
	b.one("Wave", b.findBranchReach)
}

// waveLineBytes returns the room of a line without bits.
func (b *builder) waveLineBytes() int {
	return ranged(b.records.DerivedFrom("Target")[0], "MaxLineBytes", 1, 1024)
}

// extentsOf measures each line of an instruction. Without bits, a line is one instruction unless it is a label or a directive.
func (b *builder) extentsOf(inst *Inst, lines []string) []encode.Extent {
	if inst.Assembled != nil {
		return inst.Assembled.Extents()
	}
	extents := make([]encode.Extent, len(lines))
	for i, line := range lines {
		if strings.HasSuffix(line, ":") {
			extents[i].HasLabel = true
			continue
		}
		extents[i] = encode.Extent{Fewest: 1, Most: 1, Bytes: b.waveLineBytes()}
		if strings.HasPrefix(line, ".") {
			extents[i].Fewest = 0
		}
	}
	return extents
}

func (b *builder) measureWaveInst(inst *Inst) {
	row := &b.Tables.Wave.Insts[inst.Opcode]
	lines := encode.Lines(&b.Tables.Syntax, inst.Asm)
	extents := b.extentsOf(inst, lines)
	whole := encode.Sum(extents)
	row.Bytes = whole.Bytes
	row.States = whole.Fewest
	// A branch may pass any instruction but the first, or run any again.
	if whole.HasLabel {
		row.States = min(row.States, 1)
	}
	if whole.Most > math.MaxUint8 {
		failf("a sequence has at most %d instructions", math.MaxUint8)
	}
	if whole.Most <= 1 {
		return
	}
	row.Last = uint8(whole.Most - 1)
	row.Spans = make([][target.MaxWords]target.Span, len(inst.Operands))
	for i := range row.Spans {
		for word := range target.MaxWords {
			row.Spans[i][word] = target.Span{Last: row.Last}
			if first, last := linesNaming(lines, i, word); first >= 0 && !whole.HasLabel {
				row.Spans[i][word].First = uint8(encode.Sum(extents[:first]).Most)
				row.Spans[i][word].Last = uint8(encode.Sum(extents[:last+1]).Most - 1)
			}
		}
	}
}

var operandWord = regexp.MustCompile(`\$(?:\$|(\d)(?:\.(\d))?)`)

// linesNaming returns the first and the last line that name a word of an operand, or -1.
func linesNaming(lines []string, operand, word int) (first, last int) {
	isWord := func(match []string) bool {
		return match[1] == string(rune('0'+operand)) && (match[2] == "" || match[2] == string(rune('0'+word)))
	}
	first, last = -1, -1
	for i, line := range lines {
		if !slices.ContainsFunc(operandWord.FindAllStringSubmatch(line, -1), isWord) {
			continue
		}
		if first < 0 {
			first = i
		}
		last = i
	}
	return first, last
}

// findBranchReach takes the least reach of the branches.
func (b *builder) findBranchReach(r *tdlang.Record) {
	reach := math.MaxInt32
	needsField := false
	for _, inst := range b.Insts {
		switch {
		case !printsTarget(inst.Asm):
		case inst.Assembled != nil:
			whole := encode.Sum(inst.Assembled.Extents())
			// A block may end in two branches, and each counts from somewhere within itself.
			reach = min(reach, whole.Reach-2*whole.Bytes)
		default:
			needsField = true
		}
	}
	if needsField {
		lineBytes := b.waveLineBytes()
		reach = min(reach, lineBytes*ranged(r, "BranchReach", 1, math.MaxInt32/lineBytes))
	} else if _, isSet := r.Value("BranchReach").(tdlang.Int); isSet {
		failAt(r, "BranchReach", "BranchReach would be ignored, as the bits of the branches tell their reach")
	}
	b.Tables.Wave.BranchReach = reach
}
