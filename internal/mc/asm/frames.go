package asm

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/mc/stream"
)

func addFrameDirectives(add func(string, handler)) {
	for kind, directive := range &stream.FrameDirectives {
		add(directive.Name, func(a *Assembler) { a.frameEvent(stream.FrameEventKind(kind)) })
	}
	add(".cfi_personality", func(a *Assembler) { a.framePointer(a.Personality) })
	add(".cfi_lsda", func(a *Assembler) { a.framePointer(a.ExceptionTable) })
	add(".cfi_escape", func(a *Assembler) {
		a.list(func() { a.FrameBytes([]byte{byte(a.numberIn(math.MinInt8, math.MaxUint8))}) })
	})
	add(".cfi_sections", func(a *Assembler) {
		if !a.accept(".eh_frame") || !a.atEnd() {
			a.failf("unwind tables outside .eh_frame are not supported")
		}
	})
}

func (a *Assembler) frameEvent(kind stream.FrameEventKind) {
	directive := &stream.FrameDirectives[kind]
	e := stream.FrameEvent{Kind: kind}
	if directive.HasReg {
		e.Reg = a.dwarfNumber()
	}
	if directive.HasReg && directive.HasOffset {
		a.expect(",")
	}
	if kind == stream.InRegister {
		e.Offset = int64(a.dwarfNumber())
	} else if directive.HasOffset {
		e.Offset = a.number()
	}
	a.Frame(e)
	if kind == stream.StartFrame && a.accept("simple") {
		a.SimpleFrame()
	}
}

// dwarfNumber reads a register, by any of its names or by its number. The sign before a name may be left out.
func (a *Assembler) dwarfNumber() int {
	d := a.description
	start := a.at
	field := a.field()
	matches := func(name string) bool {
		return name != "" && (name == field || !isNameByte(name[0]) && name[1:] == field)
	}
	if matches(d.Objects.ReturnName) {
		return d.Objects.ReturnColumn
	}
	for _, class := range d.Classes {
		if reg := slices.IndexFunc(class.Names, matches); reg >= 0 {
			return d.Registers[reg].DwarfNumber
		}
	}
	a.at = start
	return int(a.numberIn(0, math.MaxInt32))
}

// framePointer reads ENCODING, SYMBOL, or the encoding that stands for no pointer.
func (a *Assembler) framePointer(set func(encoding uint8, s stream.Symbol)) {
	const omitted = 0xff
	if encoding := a.numberIn(0, omitted); encoding != omitted {
		a.expect(",")
		set(uint8(encoding), a.Named(a.name()))
	}
}
