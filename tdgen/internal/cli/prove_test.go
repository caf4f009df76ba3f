package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// project is a description that adds some lines to a shipped target.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T, lines string) project {
	p := project{t, t.TempDir()}
	p.describe(lines)
	return p
}

func (p project) describe(lines string) { p.write("Mine.td", "include \"RISCV.td\"\n"+lines+"\n") }

func (p project) write(name, text string) {
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666); err != nil {
		p.Fatal(err)
	}
}

// read returns nothing for a file that is not there.
func (p project) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(text)
}

// expect runs a command, and returns all that it prints.
func (p project) expect(wantStatus int, want string, args ...string) string {
	p.Helper()
	if args[0] == "gen" {
		args = append(args, "-o", filepath.Join(p.dir, "out"))
	}
	status, stdout, stderr := tdgen(append(args, filepath.Join(p.dir, "Mine.td"))...)
	if status != wantStatus || !strings.Contains(stdout+stderr, want) {
		p.Fatalf("%v exits with %d, want %d and %q:\n%s%s", args, status, wantStatus, want, stdout, stderr)
	}
	return stdout + stderr
}

const (
	rightRule = `def mine : Combine<(add (and $x, $y), (xor $x, $y)), (or $x, $y)>;`
	wrongRule = `def mine : Combine<(add (and $x, $y), (xor $x, $y)), (add $x, $y)>;`
	floatRule = `def other : Combine<(fmul (fneg f32:$x), 2), (fmul $x, -2)>;`
	// It is wrong for one input in a billion.
	rareFault = `def mine : Combine<(udiv i32:$x, 1000000007), (lshr (mulhu $x, 0x89705f32), 29)>`
	hardRule  = `def mine : Combine<(udiv i64:$x, 3), (lshr (mulhu $x, 0xAAAAAAAAAAAAAAAB), 1)>`
)

func TestGenStoresWhatItJudges(t *testing.T) {
	p := newProject(t, "")
	p.expect(0, "", "gen")
	if text := p.read("Mine.proofs"); text != "" {
		t.Errorf("the built-in verdicts did not serve:\n%s", text)
	}
	p.describe(rightRule)
	p.write("Mine.proofs", "tdgen proofs 1\n0008a29cbb6a8162\tproved\n")
	p.expect(1, "mine has no stored verdict", "gen", "-check")
	p.expect(0, "", "gen")
	if lines := strings.Fields(p.read("Mine.proofs")); len(lines) != 5 || lines[2] != "2" || lines[4] != "proved" {
		t.Errorf("stored: %q", lines)
	}
	p.expect(0, "", "gen", "-check")

	generated := p.read("out/combine.go")
	p.describe(wrongRule)
	for range 2 {
		p.expect(1, "with    $x = ", "gen")
	}
	p.expect(1, "Mine.td:2:5: error: mine is wrong", "gen", "-check")
	if generated == "" || p.read("out/combine.go") != generated {
		t.Error("a refuted rule changed the package")
	}
}

func TestGenWithoutZ3(t *testing.T) {
	t.Setenv("PATH", "")
	p := newProject(t, rightRule+floatRule)
	said := p.expect(0, "warning: other is only tested: its proof at f32 needs z3", "gen")
	if strings.Contains(said, "mine is") {
		t.Errorf("the built-in solver does not prove a rule on integers:\n%s", said)
	}
	p.describe(`def mine : Combine<(eq (xor i64:$x, (lshr $x, 7)), 0x1234567812345678), (just 0)>;`)
	p.expect(1, "mine is wrong", "gen")
}

func TestGivingUp(t *testing.T) {
	testtool.Need(t, "z3")
	p := newProject(t, hardRule+";")
	p.expect(1, "error: mine is not proved: the solver gave up at i64", "prove", "-effort", "1000")
	p.expect(1, "is not proved", "prove", "-effort", "1000", "-retry")
	if !strings.Contains(p.read("Mine.proofs"), "unsettled\t4000\t") {
		t.Error("the retry's effort is not stored")
	}
	p.expect(1, "is not proved", "prove", "-solver", "none")
	p.describe(hardRule + `, Trusted<" ">;`)
	p.expect(1, "is not proved", "prove", "-effort", "1000")
	p.describe(hardRule + `, Trusted<"3 * 0xAAAAAAAAAAAAAAAB is 2^65 + 1">;`)
	if said := p.expect(0, "", "prove", "-effort", "1000"); !strings.HasPrefix(said, "Mine.td:2: trusted: mine: 3 * ") {
		t.Errorf("the user's rule does not come first:\n%s", said)
	}

	p.describe(rareFault + `, Trusted<"it looks right">;`)
	p.expect(0, "trusted: mine", "prove", "-effort", "10")
	p.expect(1, "mine is wrong", "gen")
	p.expect(1, "mine is wrong", "prove", "-solver", "none", "-timeout", "1ms")
}

func TestWhatCannotBeTestedIsNoPass(t *testing.T) {
	newProject(t, `def i24 : IntType<24>;

def nowhere : Combine<(i24 (bitcast AnyVector:$x)), (just 0)>, Trusted<"no">;`).
		expect(1, "nowhere is not proved: it applies at none of the types", "prove", "-rule", "nowhere")
	newProject(t, `def mine : Combine<(add (add (add (zext $a), (zext $b)), (add (zext $c), (zext $d))), (add (zext $e), (zext $f))), (just 0)>;`).
		expect(1, "leaves too many types open", "prove", "-rule", "mine")
}

func TestTypesOfARule(t *testing.T) {
	p := newProject(t, `def mine : Combine<(lshr $x, imm:$n), (just 0)>, When<(and (uge $n, 32), (ule (width $x), 32))>;
def wide_lanes : Combine<(lshr IntVector:$x, imm:$n), (just 0)>, When<(ne (lshr $n, 5), 0)>;
def fifth_lane : Combine<(extract $v, imm:$i), (poison)>, When<(uge $i, 4)>;`)
	p.expect(0, "mine applies at: i8; i16; i32; with any number of lanes", "prove", "-types", "-rule", "mine")
	p.expect(1, "$x = v1i64", "prove", "-rule", "wide_lanes")
	p.expect(1, "$v = v8i1", "prove", "-rule", "fifth_lane")
}
