package printer

import (
	"bytes"
	"math/bits"
	"strconv"

	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// Section prints .text or .section.
func (p *Printer) Section(s *stream.Section) {
	if *s == stream.Text {
		p.line("\t.text")
		return
	}
	p.write("\t.section\t")
	switch how, first := spellingOf(s.Name), s.Name[0]; {
	case how == bare && (first < '0' || first > '9'):
		p.write(s.Name)
	case how == impossible:
		p.Text = appendString(p.Text, s.Name) // only GNU as undoes these escapes
	default:
		p.Text = appendQuotedName(p.Text, s.Name)
	}
	p.write(`,"`)
	for _, row := range &stream.FlagLetters {
		if s.Flags&row.Flag != 0 {
			p.Text = append(p.Text, row.Letter)
		}
	}
	// Where an at sign starts a comment, assemblers take a percent sign; all others take both.
	p.write(`",%`)
	p.write(stream.TypeNames[s.Type])
	if s.EntryBytes != 0 {
		p.write(",")
		p.number(s.EntryBytes)
	}
	if s.Comdat {
		p.write(",")
		p.Text = appendQuotedName(p.Text, s.Group)
		p.write(",comdat")
	}
	if s.Unique != 0 {
		p.write(",unique,")
		p.number(s.Unique)
	}
	p.line()
}

// Align prints .p2align.
func (p *Printer) Align(bytes int) {
	p.write("\t.p2align\t")
	p.number(int64(bits.TrailingZeros(uint(bytes))))
	p.line()
}

// Label prints the symbol and a colon.
func (p *Printer) Label(s stream.Symbol) { p.directive("", s, ":\n") }

// Set prints .set.
func (p *Printer) Set(s stream.Symbol, v stream.Value) { p.assign("\t.set\t", s, v) }

// Size prints .size.
func (p *Printer) Size(s stream.Symbol, v stream.Value) { p.assign("\t.size\t", s, v) }

func (p *Printer) assign(directive string, s stream.Symbol, v stream.Value) {
	p.directive(directive, s, ", ")
	p.directive("", v.Plus, "")
	if v.Minus.Kind != stream.NoSymbol {
		p.directive("-", v.Minus, "")
	}
	p.endValue(v)
}

// endValue writes what follows a value's symbols.
func (p *Printer) endValue(v stream.Value) {
	if v.IsNumber() {
		p.number(v.Addend)
	} else {
		p.Text = appendOffset(p.Text, v.Addend)
	}
	p.line()
}

// Common prints .comm.
func (p *Printer) Common(s stream.Symbol, size int64, align int) {
	p.directive("\t.comm\t", s, ",")
	p.number(size)
	p.write(",")
	p.number(int64(align))
	p.line()
}

// attributes holds what stands before and after the symbol.
var attributes = [...][2]string{
	stream.Global:           {"\t.globl\t", "\n"},
	stream.Weak:             {"\t.weak\t", "\n"},
	stream.Hidden:           {"\t.hidden\t", "\n"},
	stream.Protected:        {"\t.protected\t", "\n"},
	stream.Function:         {"\t.type\t", ",%function\n"},
	stream.Object:           {"\t.type\t", ",%object\n"},
	stream.IndirectFunction: {"\t.type\t", ",%gnu_indirect_function\n"},
}

// Mark prints the attribute's directive.
func (p *Printer) Mark(s stream.Symbol, a stream.Attribute) {
	p.directive(attributes[a][0], s, attributes[a][1])
}

// Expect makes room for as much text as such items mostly take.
func (p *Printer) Expect(bytes, values, labels int) {
	const perValue, perLabel = 48, 32
	grow.Reserve(&p.Text, bytes+bytes/2+perValue*values+perLabel*labels)
}

// Bytes prints .ascii, and .zero for a long run of zeros.
func (p *Printer) Bytes(data []byte) {
	const lineBytes, manyZeros = 256, 16
	for len(data) > 0 {
		n := len(data) - len(bytes.TrimLeft(data, "\x00"))
		if n >= manyZeros {
			p.Zeros(int64(n))
		} else {
			n = min(len(data), lineBytes)
			p.write("\t.ascii\t")
			p.Text = appendString(p.Text, data[:n])
			p.line()
		}
		data = data[n:]
	}
}

var dataDirectives = [...]string{1: "\t.byte\t", 2: "\t.short\t", 4: "\t.long\t", 8: "\t.quad\t"}

// Words prints 32-bit numbers, and then what is left.
func (p *Printer) Words(data string) {
	const wordBytes = 4
	for separator := dataDirectives[wordBytes]; len(data) >= wordBytes; separator = ", " {
		var word uint64
		for i := range wordBytes {
			if !p.description.BigEndian {
				i = wordBytes - 1 - i
			}
			word = word<<8 | uint64(data[i])
		}
		p.write(separator)
		p.write("0x")
		p.Text = strconv.AppendUint(p.Text, word, 16)
		data = data[wordBytes:]
		if len(data) < wordBytes {
			p.line()
		}
	}
	p.Bytes([]byte(data))
}

// Zeros prints .zero.
func (p *Printer) Zeros(n int64) {
	if n > 0 {
		p.write("\t.zero\t")
		p.number(n)
		p.line()
	}
}

// Data prints .byte, .short, .long or .quad.
func (p *Printer) Data(bytes int, v stream.Value) { p.SuffixedData(bytes, v, "") }

func (p *Printer) value(v stream.Value, suffix string) {
	p.symbol(v.Plus)
	p.write(suffix)
	if v.Minus.Kind != stream.NoSymbol {
		p.write("-")
		p.symbol(v.Minus)
	}
	p.endValue(v)
}

// Frame prints the event's .cfi directive.
func (p *Printer) Frame(e stream.FrameEvent) {
	directive := &stream.FrameDirectives[e.Kind]
	p.write("\t")
	p.write(directive.Name)
	separator := "\t"
	if directive.HasReg {
		p.write(separator)
		p.number(int64(e.Reg))
		separator = ", "
	}
	if directive.HasOffset {
		p.write(separator)
		p.number(e.Offset)
	}
	p.line()
}

// Personality prints .cfi_personality.
func (p *Printer) Personality(encoding uint8, s stream.Symbol) {
	p.framePointer("\t.cfi_personality\t", encoding, s)
}

// ExceptionTable prints .cfi_lsda.
func (p *Printer) ExceptionTable(encoding uint8, s stream.Symbol) {
	p.framePointer("\t.cfi_lsda\t", encoding, s)
}

func (p *Printer) framePointer(directive string, encoding uint8, s stream.Symbol) {
	p.write(directive)
	p.number(int64(encoding))
	p.directive(", ", s, "\n")
}
