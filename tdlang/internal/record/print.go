package record

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// WriteText writes the classes and defs as llvm-tblgen --print-records does.
func (w *World) WriteText(out io.Writer) error {
	buffer := bufio.NewWriterSize(out, 64<<10)
	p := printer{buffer}
	p.text("------------- Classes -----------------\n")
	for _, name := range slices.Sorted(maps.Keys(w.Classes)) {
		p.text("class ")
		p.record(w.Classes[name])
	}
	p.text("------------- Defs -----------------\n")
	for _, def := range w.defsByName() {
		p.text("def ")
		p.record(def)
	}
	return buffer.Flush()
}

func (w *World) defsByName() []*Record {
	defs := slices.Clone(w.Order)
	slices.SortFunc(defs, func(a, b *Record) int { return strings.Compare(a.Name.Text, b.Name.Text) })
	return defs
}

func (v *Value) String() string {
	var text strings.Builder
	printer{&text}.value(v)
	return text.String()
}

const briefLength = 120

// Brief is String for a message: it cuts a long value short.
func (v *Value) Brief() string {
	var text prefixWriter
	printer{&text}.value(v)
	return brief(string(text))
}

// Typed is Brief with the value's type.
func (v *Value) Typed() string {
	switch {
	case v.Kind == Unset:
		return "?"
	case v.Type.Kind == RecordType && len(v.Type.Classes) == 0:
		return v.Brief() + ", a record of no class"
	}
	return v.Brief() + " of type " + brief(v.Type.String())
}

func brief(text string) string {
	if len(text) > briefLength {
		text = strings.ToValidUTF8(text[:briefLength], "") + "..."
	}
	return strings.ReplaceAll(text, "\n", `\n`)
}

// A prefixWriter keeps enough for brief, and then stops the printer.
type prefixWriter []byte

func (w *prefixWriter) WriteString(s string) (int, error) {
	if len(*w) > briefLength {
		return 0, io.ErrShortWrite
	}
	*w = append(*w, s[:min(len(s), briefLength+1)]...)
	return len(s), nil
}

// A printer's writer remembers its own errors.
type printer struct{ out io.StringWriter }

func (p printer) text(parts ...string) {
	for _, part := range parts {
		p.out.WriteString(part)
	}
}

func (p printer) record(r *Record) {
	p.text(r.NameText())
	if r.Template != nil && len(r.Params) > 0 {
		separator := "<"
		for _, param := range r.Params {
			p.text(separator)
			p.field(param)
			separator = ", "
		}
		p.text(">")
	}
	p.text(" {")
	if len(r.Parents) > 0 {
		p.text("\t//")
	}
	for class := range r.Superclasses {
		p.text(" ", class.Name.Text)
	}
	p.text("\n")
	for _, indent := range []string{"  field ", "  "} {
		for _, field := range r.Fields {
			if field.Loose == (indent != "  ") {
				p.text(indent)
				p.field(field)
				p.text(";\n")
			}
		}
	}
	p.text("}\n")
}

func (p printer) field(f Field) {
	if f.Value.Kind == Code {
		p.text("code")
	} else {
		p.text(f.Type.String())
	}
	p.text(" ", f.Name.Text, " = ")
	p.value(f.Value)
}

func (p printer) value(v *Value) {
	if _, err := p.out.WriteString(""); err != nil {
		return
	}
	switch v.Kind {
	case Unset:
		p.text("?")
	case Bit, Int:
		p.text(strconv.FormatInt(v.Int, 10))
	case String:
		p.text(`"`, v.Text, `"`)
	case Code:
		p.text("[{", v.Text, "}]")
	case Ref:
		p.text(v.Record.NameText())
	case AnonymousName:
		p.text("anonymous_", strconv.FormatInt(v.Int, 10))
	case Var:
		p.text(v.Args[0].Text)
	case Bits:
		p.text("{ ")
		for i, bit := range slices.Backward(v.Args) {
			if p.value(bit); i > 0 {
				p.text(", ")
			}
		}
		p.text(" }")
	case List:
		p.sequence("[", v.Args, "]")
	case Dag:
		p.dag(v)
	case BitOf:
		p.value(v.Args[0])
		p.text("{", strconv.FormatInt(v.Int, 10), "}")
	case FieldOf:
		p.value(v.Args[0])
		p.text(".", v.Args[1].Text)
	case Element, Slice:
		p.value(v.Args[0])
		p.sequence("[", v.Args[1:], "]")
	case Span:
		p.value(v.Args[0])
		p.sequence("...", v.Args[1:], "")
	case Instance:
		p.text(v.Record.Name.Text)
		p.pairs("<", v.Args, ">")
	default:
		p.operation(v)
	}
}

func (p printer) sequence(open string, values []*Value, end string) {
	p.text(open)
	for i, v := range values {
		if i > 0 {
			p.text(", ")
		}
		p.value(v)
	}
	p.text(end)
}

func (p printer) pairs(open string, values []*Value, end string) {
	p.text(open)
	for i, v := range values {
		if i%2 == 1 {
			p.text(": ")
		} else if i > 0 {
			p.text(", ")
		}
		p.value(v)
	}
	p.text(end)
}

func (p printer) dag(v *Value) {
	for i := 0; i < len(v.Args); i += 2 {
		switch i {
		case dagOperator:
			p.text("(")
		case dagArgs:
			p.text(" ")
		default:
			p.text(", ")
		}
		p.value(v.Args[i])
		if label := v.Args[i+1]; label.Kind != Unset {
			p.text(":$", label.Text)
		}
	}
	p.text(")")
}

func (p printer) operation(v *Value) {
	p.text(OperatorNames[v.Kind])
	switch v.Kind {
	case Cond:
		p.pairs("(", v.Args, ")")
	case Cast, GetDagArg:
		p.sequence("<"+v.Type.String()+">(", v.Args, ")")
	case IsA, Exists, Instances:
		p.sequence("<"+v.Args[1].Type.String()+">(", v.Args[:1], ")")
	case Foreach, Filter:
		p.sequence("("+v.Args[0].Text+", ", v.Args[1:], ")")
	case Foldl:
		p.sequence("(", v.Args[:2], ", ")
		p.sequence(v.Args[2].Text+", "+v.Args[3].Text+", ", v.Args[4:], ")")
	default:
		p.sequence("(", v.Args, ")")
	}
}
