package record

import (
	"io"
	"maps"
	"slices"
	"strings"
)

// WriteText writes the classes and defs as llvm-tblgen --print-records does.
func (w *World) WriteText(out io.Writer) error {
	p := printer{newOutput(out)}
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
	return p.flush()
}

func (w *World) defsByName() []*Record {
	defs := slices.Clone(w.Order)
	slices.SortFunc(defs, func(a, b *Record) int { return strings.Compare(a.Name.Text, b.Name.Text) })
	return defs
}

func (v *Value) String() string {
	p := printer{&output{}}
	p.value(v)
	return string(p.buffer)
}

const briefLength = 120

// Brief is String for a message: it cuts a long value short.
func (v *Value) Brief() string {
	var text prefixWriter
	p := printer{&output{sink: &text, limit: briefLength}}
	p.value(v)
	p.flush()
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

func (w *prefixWriter) Write(text []byte) (int, error) {
	*w = append(*w, text[:min(len(text), briefLength+1)]...)
	return 0, io.ErrShortWrite
}

// A printer spells records and values as llvm-tblgen does.
type printer struct{ *output }

func (p printer) typ(t *Type) {
	switch t.Kind {
	case BitsType:
		p.text("bits<")
		p.number(int64(t.Width))
		p.char('>')
	case ListType:
		p.text("list<")
		p.typ(t.Element)
		p.char('>')
	default:
		p.text(t.String())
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
		p.text(" ")
		p.text(class.Name.Text)
	}
	p.text("\n")
	for _, field := range r.Fields {
		if field.Loose {
			p.fieldLine("  field ", field)
		}
	}
	for _, field := range r.Fields {
		if !field.Loose {
			p.fieldLine("  ", field)
		}
	}
	p.text("}\n")
}

func (p printer) fieldLine(prefix string, f Field) {
	p.text(prefix)
	p.field(f)
	p.text(";\n")
}

func (p printer) field(f Field) {
	if f.Value.Kind == Code {
		p.text("code")
	} else {
		p.typ(f.Type)
	}
	p.text(" ")
	p.text(f.Name.Text)
	p.text(" = ")
	p.value(f.Value)
}

func (p printer) value(v *Value) {
	if !p.ready() {
		return
	}
	switch v.Kind {
	case Unset:
		p.text("?")
	case Bit, Int:
		p.number(v.Int)
	case String:
		p.text(`"`)
		p.text(v.Text)
		p.text(`"`)
	case Code:
		p.text("[{")
		p.text(v.Text)
		p.text("}]")
	case Ref:
		p.text(v.Record.NameText())
	case AnonymousName:
		p.text("anonymous_")
		p.number(v.Int)
	case Var:
		p.text(v.Args[0].Text)
	case Bits:
		p.text("{ ")
		for i, bit := range slices.Backward(v.Args) {
			if bit.Kind == Bit {
				p.number(bit.Int)
			} else {
				p.value(bit)
			}
			if i > 0 {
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
		p.text("{")
		p.number(v.Int)
		p.text("}")
	case FieldOf:
		p.value(v.Args[0])
		p.text(".")
		p.text(v.Args[1].Text)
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
			p.text(":$")
			p.text(label.Text)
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
