package asm

import (
	"debug/elf"
	"strings"

	"github.com/tdgen/tdgen/internal/mc/blocks"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/runtime/target"
)

// descriptor reads the rest of a block that describes a function.
func (a *Assembler) descriptor(block *target.DescriptorBlock) {
	name := a.name()
	a.expectEnd()
	bytes, err := a.settings(block).Bytes()
	if err != nil {
		failAt(a.Pos(), "%v", err)
	}
	function := a.Named(name)
	own := a.define(name + block.Suffix)
	a.Label(own)
	a.Mark(own, stream.Object)
	a.Size(own, stream.Value{Addend: int64(len(bytes))})
	a.Describes(own, function)
	pointer := a.description.Pointer.Bytes()
	a.Bytes(bytes[:block.DistanceAt])
	a.Data(pointer, stream.Value{Plus: function, Minus: own})
	a.Bytes(bytes[block.DistanceAt+pointer:])
}

// settings reads the lines of a descriptor, and its end.
func (a *Assembler) settings(block *target.DescriptorBlock) *blocks.Descriptor {
	d := blocks.NewDescriptor(block)
	for a.nextStatement() {
		if a.atEnd() {
			continue
		}
		pos := a.pos()
		name := a.word()
		if name == block.End {
			return d
		}
		if err := d.Set(name, a.number); err != nil {
			failAt(pos, "%v", err)
		}
		a.expectEnd()
	}
	failAt(a.Pos(), "this has no %s", block.End)
	return nil
}

// noteBlock reads the rest of a block that holds a YAML document.
func (a *Assembler) noteBlock(block *target.NoteBlock) {
	body := a.block(nil, []string{block.End})
	var document strings.Builder
	var lineStarts []int
	at := 0
	for line := range strings.Lines(body.text) {
		lineStarts = append(lineStarts, at)
		at += len(line)
		// A comment starts even within quotes.
		line, _, _ = strings.Cut(line, a.description.Syntax.Comment)
		document.WriteString(strings.TrimRight(line, " \t\r\n"))
		document.WriteByte('\n')
	}
	packed, fault := blocks.Pack(document.String())
	if fault != nil {
		if 1 <= fault.Line && fault.Line <= len(lineStarts) {
			at = min(at, lineStarts[fault.Line-1]+max(fault.Column-1, 0))
		}
		failAt(body.posOf(at), "%v", fault)
	}
	a.Note(&stream.Section{Name: block.Section, Type: elf.SHT_NOTE, Flags: elf.SHF_ALLOC}, block.Owner, block.Type, packed)
}
