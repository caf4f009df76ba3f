package check

// Only a call gives an intrinsic's operands their types. So a line is right if it assembles with
// any of the registers and numbers that its constraints allow:
//
//	"rdfsbase $0", "=r"    rdfsbase %al, rdfsbase %ax, rdfsbase %eax (which assembles)

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/inlineasm"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxFillings bounds the tries for one line. One that would need more passes.
const maxFillings = 10_000

var (
	leadingLabels = regexp.MustCompile(`^([\w.$]+:\s*)+`)
	holeMark      = regexp.MustCompile("\x00[0-9]+\x00")
	leadingSum    = regexp.MustCompile(`^[-+]?[\w.]+([-+][\w.]+)*`)
	termOfSum     = regexp.MustCompile(`[-+]?[\w.]+`)
)

// assemble stops at a directive, which may change what the later lines mean.
func (s *statement) assemble(parser *encode.Parser, features target.FeatureSet) error {
	for _, line := range s.lines() {
		if strings.HasPrefix(line, ".") {
			break
		}
		if err := s.assembleLine(line, parser, features); err != nil {
			return err
		}
	}
	return nil
}

// lines returns the instructions and the directives. An operand is the index of its piece between zero bytes.
func (s *statement) lines() (lines []string) {
	var text strings.Builder
	for i, piece := range s.template {
		text.WriteString(piece.Text)
		if piece.Operand == inlineasm.UniqueNumber {
			text.WriteString("0")
		} else if piece.Operand != inlineasm.NoOperand {
			fmt.Fprintf(&text, "\x00%d\x00", i)
		}
	}
	plain := strings.Join(encode.Lines(&s.Syntax, text.String()), "\n")
	if separator := s.Objects.Dialect.Separator; separator != "" {
		plain = strings.ReplaceAll(plain, separator, "\n")
	}
	for line := range strings.Lines(plain) {
		if line = leadingLabels.ReplaceAllString(strings.TrimSpace(line), ""); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (s *statement) assembleLine(line string, parser *encode.Parser, features target.FeatureSet) (nearest error) {
	tries, furthest := 0, -1
	for filled := range s.fillings(line) {
		_, err := parser.Parse(filled, features, readSum)
		if tries++; err == nil || tries == maxFillings {
			return nil
		}
		if offset := err.(*encode.SyntaxError).Offset; offset > furthest {
			furthest = offset
			nearest = fmt.Errorf("no form takes a line such as %q: %v", filled, err)
		}
	}
	return nearest
}

// fillings yields the line with each choice of its operands' spellings.
func (s *statement) fillings(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		mark := holeMark.FindString(line)
		if mark == "" {
			yield(line)
			return
		}
		piece, _ := strconv.Atoi(strings.Trim(mark, "\x00"))
		for _, spelling := range s.spellings(s.template[piece]) {
			for filled := range s.fillings(strings.Replace(line, mark, spelling, 1)) {
				if !yield(filled) {
					return
				}
			}
		}
	}
}

// spellings returns samples of an operand, or none if it can be other than a register, a number or a symbol.
func (s *statement) spellings(piece inlineasm.Piece) (texts []string) {
	add := func(kind target.AssemblyKind, r target.Reg, plain string) {
		if text := s.modified(piece.Modifier, kind, r, plain); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	for _, c := range s.allowedFor(piece.Operand) {
		switch c.Kind {
		case target.InRegister:
			for _, row := range s.Types {
				class := &s.Classes[row.Class]
				if r := sampleRegister(class, c.Members, piece.Operand); r != 0 && slices.Contains(c.Types, row.Type) {
					add(c.Kind, r, class.Names[r])
				}
			}
		case target.AsNumber:
			for _, n := range []int64{1, 0, 2, 4, 8, 16, 32, 64, -1, c.Range.Min} {
				if c.Range.Holds(n) {
					add(c.Kind, 0, strconv.FormatInt(n, 10))
				}
			}
		case target.AsSymbol:
			add(c.Kind, 0, "symbol")
		default:
			return nil
		}
	}
	return texts
}

// sampleRegister gives each operand another register, as some instructions want that.
func sampleRegister(class *target.Class, members []target.Reg, operand int) target.Reg {
	if len(members) == 0 {
		members = class.Regs
	}
	if len(members) == 0 || !class.Spells(members[operand%len(members)]) {
		return 0
	}
	return members[operand%len(members)]
}

// modified returns an operand as a letter writes it.
func (s *statement) modified(letter string, kind target.AssemblyKind, r target.Reg, plain string) string {
	for _, m := range s.InlineAssembly.Modifiers {
		switch {
		case m.Kind != kind || !slices.Contains(m.Letters, letter) || kind == target.InRegister && !m.Spells(r):
		case m.Omits:
			return m.Before + m.After
		case kind == target.InRegister:
			return m.Before + m.Names[r] + m.After
		default:
			return m.Before + plain + m.After
		}
	}
	if letter != "" {
		return s.modified("", kind, r, plain)
	}
	return plain
}

// readSum takes any word that is no number for a symbol, such as the label 1f.
func readSum(text string) (value encode.Value, length int) {
	sum := leadingSum.FindString(text)
	for _, term := range termOfSum.FindAllString(sum, -1) {
		n, err := strconv.ParseUint(strings.TrimLeft(term, "+-"), 0, 64)
		switch {
		case err != nil:
			value.Kind = encode.Symbol
		case term[0] == '-':
			value.Offset -= int64(n)
		default:
			value.Offset += int64(n)
		}
	}
	return value, len(sum)
}
