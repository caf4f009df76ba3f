package conform

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
)

const (
	samplesPerForm = 8
	maxHalvings    = 1000
)

// sample is a text of a form, and what our assembler makes of it.
type sample struct {
	form target.FormID
	text string
	code
	// isOwn is set where the bytes are the form's, and not those of a better one for the text.
	isOwn bool
}

// assemblers compares our assembler with the oracle's.
type assemblers struct {
	findings
	model   *model.Model
	tables  *target.Description
	options *Options
	parser  *encode.Parser
	encoder encode.Encoder
	decoder *encode.Decoder
	// excuses says why a form has no verdict so far.
	excuses  map[target.FormID]Finding
	halvings int
}

// Bits holds each form's bits against what the oracle's assembler makes of its text.
// It fails if the command does, for a reason that is no form's.
func Bits(m *model.Model, options Options) ([]Finding, error) {
	d := &m.Tables
	a := &assemblers{model: m, tables: d, options: &options, parser: encode.NewParser(d), decoder: encode.NewDecoder(d, 0),
		excuses: map[target.FormID]Finding{}}
	var forms []target.FormID
	byFeatures := map[target.FeatureSet][]target.FormID{}
	for id, r := range m.FormRecords {
		if id == 0 || d.Encodings.Forms[id].Is(target.IsCase) || !options.wants(r) {
			continue
		}
		forms = append(forms, target.FormID(id))
		for _, features := range a.processorsFor(d.Encodings.Forms[id].When) {
			byFeatures[features] = append(byFeatures[features], target.FormID(id))
		}
	}
	excuse := "there is no command to assemble"
	if options.Oracle.Assemble != "" {
		excuse = "no text was found for which our assembler takes this form"
		for _, features := range slices.Sorted(maps.Keys(byFeatures)) {
			if err := a.try(byFeatures[features], features); err != nil {
				return nil, err
			}
		}
	}
	for _, id := range forms {
		if _, isJudged := a.index[m.FormRecords[id]]; !isJudged {
			f := cmp.Or(a.excuses[id], Finding{Verdict: NotTried, Detail: excuse})
			a.add(m.FormRecords[id], f.Verdict, f.Detail)
		}
	}
	for _, inst := range m.Insts {
		if options.wants(inst.Record) && !encode.HasBits(d, inst.Opcode) {
			a.add(inst.Record, NotTried, "it has no bits")
		}
	}
	return a.list, nil
}

// processorsFor returns the richest processor that has a form. If the assembler can be told of
// features it adds the poorest, as shorter forms may hide this one on the other.
func (a *assemblers) processorsFor(when target.Condition) []target.FeatureSet {
	poorest := a.model.Implied(when.Has)
	richest := poorest
	for _, cpu := range a.tables.CPUs {
		if features := cpu.Features | poorest; when.Holds(features) && bits.OnesCount64(uint64(features)) > bits.OnesCount64(uint64(richest)) {
			richest = features
		}
	}
	if richest == poorest || !strings.Contains(a.options.Oracle.Assemble, "features") {
		return []target.FeatureSet{richest}
	}
	return []target.FeatureSet{richest, poorest}
}

func (a *assemblers) try(forms []target.FormID, features target.FeatureSet) error {
	a.encoder.Reset(a.tables, features)
	a.decoder.SetFeatures(features)
	var samples []*sample
	for _, id := range forms {
		samples = append(samples, a.samplesOf(id, features)...)
	}
	var attributes []string
	for _, name := range featureNames(a.tables, features) {
		attributes = append(attributes, "+"+name)
	}
	variable := "features=" + strings.Join(attributes, ",")
	if _, _, err := a.options.translate(a.options.Oracle.Assemble, a.listing(nil), variable); err != nil {
		return err
	}
	return a.submit(samples, variable)
}

// submit has the outside assembler judge some samples. Where that fails without naming a line,
// it finds the samples to blame by halving.
func (a *assemblers) submit(samples []*sample, variable string) error {
	if len(samples) == 0 {
		return nil
	}
	out, refused, err := a.options.translate(a.options.Oracle.Assemble, a.listing(samples), variable)
	failure, failed := errors.AsType[*commandError](err)
	switch {
	case err == nil && refused == nil:
		return a.compare(samples, out)
	case err == nil:
	case !failed || errors.Is(failure.err, errTimeout) || a.halvings == maxHalvings:
		return err
	case len(samples) == 1:
		firstLine, _, _ := strings.Cut(failure.said, "\n")
		refused = map[int]string{0: cmp.Or(firstLine, failure.err.Error())}
	default:
		a.halvings++
		half := len(samples) / 2
		if err := a.submit(samples[:half], variable); err != nil {
			return err
		}
		return a.submit(samples[half:], variable)
	}
	// An assembler may know of operands that do not go together. It must take some, though.
	var taken []*sample
	for i, s := range samples {
		if refused[i] == "" {
			taken = append(taken, s)
		} else if s.isOwn {
			a.excuses[s.form] = Finding{Verdict: Differs, Detail: fmt.Sprintf("the outside assembler refuses %q: %s", s.text, refused[i])}
		}
	}
	return a.submit(taken, variable)
}

func (a *assemblers) samplesOf(id target.FormID, features target.FeatureSet) (samples []*sample) {
	form := &a.tables.Encodings.Forms[id]
	sampler := encode.NewSampler(a.tables, a.options.Seed<<16|uint64(id))
	sampler.Symbol = outsideSymbol
	seen := map[string]bool{}
	want := samplesPerForm * a.options.Effort
	for own, tries := 0, 0; own < want && tries < 4*want; tries++ {
		inst := sampler.Form(id)
		if inst == nil {
			continue
		}
		var direct encode.Code
		isDirect := a.encoder.Instruction(&direct, inst)
		inst.Size = len(direct.Bytes)
		s := &sample{form: id, text: string(encode.AppendText(nil, a.tables, inst, nil))}
		if slices.ContainsFunc(a.options.Oracle.Unlike, func(unlike *regexp.Regexp) bool { return unlike.MatchString(s.text) }) {
			a.excuses[id] = Finding{Verdict: NotTried, Detail: "the Oracle calls its texts Unlike"}
			continue
		}
		if seen[s.text] || !a.assemble(s, features) {
			continue
		}
		seen[s.text] = true
		s.isOwn = isDirect && bytes.Equal(direct.Bytes, s.bytes) || form.Is(target.IsAlias) || len(s.relocations) > 0
		if s.isOwn {
			own++
		}
		samples = append(samples, s)
	}
	return samples
}

// A text may name one symbol that is defined elsewhere, and its own place.
const (
	outsideSymbol = "conform_symbol"
	outsideID     = 1
	hereID        = 2
)

// readExpression reads what samples hold: a number, which may follow the symbol or a dot.
func readExpression(text string) (value encode.Value, length int) {
	rest, isOutside := strings.CutPrefix(text, outsideSymbol)
	if isOutside {
		value = encode.Value{Kind: encode.Symbol, Symbol: outsideID}
	} else if strings.HasPrefix(text, ".+") || strings.HasPrefix(text, ".-") {
		value = encode.Value{Kind: encode.Symbol, Symbol: hereID}
		rest = strings.TrimPrefix(text[1:], "+")
	}
	value.Offset, rest, _ = model.CutNumber(rest)
	return value, len(text) - len(rest)
}

// assemble reports whether our assembler takes a sample's text.
func (a *assemblers) assemble(s *sample, features target.FeatureSet) bool {
	statement, err := a.parser.Parse(s.text, features, readExpression)
	if err != nil {
		return false
	}
	for reach := encode.Reach(0); ; {
		var encoded encode.Code
		if a.encoder.Statement(&encoded, statement, reach) != nil {
			return false
		}
		s.code = code{bytes: encoded.Bytes}
		tooShort := slices.IndexFunc(encoded.Fixups, func(f encode.Fixup) bool { return !s.fix(a.tables, f) })
		if tooShort < 0 {
			return true
		}
		longer := encode.FieldAt(a.tables, encoded.Fixups[tooShort].Site).Longer()
		if longer <= reach {
			return false
		}
		reach = longer
	}
}

// fix fills in a distance or notes a relocation, and reports false if that takes a longer form.
func (c *code) fix(d *target.Description, f encode.Fixup) bool {
	field := encode.FieldAt(d, f.Site)
	isOutside := f.Value.Kind != encode.Symbol || f.Value.Symbol == outsideID
	if isOutside || !field.InPlace {
		addend := f.Value.Offset
		if d.Objects.ImplicitAddends {
			if !field.PatchAddend(c.bytes[f.At:], addend) {
				return false
			}
			addend = 0
		}
		c.relocations = append(c.relocations, relocation{f.At, field.Relocation, addend})
		return !field.Short && field.Relocation != 0
	}
	return field.Patch(c.bytes[f.At:], f.Value.Offset-int64(f.At))
}

var distance = regexp.MustCompile(`\.[+-][0-9]+`)

func (a *assemblers) listing(samples []*sample) *listing {
	l := newListing(a.tables)
	for i, s := range samples {
		l.addf("%s%d:", trialSymbol, i)
		l.owner = i
		text := s.text
		// Some assemblers take a label for a target, but no sum.
		if place := distance.FindString(text); place != "" {
			label := fmt.Sprint(a.tables.Syntax.PrivatePrefix, "target", i)
			l.addf(".set %s, %s%d%s", label, trialSymbol, i, place[1:])
			text = strings.Replace(text, place, label, 1)
		}
		l.add(text)
		l.owner = noOwner
	}
	l.addf("%s%d:", trialSymbol, len(samples))
	return l
}

func (a *assemblers) compare(samples []*sample, path string) error {
	pieces, err := readPieces(path, len(samples))
	if err != nil {
		return fmt.Errorf("reading what was assembled: %w", err)
	}
	for i, s := range samples {
		theirs := pieces[i]
		// Marks for the linker, such as those that allow relaxation, are not a form's business.
		isMarked := len(theirs.relocations) > 1
		theirs.relocations = slices.DeleteFunc(theirs.relocations, func(r relocation) bool {
			return isMarked && !slices.ContainsFunc(a.tables.Encodings.Fixups, func(f target.Fixup) bool { return f.Relocation == r.kind })
		})
		if s.equals(theirs) {
			if s.isOwn {
				a.add(a.model.FormRecords[s.form], Agrees, "")
			}
			continue
		}
		if a.isOtherForm(s.bytes, theirs.bytes) {
			a.excuses[s.form] = Finding{Verdict: NotTried, Detail: "the outside assembler takes another form for its text"}
			continue
		}
		blamed := s.form
		if taken := a.decoder.Decode(s.bytes); !s.isOwn && taken != nil {
			blamed = taken.Form
		}
		a.add(a.model.FormRecords[blamed], Differs, fmt.Sprintf("the bits of %q differ:\n  ours   %v\n  theirs %v", s.text, s.code, theirs))
	}
	return nil
}

// isOtherForm reports whether two encodings are of different forms that print alike.
func (a *assemblers) isOtherForm(ours, theirs []byte) bool {
	first, second := a.decoder.Decode(ours), a.decoder.Decode(theirs)
	if first == nil || second == nil || first.Size != len(ours) || second.Size != len(theirs) || first.Form == second.Form {
		return false
	}
	return bytes.Equal(encode.AppendText(nil, a.tables, first, nil), encode.AppendText(nil, a.tables, second, nil))
}
