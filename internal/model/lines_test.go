package model_test

import (
	"io/fs"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

func FuzzLineReader(f *testing.F) {
	records, err := tdlang.Config{FS: targets.FS, Fallbacks: []fs.FS{targets.FS}}.Load("RISCV.td")
	if err != nil {
		f.Fatal(err)
	}
	m, err := model.Build(records, "RISCV.td")
	if err != nil {
		f.Fatal(err)
	}
	for line, want := range map[string]string{
		"addi a0, s10, -0x10": "ADDI", "ld a0,  (sp)": "LD", "bltu a0, a1, .+8": "BRANCH", "ret": "RET",
		"addi a0, a1, 2048": "", "add a0, a1": "", "add a0, a1, fa2": "", "": "",
	} {
		f.Add(line)
		readings := m.LineReader().Read(line)
		isFound := slices.ContainsFunc(readings, func(r model.Reading) bool { return r.Inst.Name == want })
		if want == "" && len(readings) > 0 || want != "" && !isFound {
			f.Errorf("%q has %d readings, want %q", line, len(readings), want)
		}
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, r := range m.LineReader().Read(line) {
			for i, v := range r.Inst.Variables() {
				if o := r.Operands[i]; v.Immediate.Excludes(o.Imm) || v.Class != nil && !slices.Contains(v.Class.Members, o.Reg) {
					t.Errorf("%q gives %s the operand %+v", line, r.Inst.Name, o)
				}
			}
		}
	})
}
