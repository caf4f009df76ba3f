package conform

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/runtime/target"
)

// operand is a register, an immediate, a symbol, or an address whose displacement is the
// immediate and the symbol.
type operand struct {
	reg, index target.Reg
	imm, scale int64
	symbol     string
	form       *target.AddressForm
}

func (o operand) address() string {
	if o.imm == 0 {
		return o.symbol
	}
	return fmt.Sprintf("%s%+d", o.symbol, o.imm)
}

// spelling is what an instruction's text needs.
type spelling struct {
	operands []operand
	target   string
	unique   int
}

var placeholder = regexp.MustCompile(`\$.`)

// spell fills in a text of an instruction.
func spell(d *target.Description, inst *target.Inst, text string, s spelling) string {
	return placeholder.ReplaceAllStringFunc(text, func(code string) string {
		switch code {
		case "$$":
			return "$"
		case "$t":
			return s.target
		case "$u":
			return fmt.Sprint("_", s.unique)
		}
		declared := inst.Operands[code[1]-'0']
		o := s.operands[code[1]-'0']
		if format := d.FormatOf(&declared); format != nil {
			return string(format.Append(nil, o.imm, declared.Kind))
		}
		switch declared.Kind {
		case target.Signed:
			return strconv.FormatInt(o.imm, 10)
		case target.Unsigned:
			return strconv.FormatUint(uint64(o.imm), 10)
		case target.Named:
			return d.Enums[declared.Table].Names[o.imm]
		case target.Symbol:
			return o.address()
		case target.Address:
			return spellAddress(d, &d.AddressModes[declared.Table], o)
		}
		return d.Classes[declared.Class].Names[o.reg]
	})
}

func spellAddress(d *target.Description, mode *target.AddressMode, o operand) string {
	form := o.form
	if form == nil { // it is one of the harness's own
		form = &mode.Forms[0]
		if o.symbol != "" {
			form = &mode.Forms[mode.Find(target.AddressShape{Parts: target.HasSymbol})]
		}
	}
	displacement := strconv.FormatInt(o.imm, 10)
	if o.symbol != "" {
		displacement = o.address()
	} else if form.OmitZero && o.imm == 0 {
		displacement = ""
	}
	var index string
	if o.index != 0 {
		index = d.Classes[form.IndexClass].Names[o.index]
	}
	base := d.Classes[mode.Class].Names[o.reg]
	return strings.NewReplacer("$$", "$", "$b", base, "$i", index, "$s", fmt.Sprint(o.scale), "$d", displacement).Replace(form.Text)
}
