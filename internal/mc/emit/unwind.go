package emit

import "github.com/tdgen/tdgen/internal/core/mir"

// frameDirectives holds how each kind of event is written.
var frameDirectives = [...]struct {
	name              string
	hasReg, hasOffset bool
}{
	mir.DefineCFA:       {"\t.cfi_def_cfa\t", true, true},
	mir.DefineCFAOffset: {"\t.cfi_def_cfa_offset\t", false, true},
	mir.SaveRegister:    {"\t.cfi_offset\t", true, true},
	mir.RestoreRegister: {"\t.cfi_restore\t", true, false},
	mir.RememberState:   {"\t.cfi_remember_state", false, false},
	mir.RestoreState:    {"\t.cfi_restore_state", false, false},
}

func (e *Emitter) frameEvents(out []byte, events []mir.FrameEvent) []byte {
	for _, event := range events {
		directive := &frameDirectives[event.Kind]
		out = append(out, directive.name...)
		if directive.hasReg {
			out = appendInt(out, int64(e.description.Registers[event.Reg].DwarfNumber))
		}
		if directive.hasReg && directive.hasOffset {
			out = append(out, ", "...)
		}
		if directive.hasOffset {
			out = appendInt(out, event.Offset)
		}
		out = append(out, '\n')
	}
	return out
}
