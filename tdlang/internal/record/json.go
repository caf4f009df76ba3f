package record

import (
	"bufio"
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
	e := encoder{bufio.NewWriterSize(out, 64<<10), files}
	defs := w.defsByName()
	members := map[*Record][]*Record{}
	for _, def := range defs {
		for class := range def.Superclasses {
			members[class] = append(members[class], def)
		}
	}
	e.WriteString(`{"!instanceof":{`)
	for i, name := range slices.Sorted(maps.Keys(w.Classes)) {
		e.comma(i)
		e.quoted(name)
		e.WriteString(":[")
		for j, def := range members[w.Classes[name]] {
			e.comma(j)
			e.quoted(def.Name.Text)
		}
		e.WriteByte(']')
	}
	e.WriteString(`},"!tablegen_json_version":1`)
	for _, def := range defs {
		e.def(def)
	}
	e.WriteString("}\n")
	return e.Flush()
}

// An encoder writes JSON directly: encoding/json would first build all of it.
type encoder struct {
	*bufio.Writer
	files *source.Set
}

// comma comes before element i of an array.
func (e encoder) comma(i int) {
	if i > 0 {
		e.WriteByte(',')
	}
}

func (e encoder) key(name string) {
	e.WriteByte(',')
	e.quoted(name)
	e.WriteByte(':')
}

func (e encoder) def(r *Record) {
	e.key(r.Name.Text)
	e.WriteString(`{"!anonymous":`)
	e.WriteString(strconv.FormatBool(r.Anonymous))
	e.WriteString(`,"!fields":[`)
	n := 0
	for _, field := range r.Fields {
		if field.Loose {
			e.comma(n)
			e.quoted(field.Name.Text)
			n++
		}
	}
	e.WriteString(`],"!locs":[`)
	e.location(r.Pos)
	for _, origin := range r.Origins() {
		if origin.Listed {
			e.WriteByte(',')
			e.location(origin.Pos)
		}
	}
	e.WriteString(`],"!name":`)
	e.quoted(r.Name.Text)
	e.WriteString(`,"!superclasses":[`)
	n = 0
	for class := range r.Superclasses {
		e.comma(n)
		e.quoted(class.Name.Text)
		n++
	}
	e.WriteByte(']')
	for _, field := range r.Fields {
		e.key(field.Name.Text)
		e.value(field.Value)
	}
	e.WriteByte('}')
}

func (e encoder) location(pos source.Pos) {
	file := e.files.File(pos)
	line, _, _ := file.Locate(pos)
	e.quoted(filepath.Base(file.Name) + ":" + strconv.Itoa(line))
}

func (e encoder) value(v *Value) {
	switch v.Kind {
	case Unset:
		e.WriteString("null")
	case Bit, Int:
		e.WriteString(strconv.FormatInt(v.Int, 10))
	case String, Code:
		e.quoted(v.Text)
	case Bits, List:
		e.WriteByte('[')
		for i, element := range v.Args {
			e.comma(i)
			e.value(element)
		}
		e.WriteByte(']')
	default:
		e.WriteByte('{')
		e.members(v)
		e.WriteString(`,"printable":"`)
		printer{escaper(e)}.value(v)
		e.WriteString(`"}`)
	}
}

// members writes what the object for v has besides its printed form.
func (e encoder) members(v *Value) {
	switch {
	case v.Kind == Ref:
		e.WriteString(`"kind":"def","def":`)
		e.quoted(v.Record.Name.Text)
	case v.Kind == Var:
		e.WriteString(`"kind":"var","var":`)
		e.quoted(v.Args[0].Text)
	case v.Kind == BitOf && v.Args[0].Kind == Var:
		e.WriteString(`"kind":"varbit","var":`)
		e.quoted(v.Args[0].Args[0].Text)
		e.WriteString(`,"index":`)
		e.WriteString(strconv.FormatInt(v.Int, 10))
	case v.Kind == Dag:
		e.WriteString(`"kind":"dag","operator":`)
		e.value(v.Args[dagOperator])
		if label := v.Args[dagLabel]; label.Kind != Unset {
			e.key("name")
			e.value(label)
		}
		e.WriteString(`,"args":[`)
		for i := dagArgs; i < len(v.Args); i += 2 {
			e.comma(i - dagArgs)
			e.WriteByte('[')
			e.value(v.Args[i])
			e.WriteByte(',')
			e.value(v.Args[i+1])
			e.WriteByte(']')
		}
		e.WriteByte(']')
	default:
		e.WriteString(`"kind":"complex"`)
	}
}

func (e encoder) quoted(text string) {
	e.WriteByte('"')
	escaper(e).WriteString(text)
	e.WriteByte('"')
}

// An escaper writes the inside of a JSON string.
type escaper encoder

func (e escaper) WriteString(text string) (int, error) {
	const hex = "0123456789abcdef"
	plain := 0 // Where the run of bytes that need no escape starts.
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			continue
		}
		if _, size := utf8.DecodeRuneInString(text[i:]); size > 1 {
			i += size - 1
			continue
		}
		e.Writer.WriteString(text[plain:i])
		plain = i + 1
		switch {
		case c >= utf8.RuneSelf:
			e.WriteRune(utf8.RuneError)
		case c == '\n':
			e.Writer.WriteString(`\n`)
		case c == '\t':
			e.Writer.WriteString(`\t`)
		case c < ' ':
			e.Writer.WriteString(`\u00` + hex[c>>4:][:1] + hex[c&15:][:1])
		default:
			e.WriteByte('\\')
			e.WriteByte(c)
		}
	}
	_, err := e.Writer.WriteString(text[plain:])
	return len(text), err
}
