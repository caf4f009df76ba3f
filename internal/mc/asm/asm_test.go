package asm

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/internal/mc/stream"
)

// Text among other items shares their section, their unwind table and the module's symbols, also across pieces.
func TestTextAmongOtherItems(t *testing.T) {
	d := x86.Backend.Description
	mod := &module.Module{Symbols: []module.Symbol{{}, {Name: "f", Linkage: module.Internal}, {Name: "v", Linkage: module.Private}}}
	a := New(d)
	a.Section(&stream.Text)
	a.Label(stream.Of(1))
	a.Frame(stream.FrameEvent{Kind: stream.StartFrame})
	a.Bytes([]byte{0xaa})
	a.Assembly("1: jmp f\n.cfi_adjust_cfa_offset 8\n.pushsection notes; .byte later - f; .popsection")
	a.Bytes([]byte{0xbb})
	a.Assembly("jmp 1b; jmp .Lv")
	a.Frame(stream.FrameEvent{Kind: stream.EndFrame})
	first := a.Take()
	a.Assembly("1: later:")
	a.Label(stream.Of(2))
	o := object.Join(d, "", mod, []*object.Piece{first, a.Take()})

	got := map[string][]byte{}
	for _, s := range o.Sections {
		got[s.Name] = s.Bytes
	}
	// The table ends with a step of three bytes, the new offset, and no padding.
	got[".eh_frame"] = got[".eh_frame"][len(got[".eh_frame"])-3:]
	want := map[string][]byte{
		".text":     {0xaa, 0xeb, 0xfd, 0xbb, 0xeb, 0xfb, 0xeb, 0x00},
		"notes":     {8},
		".eh_frame": {0x43, 0x0e, 16},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
