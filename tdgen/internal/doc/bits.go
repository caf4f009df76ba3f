package doc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/tdlang"
)

// A cell is a run of bits in a word: constants, unset bits, or neighbouring bits of one operand.
type cell struct {
	high, low int // in the word
	digits    string
	operand   string
	from      int // the operand's bit at low
	inverted  bool
}

// cells splits a word, from its highest bit on. The constants fill the operands of their names.
func cells(word tdlang.Bits, constants map[string]uint64, inverted uint64) (runs []cell) {
	for i, bit := range slices.Backward(word) {
		next := cellOf(bit, constants, inverted>>i&1 != 0)
		next.high, next.low = i, i
		if len(runs) == 0 || !runs[len(runs)-1].continuesIn(next) {
			runs = append(runs, next)
			continue
		}
		last := &runs[len(runs)-1]
		last.low = i
		last.from = next.from
		last.digits += next.digits
	}
	return runs
}

func cellOf(bit tdlang.Value, constants map[string]uint64, inverted bool) cell {
	if known, ok := bit.(tdlang.Bit); ok {
		return cell{digits: tdlang.Bit(bool(known) != inverted).String()}
	}
	if (bit == tdlang.Unset{}) {
		return cell{digits: "?"}
	}
	operand, index, _ := strings.Cut(strings.TrimSuffix(bit.String(), "}"), "{")
	from, err := strconv.Atoi(index)
	if err != nil {
		return cell{operand: bit.String(), from: noIndex, inverted: inverted}
	}
	if n, ok := constants[operand]; ok {
		return cellOf(tdlang.Bit(n>>from&1 != 0), nil, inverted)
	}
	return cell{operand: operand, from: from, inverted: inverted}
}

// noIndex marks a bit that is a whole expression. No bit of an operand continues in it.
const noIndex = -2

func (c cell) continuesIn(next cell) bool {
	if c.operand == "" || next.operand == "" {
		return c.operand == next.operand && (c.digits[0] == '?') == (next.digits == "?")
	}
	return c.operand == next.operand && c.inverted == next.inverted && c.from == next.from+1
}

func (c cell) String() string {
	text := c.operand
	switch {
	case c.operand == "":
		return c.digits
	case c.from == noIndex:
	case c.high == c.low:
		text += fmt.Sprintf("{%d}", c.from)
	default:
		text += fmt.Sprintf("{%d-%d}", c.from+c.high-c.low, c.from)
	}
	if c.inverted {
		return "~" + text
	}
	return text
}

func spellBits(word tdlang.Bits) string {
	var parts []string
	for _, c := range cells(word, nil, 0) {
		switch {
		case c.operand != "":
			parts = append(parts, c.String())
		case c.digits[0] != '?':
			parts = append(parts, "0b"+c.digits)
		case len(c.digits) == len(word):
			return "?"
		default:
			parts = append(parts, strings.Split(c.digits, "")...)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// draw returns a word below the numbers of its bits:
//
//	 31   25 24  20 19  15 14 12 11   7 6     0
//	|0100000|b{4-0}|a{4-0}| 000 |d{4-0}|0110011|
func draw(runs []cell) (numbers, boxes string) {
	boxes = "|"
	for _, c := range runs {
		high, low, gap := strconv.Itoa(c.high), strconv.Itoa(c.low), 1
		if c.high == c.low {
			high, gap = "", 0
		}
		text := c.String()
		width := max(len(text), len(high)+gap+len(low))
		numbers += fmt.Sprintf(" %s%*s", high, width-len(high), low)
		boxes += fmt.Sprintf("%-*s|", width, strings.Repeat(" ", (width-len(text))/2)+text)
	}
	return numbers, boxes
}

// diagram draws the bits of a form: one word, or a line for each of its parts.
func diagram(form *tdlang.Record) []string {
	constants := constantsOf(form)
	if word, ok := form.Value("Bits").(tdlang.Bits); ok {
		numbers, boxes := draw(cells(word, constants, 0))
		return []string{numbers, boxes}
	}
	var boxes, remarks []string
	width := 0
	for _, element := range listOf(form, "Parts") {
		if part, ok := element.(*tdlang.Record); ok {
			if box, remark := drawPart(part, constants); box != "" {
				boxes = append(boxes, box)
				remarks = append(remarks, remark)
				width = max(width, len(box))
			}
		}
	}
	for i, box := range boxes {
		boxes[i] = strings.TrimSpace(fmt.Sprintf("%-*s  %s", width, box, remarks[i]))
	}
	return boxes
}

// drawPart returns nothing for a part that is always left out.
func drawPart(part *tdlang.Record, constants map[string]uint64) (box, remark string) {
	for _, end := range []string{"Head", "Tail"} {
		if part.IsA(end + "Of") {
			return fmt.Sprintf("(the %s of $%s, if any)", strings.ToLower(end), textOf(part, "Operand")), ""
		}
	}
	word, _ := part.Value("Bits").(tdlang.Bits)
	inverted, _ := part.Value("Inverted").(tdlang.Int)
	runs := cells(word, constants, uint64(inverted))
	_, box = draw(runs)
	if n, err := strconv.ParseUint(strings.Trim(box, "| "), 2, 64); err == nil {
		remark = fmt.Sprintf("0x%0*X", len(word)/4, n)
	} else {
		remark, _, _ = strings.Cut(spell(part), "<")
	}
	ifAny, always := guard(part, "IfAny", constants)
	ifNone, never := guard(part, "IfNone", constants)
	if never || part.Value("IfAny") != nil && !always && ifAny == "" {
		return "", ""
	}
	if ifAny != "" && !always {
		remark += ", if any of " + ifAny
	}
	if ifNone != "" {
		remark += ", if none of " + ifNone
	}
	return box, remark
}

// guard returns the operands' bits in a field of a part, and whether a constant one is set.
func guard(part *tdlang.Record, field string, constants map[string]uint64) (operands string, isSet bool) {
	word, _ := part.Value(field).(tdlang.Bits)
	var texts []string
	for _, c := range cells(word, constants, 0) {
		isSet = isSet || strings.Contains(c.digits, "1")
		if c.operand != "" {
			texts = append(texts, c.String())
		}
	}
	return strings.Join(texts, " "), isSet
}

func kindsOf(form *tdlang.Record) []tdlang.Arg {
	if kinds, ok := form.Value("OperandKinds").(*tdlang.Dag); ok {
		return kinds.Args
	}
	return nil
}

// constantsOf returns the numbers that stand for operands in a form's Kinds.
func constantsOf(form *tdlang.Record) map[string]uint64 {
	constants := map[string]uint64{}
	for _, arg := range kindsOf(form) {
		switch value := arg.Value.(type) {
		case tdlang.Int:
			constants[arg.Name] = uint64(value)
		case tdlang.Bit:
			constants[arg.Name], _ = tdlang.Bits{value}.Uint64()
		case tdlang.Bits:
			constants[arg.Name], _ = value.Uint64()
		}
	}
	return constants
}
