package conform

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/edge"
	"github.com/tdgen/tdgen/runtime/target"
)

// bench runs instructions, and compares what they do with their meanings.
type bench struct {
	*harness
	*rand.Rand
	findings
	options      *Options
	junk         []byte
	settings     []setting
	allFlags     uint64
	observations map[vague]vague

	// These belong to the program at hand.
	executable string
	symbols    map[string]uint64
	stateAt    uint64
}

// Behaviour holds each instruction's meaning against what its text does on the oracle's processor.
// It fails if a command does, for a reason that is no instruction's.
func Behaviour(m *model.Model, options Options) ([]Finding, error) {
	insts := slices.DeleteFunc(slices.Clone(m.Insts), func(inst *model.Inst) bool { return !options.wants(inst.Record) })
	b := &bench{options: &options, observations: map[vague]vague{}}
	giveUp := func(reason string) ([]Finding, error) {
		for _, inst := range insts {
			b.add(inst.Record, NotTried, reason)
		}
		return b.list, nil
	}
	if options.Oracle.Link == "" || options.Oracle.Run == "" {
		return giveUp("there are no commands to link and to run")
	}
	features, err := options.Oracle.runnableFeatures(&m.Tables)
	if err != nil {
		return nil, err
	}
	if b.harness, err = newHarness(m, features); err != nil {
		return giveUp(err.Error())
	}
	b.reseed("")
	b.junk = edge.Noise(b.Rand, make([]byte, 1<<16+b.stateBytes))
	b.settings = b.findSettings()
	if len(b.setters) > 0 {
		b.allFlags = filled(b.flagsSetBy(b.setters[0]).Type.Type, -1).Bits()
		if len(b.settings) == 0 {
			return giveUp("the harness needs an instruction that sets all the flags from registers")
		}
	}
	if err := b.tryHarness(); err != nil {
		return nil, err
	}
	if len(b.list) > 0 {
		return giveUp("the harness does not work")
	}

	var trials []*trial
	for _, inst := range insts {
		trials = append(trials, b.trialsOfInst(inst)...)
	}
	for some := range slices.Chunk(trials, options.Oracle.TrialsPerProgram) {
		if err := b.try(some); err != nil {
			return nil, err
		}
	}
	return b.list, nil
}

// reseed makes the choices for one name independent of all others.
func (b *bench) reseed(name string) { b.Rand = edge.NewRand(name, b.options.Seed) }

// tryHarness runs a trial without an instruction, which must change nothing.
func (b *bench) tryHarness() error {
	nothing := &model.Inst{}
	t := &trial{variant: variant{meant: nothing, run: nothing}}
	b.spellTrial(t)
	if _, err := b.link([]*trial{t}); err != nil {
		return err
	}
	var batch []*outcome
	for range min(8*len(b.settings)+1, b.options.Oracle.StatesPerRun) {
		batch = append(batch, b.prepare(t).expect())
	}
	states, ended, err := b.execute(batch)
	if err != nil {
		return err
	}
	if len(states) < len(batch) || ended != nil {
		return fmt.Errorf("the harness, which is made of %s, does not run: %w", names(b.used), cmp.Or(ended, errors.New("it ends early")))
	}
	for i, o := range batch {
		fault := o.contradiction(states[i])
		if fault == "" {
			continue
		}
		suspects := b.used
		if wrong := o.wrongObserver(states[i]); wrong >= 0 {
			suspects = []*model.Inst{b.setters[o.setting.setter], b.observers[wrong].inst}
		}
		for _, inst := range suspects {
			b.add(inst.Record, Differs, fmt.Sprintf("one of %s, of which the harness is made, %s", names(suspects), fault))
		}
		break
	}
	return nil
}

func names(insts []*model.Inst) string {
	var all []string
	for _, inst := range insts {
		all = append(all, inst.Name)
	}
	return strings.Join(all, ", ")
}

func (b *bench) trialsOfInst(inst *model.Inst) (all []*trial) {
	if obstacle := b.obstacle(inst); obstacle != "" {
		b.add(inst.Record, NotTried, obstacle)
		return nil
	}
	for i, v := range variantsOf(b.model, inst) {
		b.reseed(v.name)
		least := 2
		if i == 0 {
			least = 4
		}
		trials := b.trialsOf(v, least*b.options.Effort)
		if len(trials) == 0 {
			b.add(inst.Record, NotTried, "no operands were found that meet its constraints")
		}
		all = append(all, trials...)
	}
	return all
}

// obstacle says why the harness cannot hold an instruction, if it cannot.
func (b *bench) obstacle(inst *model.Inst) string {
	if b.model.Implied(inst.When.Has)&inst.When.Lacks != 0 {
		return "it forbids a feature that it needs"
	}
	if find(inst, func(t *model.Term) bool { return strings.HasPrefix(t.Op.Name, "tls_") || t.Op.Name == "stack_guard" }) != nil {
		return "it needs thread-local storage"
	}
	if find(inst, named("push_result")) != nil || find(inst, named("pop_result")) != nil {
		return "it works on a stack of registers"
	}
	if inst.Opcode == b.tables.Frame.Address {
		return "it is the Frame's Address, which no processor has"
	}
	if inst.Is(target.Calls) && find(inst, named("call")) == nil {
		return "it calls a routine that its meaning does not show"
	}
	if _, ok := b.stackChangeOf(inst); !ok {
		return "it moves the stack pointer by more than a small constant"
	}
	for _, t := range slices.Concat(inst.Variables(), inst.Implicit) {
		if t.Class == nil || !b.has(inst.When) {
			continue
		}
		class := &b.tables.Classes[t.Class.ID]
		regs := b.registersFor(inst, t.Class.ID)
		if t.Fixed != 0 {
			regs = []target.Reg{t.Fixed}
		}
		isLeftOut := func(r target.Reg) bool { return r != class.Zero && b.registers[r].bytes < t.Type.Type.Bytes() }
		if len(regs) == 0 || slices.ContainsFunc(regs, isLeftOut) {
			return "it uses a register that no Moves load and store"
		}
	}
	return ""
}

// link makes the program for some trials, and returns those whose text the assembler takes.
func (b *bench) link(trials []*trial) ([]*trial, error) {
	out, refused, err := b.options.translate(b.options.Oracle.Link, b.program(trials, &b.options.Oracle))
	if err != nil {
		return nil, err
	}
	if refused != nil {
		for i, t := range trials {
			if refused[i] != "" {
				b.blame(t, "is refused by the assembler: "+refused[i])
			}
		}
		return b.link(slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return b.differs(t.meant.Record) }))
	}
	file, err := elf.Open(out)
	if err != nil {
		return nil, fmt.Errorf("reading what was linked: %w", err)
	}
	defer file.Close()
	b.symbols, err = symbolValues(file)
	if err != nil || file.Type != elf.ET_EXEC {
		return nil, errors.New("the command to link must make an executable with fixed addresses, and keep its symbols")
	}
	b.executable = out
	b.stateAt = b.symbols[stateSymbol]
	for i, t := range trials {
		t.address = b.symbols[fmt.Sprint(trialSymbol, i)]
	}
	return trials, nil
}

func (b *bench) try(trials []*trial) error {
	trials, err := b.link(trials)
	if err != nil {
		return err
	}
	var batch []*outcome
	isDefined := false
	for i, t := range trials {
		// Its text has been assembled, at least.
		if lacks := (t.meant.When.Has | t.run.When.Has) &^ b.features; lacks != 0 {
			b.add(t.meant.Record, NotTried, "the processor lacks "+strings.Join(featureNames(b.tables, lacks), " and "))
			continue
		}
		outcomes := b.outcomesOf(t)
		batch = append(batch, outcomes...)
		isDefined = isDefined || len(outcomes) > 0
		if i+1 == len(trials) || trials[i+1].name != t.name {
			if !isDefined {
				b.add(t.meant.Record, NotTried, "no state was found in which it is defined")
			}
			isDefined = false
		}
		for size := b.options.Oracle.StatesPerRun; len(batch) >= size; batch = batch[size:] {
			if err := b.run(batch[:size]); err != nil {
				return err
			}
		}
	}
	return b.run(batch)
}

func (b *bench) outcomesOf(t *trial) (outcomes []*outcome) {
	b.reseed(fmt.Sprint(t.name, t.operands))
	// A vector tries many values at once.
	lanes := 1
	for _, v := range t.meant.Variables() {
		lanes = max(lanes, v.Type.Type.Lanes())
	}
	want := max(32/lanes, 3)
	for tries := 0; len(outcomes) < want && tries < 10*want; tries++ {
		switch o := b.prepare(t).expect(); {
		case o.unknown != "":
			b.add(t.meant.Record, NotTried, "the harness cannot show the operation "+o.unknown)
			return nil
		case o.undefined:
		case o.poison:
			b.blame(t, "gives poison, which no processor does"+o.describeInputs())
			return nil
		case o.traps:
			return []*outcome{o}
		default:
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

func (b *bench) blame(t *trial, fault string) {
	b.add(t.meant.Record, Differs, fmt.Sprintf("%s, as %q, %s", t.name, t.text, fault))
}

// run feeds the states to the program, and starts it anew after each that ends it.
func (b *bench) run(batch []*outcome) error {
	for len(batch) > 0 {
		states, ended, err := b.execute(batch)
		if err != nil {
			return err
		}
		for i, got := range states {
			b.judge(batch[i], got)
		}
		if len(states) == len(batch) {
			return ended
		}
		last := batch[len(states)]
		how := errors.New("no fault")
		if failure, failed := errors.AsType[*commandError](ended); failed {
			how = failure.err
		}
		if last.traps && ended != nil && !errors.Is(how, errTimeout) {
			b.add(last.trial.meant.Record, Agrees, "")
		} else {
			b.blame(last.trial, fmt.Sprintf("ends the program (%v)%s", how, last.describeInputs()))
		}
		batch = slices.DeleteFunc(slices.Clone(batch[len(states)+1:]), func(o *outcome) bool { return b.differs(o.trial.meant.Record) })
	}
	return nil
}

func (b *bench) judge(o *outcome, got state) {
	if o.traps {
		b.blame(o.trial, "does not trap")
	} else if fault := o.contradiction(got); fault != "" {
		b.blame(o.trial, fault+o.describeInputs())
	} else {
		b.add(o.trial.meant.Record, Agrees, "")
	}
}

// execute runs the program once. It returns the states that it wrote, and how the command failed.
func (b *bench) execute(batch []*outcome) (states []state, ended, err error) {
	input := make([]byte, 0, len(batch)*b.stateBytes)
	for _, o := range batch {
		input = append(input, o.before...)
		b.swapOrder(input[len(input)-b.stateBytes:])
	}
	// The harness reads a whole state at once, which a pipe need not give.
	inPath := filepath.Join(b.options.Dir, "states.in")
	outPath := filepath.Join(b.options.Dir, "states.out")
	if err := os.WriteFile(inPath, input, 0o666); err != nil {
		return nil, nil, err
	}
	in, err := os.Open(inPath)
	if err != nil {
		return nil, nil, err
	}
	defer in.Close()
	out, err := os.Create(outPath)
	if err != nil {
		return nil, nil, err
	}
	defer out.Close()
	ended = b.options.Oracle.shell(b.options.Oracle.Run, in, out, "in="+b.executable)
	n, _ := out.ReadAt(input, 0) // short where the program ended early
	for got := range slices.Chunk(input[:n-n%b.stateBytes], b.stateBytes) {
		b.swapOrder(got)
		states = append(states, got)
	}
	return states, ended, nil
}
