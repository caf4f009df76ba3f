package conform

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// useAssembler makes the oracle's command name LLVM's assembler where it is installed.
func useAssembler(t *testing.T, options *Options) {
	options.Oracle.Assemble = strings.Replace(options.Oracle.Assemble, "llvm-mc-22", testtool.Need(t, "llvm-mc"), 1)
}

func TestShippedBits(t *testing.T) {
	for _, file := range []string{"X86.td", "RISCV.td", "AArch64.td", "AMDGPU.td"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			m, options := load(t, file)
			useAssembler(t, &options)
			findings, err := Bits(m, options)
			wantAgreement(t, findings, err, "no text was found for which our assembler takes this form",
				"the outside assembler takes another form for its text", "the Oracle calls its texts Unlike")
			untried := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Verdict != NotTried })
			if len(untried) > len(findings)/25 {
				t.Errorf("%d of %d forms were not tried", len(untried), len(findings))
			}
		})
	}
}

func TestWrongBitsAreCaught(t *testing.T) {
	t.Parallel()
	m, options := load(t, "RISCV.td", `"srl"`, `"sra"`, `"sra"`, `"srl"`, `"mulhu $`, `"mulhx $`)
	useAssembler(t, &options)
	options.Only = []string{"SRL", "SRA", "MULHU"}
	findings, err := Bits(m, options)
	if err != nil {
		t.Fatal(err)
	}
	wantDifference(t, findings, "SRL", `the bits of "sra `)
	wantDifference(t, findings, "SRA", `the bits of "srl `)
	wantDifference(t, findings, "MULHU", "the outside assembler refuses")
}

func TestComplaintsWithoutALineAreTracedToTheirForm(t *testing.T) {
	t.Parallel()
	m, options := load(t, "RISCV.td")
	useAssembler(t, &options)
	options.Oracle.Assemble = "! grep -q '^mulhu ' $in && " + options.Oracle.Assemble
	options.Only = []string{"SRL", "MULHU"}
	findings, err := Bits(m, options)
	if err != nil {
		t.Fatal(err)
	}
	wantDifference(t, findings, "MULHU", "the outside assembler refuses")
	wantAgreement(t, slices.DeleteFunc(findings, func(f Finding) bool { return f.Record.Name() != "SRL" }), nil)
}

func TestAWarningBesideAnErrorRefusesNothing(t *testing.T) {
	t.Parallel()
	options := Options{Dir: t.TempDir(), Oracle: Oracle{Timeout: time.Minute}}
	l := &listing{}
	l.add("first")
	l.owner = 1
	l.add("second")
	_, refused, err := options.translate(`printf '%s\n' "$in:1:1: warning: odd" "$in:2:1: error: wrong" >&2; false`, l)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(map[int]string{1: "error: wrong"}, refused); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
