package conform

// The harness is a program that reads a state, loads it into the processor, jumps to a trial, and
// writes the state that comes of it. It is made of the description's own instructions:
//
//	next:    read(0, state, size)
//	         jump to the state's setter     which leaves known flags; at the end of the input, exit
//	load:    load every register            from the state, at which the stack pointer points
//	         jump to the state's trial
//	trial:   the instruction that is tried
//	save:    store every register
//	         branch on each condition       and note which were taken
//	         write(1, state, size)
//	         jump to next

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/round"
	"github.com/tdgen/tdgen/runtime/target"
)

// The harness's symbols.
const (
	stateSymbol  = "conform_state"
	loadSymbol   = "conform_load"
	jumpedSymbol = "conform_jumped"
	calledSymbol = "conform_called"
	trialSymbol  = "conform_trial"
	setterSymbol = "conform_setter"
)

// harness holds the instructions and registers of which the program is made.
type harness struct {
	model    *model.Model
	tables   *target.Description
	features target.FeatureSet
	layout

	moves                            []*target.Moves // by register; nil for one that is no part of a state
	address, jumpTo, call, ret, jump *model.Inst
	setters                          []*model.Inst
	observers                        []observer
	arguments                        []target.Reg
	// spare is the register through which the harness jumps.
	spare target.Reg
	used  []*model.Inst
	// labels counts the texts that were spelt, so that each can have labels of its own.
	labels int
}

func newHarness(m *model.Model, features target.FeatureSet) (*harness, error) {
	h := &harness{model: m, tables: &m.Tables, features: features}
	if len(m.Tables.Moves) == 0 {
		return nil, errors.New("the description has no Moves, with which to load and store registers")
	}
	h.chooseMoves()
	h.jump = h.inst(m.Tables.Frame.Jump)
	isRegister := func(t *model.Term) bool { return t.Class != nil && t.Fixed == 0 }
	isSymbol := named("symbol")
	does := func(name string, operand func(*model.Term) bool) func(model.Statement) bool {
		return func(st model.Statement) bool {
			return named(name)(st.Value) && (operand == nil || operand(st.Value.Args[0]))
		}
	}
	roles := []struct {
		inst  **model.Inst
		words string
		means func(model.Statement) bool
	}{
		{&h.address, "puts the address of a symbol into a register", func(st model.Statement) bool {
			return st.To != nil && isRegister(st.To) && (isSymbol(st.Value) || st.Value.Mode != nil && st.Value.Mode.Find(target.AddressShape{Parts: target.HasSymbol}) >= 0)
		}},
		{&h.jumpTo, "jumps to the address in a register", func(st model.Statement) bool {
			return does("indirect_br", isRegister)(st) || does("tail_call", isRegister)(st)
		}},
		{&h.call, "calls a symbol", does("call", isSymbol)},
		{&h.ret, "returns", does("ret", nil)},
	}
	for _, role := range roles {
		at := slices.IndexFunc(m.Insts, func(inst *model.Inst) bool {
			return inst.When.Holds(features) && len(inst.Statements) > 0 && role.means(inst.Statements[0])
		})
		if at < 0 {
			return nil, fmt.Errorf("the harness needs an instruction that %s", role.words)
		}
		*role.inst = m.Insts[at]
	}
	if err := h.chooseRegisters(); err != nil {
		return nil, err
	}
	if err := h.chooseFlagInsts(); err != nil {
		return nil, err
	}
	return h, h.layOut()
}

func (h *harness) inst(opcode target.Opcode) *model.Inst {
	return h.model.Insts[opcode-target.FirstOpcode]
}

func (h *harness) has(c target.Condition) bool { return c.Has&^h.features == 0 }

// registersFor returns those of a class that an instruction may be given on this processor, or on one with fewer features.
func (h *harness) registersFor(inst *model.Inst, class target.ClassID) []target.Reg {
	return h.tables.Existing(h.tables.Classes[class].Regs, h.features&^inst.When.Lacks)
}

// chooseMoves finds the widest way to load and store each register.
func (h *harness) chooseMoves() {
	d := h.tables
	h.moves = make([]*target.Moves, len(d.Registers))
	for i := range d.Moves {
		moves := &d.Moves[i]
		if !moves.When.Holds(h.features) || !h.has(h.inst(moves.Load).When) || !h.has(h.inst(moves.Store).When) {
			continue
		}
		for _, r := range d.Existing(d.Classes[moves.Class].Regs, h.features) {
			if h.moves[r] == nil || d.Classes[moves.Class].Bytes > d.Classes[h.moves[r].Class].Bytes {
				h.moves[r] = moves
			}
		}
	}
}

func (h *harness) chooseRegisters() error {
	for _, pool := range h.tables.Conventions[0].Arguments {
		if h.arguments == nil && slices.Contains(pool.Types, h.tables.Pointer) && len(pool.Regs) >= 3 {
			h.arguments = pool.Regs[:3]
		}
	}
	if h.arguments == nil {
		return errors.New("the harness needs a convention that passes three pointers in registers")
	}
	for _, r := range h.jumpTo.Inputs[0].Class.Members {
		isTaken := r == h.tables.Frame.Link || slices.Contains(h.arguments, r)
		if !isTaken && h.moves[r] != nil && slices.Contains(h.address.Results[0].Class.Members, r) {
			h.spare = r
			return nil
		}
	}
	return fmt.Errorf("the harness needs a register for %s besides those of three arguments", h.jumpTo.Name)
}

// spell returns the text of one of the harness's own instructions, which reaches any target.
func (h *harness) spell(inst *model.Inst, to string, operands ...operand) string {
	if !slices.Contains(h.used, inst) {
		h.used = append(h.used, inst)
	}
	text := inst.Asm
	if inst == h.jump && inst.Far != "" {
		text = inst.Far
	}
	h.labels++
	return spell(h.tables, &inst.Inst, text, spelling{operands, to, h.labels}) + h.delaySlotsText(inst)
}

// delaySlotsText returns the lines that must follow an instruction, so that nothing runs in its delay slots.
func (h *harness) delaySlotsText(inst *model.Inst) string {
	scheduling := &h.tables.Scheduling
	if scheduling.MaxDelaySlots == 0 {
		return ""
	}
	nop := h.inst(scheduling.Nop)
	line := "\n" + spell(h.tables, &nop.Inst, nop.Asm, spelling{})
	return strings.Repeat(line, scheduling.Insts[inst.Opcode].DelaySlots)
}

func (h *harness) jumpText(to string) string { return h.spell(h.jump, to) }

func (h *harness) addressText(r target.Reg, symbol string) string {
	return h.spell(h.address, "", operand{reg: r}, operand{symbol: symbol})
}

func (h *harness) loadText(r, base target.Reg, offset int) string {
	return h.spell(h.inst(h.moves[r].Load), "", operand{reg: r}, operand{reg: base, imm: int64(offset)})
}

func (h *harness) storeText(r, base target.Reg, offset int) string {
	return h.spell(h.inst(h.moves[r].Store), "", operand{reg: r}, operand{reg: base, imm: int64(offset)})
}

// reloadText and spillText reach a part of the state from the stack pointer.
func (h *harness) reloadText(r target.Reg, p span) string {
	return h.loadText(r, h.tables.Frame.StackPointer, p.at-stackBase)
}

func (h *harness) spillText(r target.Reg, p span) string {
	return h.storeText(r, h.tables.Frame.StackPointer, p.at-stackBase)
}

func (h *harness) addText(to, from target.Reg, amount int) string {
	return h.spell(h.inst(h.tables.Frame.Add), "", operand{reg: to}, operand{reg: from}, operand{imm: int64(amount)})
}

func (h *harness) setStackText(offset int) string {
	return h.addressText(h.spare, stateSymbol) + "\n" + h.addText(h.tables.Frame.StackPointer, h.spare, offset)
}

func (h *harness) jumpThroughText(p span) string {
	return h.reloadText(h.spare, p) + "\n" + h.spell(h.jumpTo, "", operand{reg: h.spare})
}

// transferText calls read or write for the state, with the file descriptor 0 or 1.
func (h *harness) transferText(routine string, descriptor int) string {
	return strings.Join([]string{
		h.setStackText(0),
		h.addressText(h.spare, "conform_numbers"),
		h.loadText(h.arguments[0], h.spare, descriptor*h.wordBytes),
		h.addressText(h.arguments[1], stateSymbol),
		h.loadText(h.arguments[2], h.spare, 2*h.wordBytes),
		h.spell(h.call, "", operand{symbol: routine}),
	}, "\n")
}

// program returns the harness with some trials. Each owns its lines by its index.
func (h *harness) program(trials []*trial, oracle *Oracle) *listing {
	l := newListing(h.tables)
	l.add(oracle.Runtime...)
	h.writeLoop(l)
	h.writeSetters(l)
	h.writeLandings(l)
	for i, t := range trials {
		l.addf("%s%d:", trialSymbol, i)
		l.add(h.reloadText(h.spare, h.registers[h.spare]))
		// The instruction is to leave the stack pointer where the harness needs it.
		if t.stackChange != 0 {
			l.add(h.addText(h.tables.Frame.StackPointer, h.tables.Frame.StackPointer, -t.stackChange))
		}
		h.allowOnly(l, oracle, h.featuresOf(t))
		l.owner = i
		l.add(t.text + h.delaySlotsText(t.run))
		l.owner = noOwner
		h.allowOnly(l, oracle, h.neededByTrials())
		l.add(h.jumpText("conform_save"), t.target+":", h.jumpText(jumpedSymbol))
	}
	page := oracle.PageBytes
	l.add(".data", ".balign 16", "conform_numbers:")
	l.addf(".%dbyte 0, 1, %d", h.wordBytes, h.stateBytes)
	l.addf(".section .conform,\"aw\"\n.balign %d\n.zero %d", page, page+round.Up(h.stateBytes, page)-h.stateBytes)
	l.addf("%s:\n.zero %d", stateSymbol, h.stateBytes)
	return l
}

// neededByTrials returns the features of the harness's instructions that stand between trials.
func (h *harness) neededByTrials() target.FeatureSet {
	return h.model.Implied(h.jump.When.Has | h.inst(h.moves[h.spare].Load).When.Has | h.inst(h.tables.Frame.Add).When.Has)
}

// featuresOf returns what a trial's instruction and its registers need.
func (h *harness) featuresOf(t *trial) target.FeatureSet {
	features := h.model.Implied(t.meant.When.Has | t.run.When.Has)
	for _, o := range t.operands {
		features |= h.tables.Registers[o.reg].Needs | h.tables.Registers[o.index].Needs
	}
	return features
}

func (h *harness) allowOnly(l *listing, oracle *Oracle, features target.FeatureSet) {
	if oracle.AllowFeature == "" {
		return
	}
	l.add(oracle.RefuseFeatures...)
	// An assembler does not know those that stand for attributes and module flags.
	for _, request := range h.tables.Requests.Exact {
		if request.Kind != target.FeatureRequest && request.Kind != target.ProcessorRequest {
			features &^= request.Implies
		}
	}
	for _, name := range featureNames(h.tables, features) {
		l.add(strings.ReplaceAll(oracle.AllowFeature, "$feature", name))
	}
}

func (h *harness) writeLoop(l *listing) {
	first := h.arguments[0]
	l.add(".globl main", "main:", "conform_next:", h.setStackText(stackBase))
	l.add(h.addressText(first, "conform_exit"), h.spillText(first, h.setterWord))
	l.add(h.transferText("read", 0), h.setStackText(stackBase), h.jumpThroughText(h.setterWord))

	l.add("conform_exit:", h.transferText("exit", 0))

	l.add(loadSymbol + ":")
	h.eachRegister(func(r target.Reg, p span) { l.add(h.reloadText(r, p)) })
	l.add(h.jumpThroughText(h.trialWord))

	l.add("conform_save:")
	h.eachRegister(func(r target.Reg, p span) { l.add(h.spillText(r, p)) })
	h.writeObservers(l)
	l.add(h.addText(first, h.tables.Frame.StackPointer, 0), h.addressText(h.spare, stateSymbol))
	l.add(h.storeText(first, h.spare, h.registers[h.tables.Frame.StackPointer].at))
	l.add(h.transferText("write", 1), h.jumpText("conform_next"))
}

// writeLandings writes where all jumps and calls go. Each notes the visit by changing a word.
func (h *harness) writeLandings(l *listing) {
	// Not every linker gives a local symbol its own entry in the GOT.
	l.add(".globl " + jumpedSymbol + ", " + calledSymbol)
	l.add(jumpedSymbol+":", h.spillText(h.spare, h.jumpedWord), h.jumpText("conform_save"))
	called := h.calledWord
	called.at += h.returnAddressBytes()
	l.add(calledSymbol+":", h.spillText(h.spare, called), h.spell(h.ret, ""))
}

// returnAddressBytes returns what a call pushes.
func (h *harness) returnAddressBytes() int {
	if h.tables.Frame.Link != 0 {
		return 0
	}
	return h.tables.Pointer.Bytes()
}

func (h *harness) eachRegister(visit func(target.Reg, span)) {
	for r, moves := range h.moves {
		if moves != nil {
			visit(target.Reg(r), h.registers[r])
		}
	}
}
