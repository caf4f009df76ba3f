package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// runOnRISCV runs a command on the shipped description with one more line.
func runOnRISCV(t *testing.T, line string, args ...string) (status int, output string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "More.td")
	if err := os.WriteFile(file, []byte("include \"RISCV.td\"\n"+line+" { let Selected = false; }\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	status = Main(append(args, file), nil, &out, &out)
	return status, out.String()
}

func TestConformCommand(t *testing.T) {
	for _, tool := range []string{"riscv64-linux-gnu-as", "riscv64-linux-gnu-ld", "qemu-riscv64"} {
		testtool.Need(t, tool)
	}
	const shift = `def X : Inst<"sra $d, $a, $b", [(set GPR:$d, (lshr GPR:$a, (and GPR:$b, 63)))]>`
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"-inst X", 1, `More.td:2:5: error: X, as "sra `},
		{"-inst SRL -inst TLSLocal", 0, "behaviour: 1 agree, 0 differ, 1 not tried"},
		{"-inst SRL -inst TLSLocal -strict", 1, "not tried, as it needs thread-local storage: TLSLocal"},
		{"-inst SRL -link none", 1, "nothing was tried"},
		{"-inst SRL -run false", 1, "the behaviour could not be tried"},
		{"-inst SRLL", 1, "there is no instruction 'SRLL'"},
	} {
		status, output := runOnRISCV(t, shift, strings.Fields("conform -assemble none "+c.args)...)
		if status != c.status || !strings.Contains(output, c.want) {
			t.Errorf("%s: got status %d and\n%s\nwant %d and %q", c.args, status, output, c.status, c.want)
		}
	}
}

func TestSequencesAreHeldAgainstTheirParts(t *testing.T) {
	const sum = `(add (add GPR:$a, GPR:$b), GPR:$c))]>`
	for _, c := range []struct {
		name, line, args string
		status           int
		want             string
	}{
		{"right", `def X : Inst<"add $d, $a, $b\nadd $d, $d, $c", [(set (early GPR:$d), ` + sum,
			"prove;-rule;$d of X from its parts", 0, "1 proved"},
		{"wrong part", `def X : Inst<"add $d, $a, $b\nsub $d, $d, $c", [(set (early GPR:$d), ` + sum,
			"prove;-rule;$d of X from its parts", 1, "1 refuted"},
		{"not early", `def X : Inst<"add $d, $a, $b\nadd $d, $d, $c", [(set GPR:$d, ` + sum,
			"prove;-rule;$d of X from its parts with $c in $d", 1, "1 refuted"},
		{"hidden register", `def X : Inst<"add t2, $a, $b\nadd $d, t2, $c", [(set GPR:$d, ` + sum,
			"check", 1, "T2, which is neither"},
		{"changed input", `def X : Inst<"add $a, $a, $b\nadd $d, $a, $c", [(set GPR:$d, ` + sum,
			"check", 1, "writes $a, which is neither"},
		{"no meaning", `def X : Inst<"auipc $d, 0\nsub $d, $d, $d", [(set GPR:$d, 0)]>`,
			"prove", 0, `not proved from its parts: X: no instruction with a meaning has the text "auipc $d, 0"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			status, output := runOnRISCV(t, c.line, strings.Split(c.args, ";")...)
			if status != c.status || !strings.Contains(output, c.want) {
				t.Errorf("got status %d and\n%s\nwant %d and %q", status, output, c.status, c.want)
			}
		})
	}
}
