package check

import (
	"bytes"
	"fmt"
	"math/rand/v2"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// bitChecker looks for forms that can be taken for each other. Each finding comes with a witness.
type bitChecker struct {
	*checker
	tables  *target.Encodings
	sampler *encode.Sampler
	encoder encode.Encoder
	decoder *encode.Decoder
	parser  *encode.Parser
}

func (c *checker) encodings() {
	d := &c.Tables
	if len(d.Encodings.Forms) == 0 {
		return
	}
	b := &bitChecker{checker: c, tables: &d.Encodings}
	b.sampler = encode.NewSampler(d, 1)
	b.decoder = encode.NewDecoder(d, 0)
	b.parser = encode.NewParser(d)
	b.overlappingWords()
	b.overlappingParts()
	b.ambiguousTexts()
	b.insts()
}

// together readies the encoder and the decoder for a processor that has two forms, if there can be one.
func (b *bitChecker) together(x, y target.FormID) bool {
	first, second := b.tables.Forms[x].When, b.tables.Forms[y].When
	lacks := first.Lacks | second.Lacks
	b.encoder.Reset(&b.Tables, ^lacks)
	b.decoder.SetFeatures(^lacks)
	return b.Implied(first.Has|second.Has)&lacks == 0
}

func (b *bitChecker) text(inst *encode.Instruction) string {
	return string(encode.AppendText(nil, &b.Tables, inst, nil))
}

// mustDiffer reports whether no other form may have the bytes of a form.
func (b *bitChecker) mustDiffer(id target.FormID) bool {
	form := &b.tables.Forms[id]
	return len(form.Parts) > 0 && !form.Is(target.IsCase|target.NotDecoded|target.IsPrefix|target.Specializes)
}

// onlyWord returns the part of a form that has just one, or nil.
func (b *bitChecker) onlyWord(id target.FormID) *target.Part {
	if parts := b.tables.Forms[id].Parts; len(parts) == 1 && b.tables.Parts[parts[0]].Bytes > 0 {
		return &b.tables.Parts[parts[0]]
	}
	return nil
}

// overlappingWords tries each two forms of one word whose fixed bits agree, on words that have those of both.
func (b *bitChecker) overlappingWords() {
	type word struct {
		id           target.FormID
		bytes        uint8
		fixed, known uint64
	}
	const fillings = 16
	var earlier []word
	random := rand.New(rand.NewPCG(1, 1))
	for i := range b.tables.Forms {
		id := target.FormID(i)
		part := b.onlyWord(id)
		if part == nil || !b.mustDiffer(id) {
			continue
		}
		w := word{id, part.Bytes, part.Fixed &^ encode.FieldBits(part), ^encode.FieldBits(part)}
		for _, other := range earlier {
			if w.bytes != other.bytes || (w.fixed^other.fixed)&w.known&other.known != 0 || !b.together(id, other.id) {
				continue
			}
			if common, found := encode.CommonWord(b.tables, [2]*target.Form{&b.tables.Forms[id], &b.tables.Forms[other.id]}); found {
				b.decodeBoth(id, other.id, b.bytesOf(common, w.bytes))
			}
			// Chance serves where that search is not complete.
			var filling uint64
			for range fillings {
				b.decodeBoth(id, other.id, b.bytesOf(w.fixed|other.fixed|filling&^(w.known|other.known), w.bytes))
				filling = random.Uint64()
			}
		}
		earlier = append(earlier, w)
	}
}

func (b *bitChecker) bytesOf(word uint64, count uint8) []byte {
	code := make([]byte, count)
	for i := range code {
		if b.Tables.BigEndian {
			code[i] = byte(word >> (8 * (len(code) - 1 - i)))
		} else {
			code[i] = byte(word >> (8 * i))
		}
	}
	return code
}

// overlappingParts has other forms decode a sample of each. That also finds one form at the start of a longer one.
func (b *bitChecker) overlappingParts() {
	var code encode.Code
	for i := range b.tables.Forms {
		id := target.FormID(i)
		if !b.mustDiffer(id) {
			continue
		}
		b.together(id, id)
		code.Bytes = code.Bytes[:0]
		if inst := b.sampler.Form(id); inst == nil || !b.encoder.Instruction(&code, inst) {
			continue
		}
		for _, other := range b.decoder.Candidates(code.Bytes) {
			if other != id && b.mustDiffer(other) && b.together(id, other) {
				b.decodeBoth(id, other, code.Bytes)
			}
		}
	}
}

func (b *bitChecker) decodeBoth(id, other target.FormID, code []byte) {
	second := b.decoder.As(other, code)
	if second == nil {
		return
	}
	first := b.decoder.As(id, code)
	if first == nil || b.text(first) == b.text(second) {
		return
	}
	if id < other {
		first, second = second, first
	}
	message := fmt.Sprintf("the bytes % x decode as %q and as %q", code, b.text(first), b.text(second))
	b.report(tdlang.Error, "decodes", b.FormRecords[first.Form], message,
		noteAt(b.FormRecords[second.Form], "this is the other; a form that is a special case of another has Specializes"))
}

// ambiguousTexts tries the forms of a mnemonic between which neither preference nor length decides.
func (b *bitChecker) ambiguousTexts() {
	type rank struct{ preference, bytes int }
	rankOf := func(id target.FormID) rank {
		form := &b.tables.Forms[id]
		return rank{model.Preference(b.FormRecords[id]), encode.LeastBytes(b.tables, form, form.Parts)}
	}
	// One form may have many mnemonics.
	done := map[[2]target.FormID]bool{}
	for _, mnemonic := range b.tables.Mnemonics {
		for rest := mnemonic.Forms; len(rest) > 1; {
			first, equal := rankOf(rest[0]), 1
			for equal < len(rest) && rankOf(rest[equal]) == first {
				equal++
			}
			ends := [2]target.FormID{rest[0], rest[equal-1]}
			if equal > 1 && !b.tables.Forms[rest[0]].Is(target.IsAlias) && !done[ends] {
				done[ends] = true
				b.readEachOthers(rest[:equal])
			}
			rest = rest[equal:]
		}
	}
}

func (b *bitChecker) readEachOthers(rivals []target.FormID) {
	for _, id := range rivals {
		inst := b.sampler.Form(id)
		if inst == nil {
			continue
		}
		text := b.text(inst)
		for _, other := range rivals {
			if other == id || b.FormRecords[other] == b.FormRecords[id] || !b.together(id, other) {
				continue
			}
			theirs := b.assembleAs(other, text)
			if theirs == nil {
				continue
			}
			if ours := b.assembleAs(id, text); ours != nil && !bytes.Equal(ours, theirs) {
				later, earlier := max(id, other), min(id, other)
				if id < other {
					ours, theirs = theirs, ours
				}
				b.report(tdlang.Error, "reads", b.FormRecords[later], fmt.Sprintf("the text %q assembles to % x and to % x", text, ours, theirs),
					noteAt(b.FormRecords[earlier], "this is the other; a Preference decides between them"))
			}
		}
	}
}

func (b *bitChecker) assembleAs(id target.FormID, text string) []byte {
	var code encode.Code
	if s := b.parser.ParseAs(id, text); s == nil || b.encoder.Statement(&code, s, 0) != nil {
		return nil
	}
	return code.Bytes
}
