package tdlang

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/tdlang/internal/record"
)

// A Value is one of [Unset], [Bit], [Bits], [Int], [String], [List], *[Dag],
// *[Record] and [Unresolved].
type Value interface {
	// String spells the value as TableGen does.
	String() string
	isValue()
}

// Unset is the value ?.
type Unset struct{}

// A Bit is 0 or 1.
type Bit bool

// Bits are a value of type bits<n>, least significant first. Each is a [Bit],
// [Unset], or [Unresolved] if it stands for a bit of an unset field.
type Bits []Value

// An Int is an integer. So are true and false, except in a field of type bit.
type Int int64

// A String is a string or a code block. Convert it to get its text: its String
// method adds quotes.
type String string

// A List is a list.
type List []Value

// A Dag is (operator:$name argument:$name, ...). Names come without the '$',
// and are empty where there is none.
type Dag struct {
	Operator Value
	Name     string
	Args     []Arg
}

// An Arg is an argument of a dag. One that is only a name has an [Unset] value.
type Arg struct {
	Value Value
	Name  string
}

// Unresolved is the text of an expression that depends on an unset field, such
// as "rd{3}" in an encoding.
type Unresolved string

func (Unset) isValue()      {}
func (Bit) isValue()        {}
func (Bits) isValue()       {}
func (Int) isValue()        {}
func (String) isValue()     {}
func (List) isValue()       {}
func (*Dag) isValue()       {}
func (*Record) isValue()    {}
func (Unresolved) isValue() {}

func (Unset) String() string        { return "?" }
func (n Int) String() string        { return strconv.FormatInt(int64(n), 10) }
func (s String) String() string     { return `"` + string(s) + `"` }
func (l List) String() string       { return "[" + commas(l) + "]" }
func (u Unresolved) String() string { return string(u) }

func (b Bit) String() string {
	if b {
		return "1"
	}
	return "0"
}

func (b Bits) String() string {
	written := slices.Clone(b)
	slices.Reverse(written)
	return "{ " + commas(written) + " }"
}

func (d *Dag) String() string {
	text := "(" + Arg{d.Operator, d.Name}.String()
	if len(d.Args) > 0 {
		text += " " + commas(d.Args)
	}
	return text + ")"
}

// String spells the argument as TableGen does.
func (a Arg) String() string {
	if a.Name == "" {
		return a.Value.String()
	}
	return a.Value.String() + ":$" + a.Name
}

func commas[T interface{ String() string }](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.String()
	}
	return strings.Join(texts, ", ")
}

// Uint64 returns the number that the bits spell, if all are known and it fits.
func (b Bits) Uint64() (n uint64, ok bool) {
	for i, v := range b {
		bit, known := v.(Bit)
		overflows := bool(bit) && i >= 64
		if !known || overflows {
			return 0, false
		}
		if bit {
			n |= 1 << i
		}
	}
	return n, true
}

func (d *Description) value(v *record.Value) Value {
	switch v.Kind {
	case record.Unset:
		return Unset{}
	case record.Bit:
		return Bit(v.Int != 0)
	case record.Int:
		return Int(v.Int)
	case record.String, record.Code:
		return String(v.Text)
	case record.Ref:
		return &d.defs[v.Record.Index]
	case record.Bits:
		return Bits(d.values(v.Args))
	case record.List:
		return List(d.values(v.Args))
	case record.Dag:
		dag := &Dag{Operator: d.value(v.Args[0]), Name: v.Args[1].Text}
		dag.Args = slices.Grow(dag.Args, len(v.Args)/2-1)
		for i := 2; i < len(v.Args); i += 2 {
			dag.Args = append(dag.Args, Arg{d.value(v.Args[i]), v.Args[i+1].Text})
		}
		return dag
	}
	return Unresolved(v.String())
}

func (d *Description) values(values []*record.Value) []Value {
	converted := make([]Value, len(values))
	for i, v := range values {
		converted[i] = d.value(v)
	}
	return converted
}
