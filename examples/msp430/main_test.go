package main

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/simulator"

	"example.com/msp430/backend"
)

// programs has what the function run returns in each file of testdata, as it does on any other machine.
var programs = map[string]uint32{"crc": 0xcbf43926, "arithmetic": 0x856de78c, "control": 0x8c97b61c, "calls": 0x7eaa3ad7}

func check[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// tool runs a program and returns what it prints.
func tool(t *testing.T, input []byte, name string, args ...string) []byte {
	t.Helper()
	// A wrong program may never reach its breakpoint.
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, name, args...)
	command.Stdin = bytes.NewReader(input)
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &complaints)
	}
	return output
}

func clang(t *testing.T, program string, flags ...string) []byte {
	file := filepath.Join("testdata", program+".c")
	return tool(t, nil, "clang-22", append(flags, "--target=msp430", "-ffreestanding", "-o", "-", file)...)
}

func toIR(t *testing.T, program string, flags ...string) []byte {
	return clang(t, program, append(flags, "-S", "-emit-llvm")...)
}

func compile(t *testing.T, ir []byte, options driver.Options) []byte {
	options.Verify = true
	return check[[]byte](t)(driver.Compile("test.ll", ir, options, backend.Backend))
}

func toObject(t *testing.T, program string, flags ...string) []byte {
	options := driver.Options{FileType: driver.Object, Unoptimized: slices.Contains(flags, "-O0")}
	return compile(t, toIR(t, program, flags...), options)
}

func assemble(t *testing.T, text []byte) []byte {
	return check[[]byte](t)(driver.Assemble("test.s", text, driver.Options{FileType: driver.Object}, backend.Backend))
}

func write(t *testing.T, contents []byte) string {
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, contents, 0o666); err != nil {
		t.Fatal(err)
	}
	return name
}

var resultRegister = regexp.MustCompile(`R1([23]): ([0-9a-f]+)`)

// runOnMspdebug links objects with the start-up code and the library, and returns what run returns.
func runOnMspdebug(t *testing.T, objects ...[]byte) (result uint32) {
	start := assemble(t, check[[]byte](t)(os.ReadFile("testdata/start.s")))
	args := []string{"-T", "testdata/link.ld", "-o", "-"}
	for _, object := range append(objects, start, toObject(t, "library", "-O1")) {
		args = append(args, write(t, object))
	}
	image := write(t, tool(t, nil, "ld.lld-22", args...))
	output := tool(t, nil, "mspdebug", "-n", "-q", "sim", "prog "+image, "setbreak done", "run")
	registers := resultRegister.FindAllSubmatch(output, -1)
	if len(registers) != 2 {
		t.Fatalf("mspdebug shows no result:\n%s", output)
	}
	for _, match := range registers {
		half := check[uint64](t)(strconv.ParseUint(string(match[2]), 16, 16))
		result |= uint32(half) << (16 * (match[1][0] - '2'))
	}
	return result
}

func eachProgram(t *testing.T, test func(t *testing.T, program, level string)) {
	for program := range programs {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(program+level, func(t *testing.T) { test(t, program, level) })
		}
	}
}

func expect(t *testing.T, program string, got uint32) {
	t.Helper()
	if want := programs[program]; got != want {
		t.Errorf("%s gives %#x, want %#x", program, got, want)
	}
}

func TestOnOurSimulator(t *testing.T) {
	target := check[*simulator.Target](t)(simulator.Open(backend.Backend, "msp430.td"))
	eachProgram(t, func(t *testing.T, program, level string) {
		options := driver.Options{Unoptimized: level == "-O0", Verify: true}
		machine := check[*simulator.Machine](t)(target.Load("test.ll", toIR(t, program, level), options))
		expect(t, program, uint32(check[int64](t)(machine.Call("run"))))
	})
}

func TestOnMspdebug(t *testing.T) {
	eachProgram(t, func(t *testing.T, program, level string) {
		expect(t, program, runOnMspdebug(t, toObject(t, program, level)))
	})
}

func TestCallsToAndFromClang(t *testing.T) {
	for _, sides := range [][2]string{{"-DONLY_CALLER", "-DONLY_CALLEES"}, {"-DONLY_CALLEES", "-DONLY_CALLER"}} {
		t.Run("ours with "+sides[0], func(t *testing.T) {
			expect(t, "calls", runOnMspdebug(t, toObject(t, "calls", "-O2", sides[0]), clang(t, "calls", "-O2", "-c", sides[1])))
		})
	}
}

// contents lists the bytes of an object's code and data, and its relocations.
func contents(t *testing.T, object []byte) map[string]string {
	file := check[*elf.File](t)(elf.NewFile(bytes.NewReader(object)))
	all := map[string]string{}
	for _, section := range file.Sections {
		if section.Type == elf.SHT_PROGBITS && section.Flags&elf.SHF_ALLOC != 0 {
			all[section.Name] += fmt.Sprintf("% x", check[[]byte](t)(section.Data()))
		}
	}
	for line := range strings.Lines(string(tool(t, object, "llvm-objdump-22", "-r", "-"))) {
		if strings.Contains(line, "R_MSP430") {
			all["relocations"] += line
		}
	}
	return all
}

func assembleAlike(t *testing.T, text []byte) {
	theirs := tool(t, text, "llvm-mc-22", "-triple=msp430", "-filetype=obj")
	if diff := cmp.Diff(contents(t, theirs), contents(t, assemble(t, text))); diff != "" {
		t.Errorf("(-llvm-mc +ours):\n%s", diff)
	}
}

func TestLLVMAgreesOnTheBits(t *testing.T) {
	eachProgram(t, func(t *testing.T, program, level string) {
		assembleAlike(t, compile(t, toIR(t, program, level), driver.Options{}))
	})
}

// TestEveryForm tries what compiled code leaves out: each instruction with each mode of its operands.
func TestEveryForm(t *testing.T) {
	sources := []string{"r5", "-6(r1)", "x+2(r15)", "&x", "&512", "@r7", "@r8+", "#0", "#1", "#2", "#4", "#8", "#-1", "#300", "#x"}
	text := []byte("here:\nreti\nret\nnop\nclrc\nsetc\ndint\neint\npop r9\nclr r4\ninc &x\ndec 2(r6)\ninv r7\ntst r8\nrla r9\nrlc r10\n")
	for _, mnemonic := range strings.Fields("jne jeq jlo jhs jn jge jl jmp jnz jz jnc jc") {
		text = fmt.Appendf(text, "%s here\n", mnemonic)
	}
	for _, source := range sources {
		for _, mnemonic := range strings.Fields("mov add addc subc sub cmp dadd bit bic bis xor and") {
			for _, destination := range []string{"r12", "4(r13)", "&x"} {
				// LLVM has no mov from @r+ to memory.
				if mnemonic != "mov" || source != "@r8+" || destination == "r12" {
					text = fmt.Appendf(text, "%s %s, %s\n%[1]s.b %[2]s, %[3]s\n", mnemonic, source, destination)
				}
			}
		}
	}
	for _, mnemonic := range strings.Fields("rrc rrc.b swpb rra rra.b sxt call") {
		for _, source := range sources[:7] {
			text = fmt.Appendf(text, "%s %s\n", mnemonic, source)
		}
	}
	assembleAlike(t, append(text, "push r4\npush.b r5\npush #8\npush #300\n"...))
}
