package bitstest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/runtime/target"
)

// The symbols that samples know: one that is not defined, and the start of the sample.
const (
	symbolName = "sym"
	undefined  = 1
	start      = 2
)

// piece is the bytes of a sample, with a line for each relocation.
type piece struct {
	bytes       []byte
	relocations []string
}

func relocationText(offset int, kind uint32, isUndefined bool, addend int64) string {
	if isUndefined {
		return fmt.Sprintf("type %d at %d, to a symbol%+d", kind, offset, addend)
	}
	return fmt.Sprintf("type %d at %d, to a label", kind, offset)
}

type assembler struct {
	description *target.Description
	parser      *encode.Parser
	encoder     encode.Encoder
	features    target.FeatureSet
}

func newAssembler(d *target.Description, features target.FeatureSet) *assembler {
	a := &assembler{description: d, parser: encode.NewParser(d), features: features}
	a.encoder.Reset(d, features)
	return a
}

// Expressions reads the symbol sym or a dot, or neither, and then a sum of numbers.
func Expressions(text string) (value encode.Value, length int) {
	switch word := encode.FirstWord(text); word {
	case symbolName:
		value, length = encode.Value{Kind: encode.Symbol, Symbol: undefined}, len(word)
	case ".":
		value, length = encode.Value{Kind: encode.Symbol, Symbol: start}, len(word)
	}
	for {
		rest, negative := strings.CutPrefix(text[length:], "-")
		rest, positive := strings.CutPrefix(rest, "+")
		word := encode.FirstWord(rest)
		n, err := strconv.ParseUint(word, 0, 64)
		if err != nil || length > 0 && !negative && !positive {
			return value, length
		}
		if negative {
			n = -n
		}
		value.Offset += int64(n)
		length = len(text) - len(rest) + len(word)
	}
}

func (a *assembler) assemble(text string) (piece, error) {
	statement, err := a.parser.Parse(text, a.features, Expressions)
	if err != nil {
		return piece{}, err
	}
	return a.grow(func(code *encode.Code, reach encode.Reach) error { return a.encoder.Statement(code, statement, reach) })
}

// grow encodes with more and more reach until all fixups fit. A block is taken to be the sample's start.
func (a *assembler) grow(appendTo func(*encode.Code, encode.Reach) error) (piece, error) {
	var reach encode.Reach
	for {
		var code encode.Code
		if err := appendTo(&code, reach); err != nil {
			return piece{}, err
		}
		tried := reach
		p := piece{bytes: code.Bytes}
		for _, f := range code.Fixups {
			field := encode.FieldAt(a.description, f.Site)
			isUndefined := f.Value.Kind == encode.External || f.Value.Kind == encode.Symbol && f.Value.Symbol == undefined
			distance := f.Value.Offset - int64(f.At)
			if f.Value.Kind == encode.Local {
				distance += int64(f.Value.Symbol)
			}
			switch {
			case field.Short && isUndefined || field.InPlace && !isUndefined && !field.Fits(distance):
				reach = field.Longer()
			case field.InPlace && !isUndefined:
				field.Patch(code.Bytes[f.At:], distance)
			default:
				p.relocations = append(p.relocations, relocationText(f.At, field.Relocation, isUndefined, f.Value.Offset))
			}
		}
		if reach == tried {
			return p, nil
		}
	}
}
