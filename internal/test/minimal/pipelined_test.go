package minimal_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/internal/test/minimal/pipelined"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/simulator"
)

const (
	pipelinedFile = "pipelined/testdata/Pipelined.td"
	shapesFile    = "testdata/shapes.ll"
)

// codeOf returns a function's instructions, parted by semicolons.
func codeOf(t *testing.T, backend *match.Backend, source []byte, name string) string {
	t.Helper()
	text := check[[]byte](t)(driver.Compile("test.ll", source, driver.Options{Verify: true}, backend))
	_, body, _ := strings.Cut(string(text), "\n"+name+":\n")
	body, _, _ = strings.Cut(body, ".size")
	var insts []string
	for line := range strings.Lines(body) {
		if words := strings.Fields(line); len(words) > 0 && words[0][0] != '.' {
			insts = append(insts, strings.Join(words, " "))
		}
	}
	return strings.Join(insts, "; ")
}

// shape has patterns that a function's code must and must not match.
type shape struct{ name, has, lacks string }

func checkShapes(t *testing.T, backend *match.Backend, shapes []shape) {
	t.Helper()
	source := check[[]byte](t)(os.ReadFile(shapesFile))
	for _, c := range shapes {
		code := codeOf(t, backend, source, c.name)
		if !regexp.MustCompile(c.has).MatchString(code) || regexp.MustCompile(c.lacks).MatchString(code) {
			t.Errorf("%s must match %s and not %s, but is: %s", c.name, c.has, c.lacks, code)
		}
	}
}

func TestShapesRun(t *testing.T) {
	source := check[[]byte](t)(os.ReadFile(shapesFile))
	for _, p := range all {
		if len(p.backend.Description.Scheduling.Insts) == 0 {
			continue
		}
		t.Run(p.name, func(t *testing.T) {
			c := p.load(t, source, *seed)
			for _, name := range c.public {
				for range 8 {
					if !c.run(name) {
						t.Errorf("a run of %s is undefined", name)
					}
				}
			}
		})
	}
}

func TestAArch64Code(t *testing.T) {
	checkShapes(t, aarch64.Backend, []shape{
		{"pairs", `ldp.*stp`, `ldr|str`},
		{"volatile_stays_apart", `ldr.*ldr`, `ldp`},
		{"store_between", `ldr.*str.*ldr`, `ldp`},
		{"walk", `ldr \w+, \[\w+\], #4`, `add \w+, \w+, #4`},
		{"element", `ldr \w+, \[x0, w1, sxtw #2\]`, `lsl`},
		{"saves", `^st[pr] [^;]*\]!; stp .*; ldp [^;]*; ld[pr] [^;]*\[sp\], #\d+; ret$`, `(add|sub) sp`},
	})
}

func TestPipelinedCode(t *testing.T) {
	checkShapes(t, pipelined.Backend, []shape{
		{"pairs", `loadpair.*storepair`, `32`},
		{"volatile_stays_apart", `load32.*load32`, `pair`},
		{"store_between", `load32.*store32.*load32`, `pair`},
		{"walk", `load32 \w+, \[\w+\], 4`, `add \w+, \w+, 4`},
		{"forms", `\[r0 \+ \w+ \* 4\].*\[r0 \+u 7\].*\[r0 \+ 252\]`, `set|keep`},
		{"formats", `flip \w+, \w+, bit3; keep \w+, \w+, 29;.*mask \w+, \w+, 0xff0`, `set`},
		{"tied_to_second", `sort`, `ult`},
		{"guarded_store", `(when|unless) \w+ store32`, `if|jump`},
		{"late", `^load32 [^;]*; nop; ret; add [^;]*$`, `nop; nop`},
		{"slot", `^ret; add [^;]*$`, `nop`},
	})
}

func TestSymbolsInAddresses(t *testing.T) {
	source := []byte(`@bytes = internal global [4 x i8] c"\03\05\07\0b"
define i8 @f(i32 %i) {
  store i8 9, ptr getelementptr (i8, ptr @bytes, i32 1)
  %p = getelementptr i8, ptr @bytes, i32 %i
  %x = load volatile i8, ptr %p
  ret i8 %x
}`)
	if code := codeOf(t, pipelined.Backend, source, "f"); !strings.Contains(code, "[bytes+1]") || !strings.Contains(code, "[r0 + bytes]") {
		t.Errorf("the symbol is not in both addresses: %s", code)
	}
	target := check[*simulator.Target](t)(simulator.Open(pipelined.Backend, pipelinedFile))
	machine := check[*simulator.Machine](t)(target.Load("test.ll", source, driver.Options{}))
	for i, want := range []int64{3, 9, 7, 11} {
		if got := check[int64](t)(machine.Call("f", int64(i))); got != want {
			t.Errorf("f(%d) is %d, want %d", i, got, want)
		}
	}
}

// IFSET spans 256 bytes and IFCLEAR 4096. A loop ends with the one, and a skip starts with the other.
func TestEachBranchHasItsReach(t *testing.T) {
	for _, c := range []struct {
		stores int
		loops  bool
		isFar  bool
	}{{10, true, false}, {100, true, true}, {100, false, false}, {1100, false, true}} {
		body := strings.Repeat("store volatile i32 %x, ptr %p\n", c.stores)
		layout := "br i1 %%c, label %%body, label %%end\nbody:\n%sbr label %%end"
		if c.loops {
			layout = "br label %%body\nbody:\n%sbr i1 %%c, label %%body, label %%end"
		}
		source := "define void @f(i1 %c, i32 %x, ptr %p) {\n" + fmt.Sprintf(layout, body) + "\nend:\nret void\n}"
		if isFar := strings.Contains(codeOf(t, pipelined.Backend, []byte(source), "f"), ".Lskip"); isFar != c.isFar {
			t.Errorf("%+v: far is %v", c, isFar)
		}
	}
}

// editedPipelined returns the file of a description that differs in one place.
func editedPipelined(t *testing.T, old, replacement string) string {
	t.Helper()
	text := string(check[[]byte](t)(os.ReadFile(pipelinedFile)))
	if !strings.Contains(text, old) {
		t.Fatalf("the description lacks %s", old)
	}
	file := filepath.Join(t.TempDir(), "Pipelined.td")
	if err := os.WriteFile(file, []byte(strings.Replace(text, old, replacement, 1)), 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

// The code is compiled for the description as it is, and run on a machine that asks for more.
func TestSimulatorCatchesWhatIsMissed(t *testing.T) {
	source := check[[]byte](t)(os.ReadFile(shapesFile))
	for _, c := range []struct{ old, replacement, function, want string }{
		{`"WriteRead", Every, 2`, `"WriteRead", Every, 3`, "late", "a hazard is missed: add_words needs 1 more wait states after LOAD"},
		{`DelaySlots<[Jumping], 1`, `DelaySlots<[Jumping], 2`, "slot", "control runs off the end"},
	} {
		target := check[*simulator.Target](t)(simulator.Open(pipelined.Backend, editedPipelined(t, c.old, c.replacement)))
		machine := check[*simulator.Machine](t)(target.Load("test.ll", source, driver.Options{}))
		address := check[int64](t)(machine.Allocate(make([]byte, 4)))
		if _, err := machine.Call(c.function, address, 1); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want an error with %q", c.replacement, err, c.want)
		}
	}
}
