package meaningtest

import (
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/target"
)

var (
	effort = flag.Int("effort", 1, "multiplies the number of operands and values that are tried")
	seed   = flag.Uint64("seed", 1, "chooses them")
)

const maxFaults = 40

// processor is all that the test needs to know of a target besides its description.
type processor struct {
	features target.FeatureSet // that can be run
	flagBits []int             // where the word of flags has each flag of the meanings
	jump     string            // the mnemonic
	// boxesFloats is set where a narrow float is valid only with ones in the rest of its register.
	boxesFloats bool
	// hidden reports whether a register is left out of the state.
	hidden func(name string) bool
	// runner returns a program that reads states, loads each, jumps to its stub, and writes
	// the state that reaches the label "save".
	runner func(b *bench) string
	// allow, unless it is nil, returns directives that make the assembler refuse all other features.
	allow func(features []string) string
	// assemble only checks a file. Link returns the command that runs one.
	assemble func(t *testing.T, source string)
	link     func(t *testing.T, source, script, program string) []string
}

// bench runs instructions, and compares what they do with their meanings.
type bench struct {
	processor
	*rand.Rand
	model      *model.Model
	tables     *target.Description
	registers  []span   // by target.Reg
	widest     []string // the name of each register at that width
	stateBytes int
	junk       []byte
	stubs      int

	dir     string
	command []string
	faults  map[string]string // the first of each form
	states  int
}

func newBench(t *testing.T, m *model.Model, p processor) *bench {
	d := &m.Tables
	b := &bench{processor: p, Rand: newRand(""), model: m, tables: d, dir: t.TempDir(), faults: map[string]string{}, stateBytes: firstRegister,
		registers: make([]span, len(d.Registers)), widest: make([]string, len(d.Registers))}
	for _, legal := range d.Types {
		class := &d.Classes[d.Classes[legal.Class].Holder]
		for r, name := range class.Names {
			if name != "" && b.has(legal.When) && !p.hidden(name) && class.Bytes > b.registers[r].bytes {
				b.registers[r].bytes = class.Bytes
				b.widest[r] = name
			}
		}
	}
	for r := range b.registers {
		b.registers[r].at = b.stateBytes
		b.stateBytes += b.registers[r].bytes
	}
	b.stateBytes += windowBytes
	b.junk = noise(b.Rand, make([]byte, 1<<16))
	return b
}

func (b *bench) has(c target.Condition) bool { return c.Has&^b.features == 0 }

// eachRegister spells a line for each register, from its name, its size and its place in the state.
func (b *bench) eachRegister(line func(name string, bytes, at int) string) string {
	var text strings.Builder
	for r, p := range b.registers {
		if p.bytes > 0 {
			text.WriteString(line(b.widest[r], p.bytes, p.at) + "\n")
		}
	}
	return text.String()
}

func (b *bench) write(t *testing.T, name, text string) string {
	path := filepath.Join(b.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func (b *bench) source(trials []*trial) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n%s\n.text\n", strings.Join(b.tables.Syntax.Preamble, "\n"), b.runner(b))
	stubs := slices.Repeat([]string{"0"}, b.stubs)
	allowed := ^target.FeatureSet(0)
	for _, t := range trials {
		if needs := b.model.Implied(t.meant.When.Has); b.allow != nil && needs != allowed {
			var names []string
			for i, f := range b.tables.Features {
				if needs>>i&1 != 0 {
					names = append(names, f.Name)
				}
			}
			text.WriteString(b.allow(names))
			allowed = needs
		}
		stubs[t.stub] = fmt.Sprint(".Lstub", t.stub)
		fmt.Fprintf(&text, "%s:\n%s\n%s save\n.Ltarget%d: %[3]s jumped\n", stubs[t.stub], t.text, b.jump, t.stub)
	}
	fmt.Fprintf(&text, ".data\n.balign 8\nstubs:\n.quad %s\n", strings.Join(stubs, "\n.quad "))
	fmt.Fprintf(&text, ".section .page,\"aw\"\npage: .zero %d\nstate: .zero %d\n", pageBytes-b.stateBytes, b.stateBytes)
	return text.String()
}

var linkerScript = fmt.Sprintf("ENTRY(_start) SECTIONS { . = %#x; .text : { *(.landing) *(.text*) } . = %#x; .got : { *(.got*) } .data : { *(.data) } . = %#x; .page : { *(.page) } }\n",
	jumpedAt, pageAt-1<<22, pageAt)

// check runs the forms of the instructions, and returns the names of those that it could only assemble.
func (b *bench) check(t *testing.T, insts []*model.Inst) (notRun []string) {
	var all, runnable []*trial
	for _, inst := range insts {
		runs := b.has(inst.When) && !isThreadLocal(inst)
		if !runs {
			notRun = append(notRun, inst.Name)
		}
		for i, f := range formsOf(b.model, inst) {
			b.Rand = newRand(f.name)
			trials := b.trialsOf(f, (4-2*min(i, 1))**effort)
			all = append(all, trials...)
			if len(trials) == 0 {
				b.faults[f.name] = "has no operands that meet its constraints"
			}
			if runs && b.has(f.run.When) {
				runnable = append(runnable, trials...)
			}
		}
	}
	b.assemble(t, b.write(t, "all.s", b.source(all)))
	b.command = b.link(t, b.write(t, "run.s", b.source(runnable)), b.write(t, "script.ld", linkerScript), filepath.Join(b.dir, "run"))

	var batch []*outcome
	tried := map[string]bool{}
	for _, trial := range runnable {
		b.Rand = newRand(trial.name + trial.text)
		outcomes := b.outcomesOf(trial)
		tried[trial.name] = tried[trial.name] || len(outcomes) > 0
		batch = append(batch, outcomes...)
		if len(batch) > 2000 {
			b.run(t, batch)
			batch = batch[:0]
		}
	}
	b.run(t, batch)
	for name, ok := range tried {
		if !ok {
			b.faults[name] = "has no state in which it is defined"
		}
	}
	return notRun
}

func (b *bench) outcomesOf(t *trial) (outcomes []*outcome) {
	// A vector tries many values at once.
	lanes := 1
	for _, v := range t.meant.Variables() {
		lanes = max(lanes, v.Type.Type.Lanes())
	}
	want := max(32/lanes, 3)
	for tries := 0; len(outcomes) < want && tries < 10*want; tries++ {
		o := b.expect(t, b.prepare(t))
		if o.poison && !o.undefined {
			b.blame(o, "gives poison, which no processor does\n"+o.inputs())
		}
		if o.traps {
			return []*outcome{o}
		}
		if !o.undefined {
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

func (b *bench) blame(o *outcome, fault string) {
	if b.faults[o.trial.name] == "" {
		b.faults[o.trial.name] = fmt.Sprintf("(%q) %s", o.trial.text, fault)
	}
}

// run feeds the states to the program, and starts it anew after each that ends it.
func (b *bench) run(t *testing.T, batch []*outcome) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	b.states += len(batch)
	states := make([]byte, 0, len(batch)*b.stateBytes)
	for _, o := range batch {
		states = append(states, o.before...)
	}
	in, err := os.Create(filepath.Join(b.dir, "in"))
	must(err)
	defer in.Close()
	_, err = in.Write(states)
	must(err)
	for next := 0; next < len(batch) && len(b.faults) < maxFaults; {
		_, err := in.Seek(int64(next*b.stateBytes), io.SeekStart)
		must(err)
		out, err := os.Create(filepath.Join(b.dir, "out"))
		must(err)
		command := exec.CommandContext(t.Context(), b.command[0], b.command[1:]...)
		command.Dir = b.dir
		command.Stdin = in
		command.Stdout = out
		must(command.Start())
		ended := command.Wait()
		n, _ := out.ReadAt(states, 0) // short where the program ended early
		must(out.Close())
		for got := range slices.Chunk(states[:n], b.stateBytes) {
			if o := batch[next]; o.traps {
				b.blame(o, "does not trap")
			} else if fault := o.contradiction(got); fault != "" {
				b.blame(o, fault)
			}
			next++
		}
		if next == len(batch) {
			must(ended)
			break
		}
		o := batch[next]
		if !o.traps {
			b.blame(o, fmt.Sprintf("ends with %v\n%s", ended, o.inputs()))
		}
		for next < len(batch) && batch[next].trial.name == o.trial.name {
			next++
		}
	}
}

func checkTarget(t *testing.T, m *model.Model, p processor) {
	b := newBench(t, m, p)
	insts := slices.DeleteFunc(slices.Clone(m.Insts), func(inst *model.Inst) bool {
		impossible := m.Implied(inst.When.Has)&inst.When.Lacks != 0
		if impossible {
			t.Logf("%s is left out, as it forbids a feature that it needs", inst.Name)
		}
		return impossible
	})
	notRun := b.check(t, insts)
	for _, name := range slices.Sorted(maps.Keys(b.faults)) {
		t.Errorf("%s %s", name, b.faults[name])
	}
	t.Logf("ran %d of %d instructions, in %d spellings and %d states", len(insts)-len(notRun), len(insts), b.stubs, b.states)
	if len(notRun) > 0 {
		t.Run("rest", func(t *testing.T) {
			t.Skipf("%d instructions were assembled but not run, as they need other features or thread-local storage: %.300s", len(notRun), strings.Join(notRun, " "))
		})
	}
}
