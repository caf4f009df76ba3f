package record

import (
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// WriteJSON streams the defs in the format of llvm-tblgen --dump-json.
func (w *World) WriteJSON(out io.Writer, files *source.Set) error {
	e := &encoder{output: newOutput(out), files: files, places: map[source.Pos]string{}}
	e.printable = printer{newOutput(escaper{e.output})}
	defs := w.defsByName()
	members := map[*Record][]*Record{}
	for _, def := range defs {
		for class := range def.Superclasses {
			members[class] = append(members[class], def)
		}
	}
	e.text(`{"!instanceof":{`)
	for i, name := range slices.Sorted(maps.Keys(w.Classes)) {
		e.comma(i)
		e.quoted(name)
		e.text(":[")
		for j, def := range members[w.Classes[name]] {
			e.comma(j)
			e.quoted(def.Name.Text)
		}
		e.char(']')
	}
	e.text(`},"!tablegen_json_version":1`)
	for _, def := range defs {
		e.def(def)
	}
	e.text("}\n")
	return e.flush()
}

// An encoder writes JSON directly: encoding/json would first build all of it.
type encoder struct {
	*output
	printable printer // Escapes what it prints into output.
	files     *source.Set
	places    map[source.Pos]string
}

// comma comes before element i of an array.
func (e *encoder) comma(i int) {
	if i > 0 {
		e.char(',')
	}
}

func (e *encoder) key(name string) {
	e.char(',')
	e.quoted(name)
	e.char(':')
}

func (e *encoder) def(r *Record) {
	e.key(r.Name.Text)
	e.text(`{"!anonymous":`)
	e.text(strconv.FormatBool(r.Anonymous))
	e.text(`,"!fields":[`)
	n := 0
	for _, field := range r.Fields {
		if field.Loose {
			e.comma(n)
			e.quoted(field.Name.Text)
			n++
		}
	}
	e.text(`],"!locs":[`)
	e.location(r.Pos)
	e.origins(r.Origin)
	e.text(`],"!name":`)
	e.quoted(r.Name.Text)
	e.text(`,"!superclasses":[`)
	n = 0
	for class := range r.Superclasses {
		e.comma(n)
		e.quoted(class.Name.Text)
		n++
	}
	e.char(']')
	for _, field := range r.Fields {
		e.key(field.Name.Text)
		e.value(field.Value)
	}
	e.char('}')
}

// origins writes the places of the defms that made a record, innermost first.
func (e *encoder) origins(o *Origin) {
	for o != nil && !o.Listed {
		o = o.Inner
	}
	if o != nil {
		e.origins(o.Inner)
		e.char(',')
		e.location(o.Pos)
	}
}

func (e *encoder) location(pos source.Pos) {
	if e.places[pos] == "" {
		file := e.files.File(pos)
		line, _, _ := file.Locate(pos)
		e.places[pos] = filepath.Base(file.Name) + ":" + strconv.Itoa(line)
	}
	e.quoted(e.places[pos])
}

func (e *encoder) value(v *Value) {
	if !e.ready() {
		return
	}
	switch v.Kind {
	case Unset:
		e.text("null")
	case Bit, Int:
		e.number(v.Int)
	case String, Code:
		e.quoted(v.Text)
	case Bits, List:
		e.char('[')
		for i, element := range v.Args {
			e.comma(i)
			e.value(element)
		}
		e.char(']')
	default:
		e.char('{')
		e.members(v)
		e.text(`,"printable":"`)
		e.printable.value(v)
		e.printable.flush()
		e.text(`"}`)
	}
}

// members writes what the object for v has besides its printed form.
func (e *encoder) members(v *Value) {
	switch {
	case v.Kind == Ref:
		e.text(`"kind":"def","def":`)
		e.quoted(v.Record.Name.Text)
	case v.Kind == Var:
		e.text(`"kind":"var","var":`)
		e.quoted(v.Args[0].Text)
	case v.Kind == BitOf && v.Args[0].Kind == Var:
		e.text(`"kind":"varbit","var":`)
		e.quoted(v.Args[0].Args[0].Text)
		e.text(`,"index":`)
		e.number(v.Int)
	case v.Kind == Dag:
		e.text(`"kind":"dag","operator":`)
		e.value(v.Args[dagOperator])
		if label := v.Args[dagLabel]; label.Kind != Unset {
			e.key("name")
			e.value(label)
		}
		e.text(`,"args":[`)
		for i := dagArgs; i < len(v.Args); i += 2 {
			e.comma(i - dagArgs)
			e.char('[')
			e.value(v.Args[i])
			e.char(',')
			e.value(v.Args[i+1])
			e.char(']')
		}
		e.char(']')
	default:
		e.text(`"kind":"complex"`)
	}
}

func (e *encoder) quoted(text string) {
	e.char('"')
	e.buffer = appendEscaped(e.buffer, text)
	e.ready()
	e.char('"')
}

// An escaper writes the inside of a JSON string.
type escaper struct{ *output }

func (e escaper) Write(text []byte) (int, error) {
	e.buffer = appendEscaped(e.buffer, text)
	e.ready()
	return len(text), e.err
}

func appendEscaped[Text string | []byte](out []byte, text Text) []byte {
	const hex = "0123456789abcdef"
	plain := 0 // Where the run of bytes that need no escape starts.
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			continue
		}
		if _, size := utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))])); size > 1 {
			i += size - 1
			continue
		}
		out = append(out, text[plain:i]...)
		plain = i + 1
		switch {
		case c >= utf8.RuneSelf:
			out = utf8.AppendRune(out, utf8.RuneError)
		case c == '\n':
			out = append(out, `\n`...)
		case c == '\t':
			out = append(out, `\t`...)
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			out = append(out, '\\', c)
		}
	}
	return append(out, text[plain:]...)
}
