package isel

// Machine CSE. A pattern asks an instruction for one value, but some instructions give several: a
// quotient and its remainder, both halves of a product, a sum and its flags. Two instructions of a
// block that have the same inputs become one here, if either computes all that is wanted of both:
//
//	q, _ = divide a, b
//	_, r = divide a, b      =>      q, r = divide a, b
//
// Candidates are found without a table, as each register remembers its latest reader.

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// maxCSEScan bounds the instructions that are searched for the readers of a result, or the readers and writers of the flags.
const maxCSEScan = 32

// eliminateCommonInsts needs the aliases resolved.
func (s *Selector) eliminateCommonInsts() {
	regs := s.regs
	for _, n := range slices.Backward(s.valued) {
		later := s.indexOf(n)
		inst := &s.code[later]
		if inst.Op == mir.Nop {
			continue
		}
		at, tried := later, -1
		start := s.startOf(n)
		inputs := s.f.OperandsOf(inst)[len(s.insts[inst.Op].Values)-1:]
		for k := range inputs {
			r := uint(inputs[k].Reg() - mir.FirstVirtual)
			if inputs[k].Kind != mir.Use || r >= uint(len(regs)) {
				continue
			}
			if earlier := int(regs[r].reader) - 1; earlier >= start && earlier < later && at == later && earlier != tried {
				tried = earlier
				at = start + s.merge(s.f.Blocks[n.block].Insts, earlier-start, later-start)
			}
			regs[r].reader = int32(at) + 1
		}
	}
}

// merge tries to make one instruction of two, and returns where the later one's work is done then.
func (s *Selector) merge(insts []mir.Inst, earlier, later int) int {
	f := s.f
	first, second := &insts[earlier], &insts[later]
	if !shareValue(f.Info(first), f.Info(second)) || !s.sameInputs(first, second) {
		return later
	}
	liveAfterFirst := s.flagsMayBeRead(insts[earlier+1:])
	liveAfterSecond := s.flagsMayBeRead(insts[later+1:])
	wantsFirst := liveAfterFirst && f.Info(first).Is(target.WritesFlags)
	wantsSecond := liveAfterSecond && f.Info(second).Is(target.WritesFlags)
	kept, dropped := first, second
	if !s.computesWanted(kept, dropped, wantsSecond) {
		kept, dropped = second, first
		if !s.computesWanted(kept, dropped, wantsFirst) {
			return later
		}
	}
	// The merged instruction takes the earlier place, unless the flags forbid it:
	//
	//	first; compare; second; branch    the branch would get the flags of the compare
	//	compare; first; branch; second    a first that comes to write flags would clobber those of the compare
	writesFlags := f.Info(kept).Is(target.WritesFlags)
	flagsWouldBeLost := wantsSecond && s.mayWriteFlags(insts[earlier+1:later])
	clobbersAtFirst := writesFlags && liveAfterFirst && !wantsFirst
	at := earlier
	if flagsWouldBeLost || clobbersAtFirst {
		at = later
		clobbersAtSecond := writesFlags && liveAfterSecond && !wantsSecond
		if wantsFirst || clobbersAtSecond || s.mayRead(insts[earlier+1:later], first) {
			return later
		}
	}
	for i, value := range f.Info(dropped).Values[:len(f.Info(dropped).Values)-1] {
		if result := &f.OperandsOf(dropped)[i]; s.isRead(result) {
			taken := &f.OperandsOf(kept)[slices.Index(f.Info(kept).Values, value)]
			taken.ID, result.ID = result.ID, taken.ID
		}
	}
	// The later one's constants are not there yet.
	late := f.OperandsOf(second)
	for i := range late {
		for _, early := range f.OperandsOf(first) {
			if s.sameConstant(&early, &late[i]) {
				// Their lists of uses are wrong from here on.
				s.reg(late[i].Reg()).isPinned = true
				s.reg(early.Reg()).isPinned = s.reg(early.Reg()).isPinned || kept == second
				late[i].ID = early.ID
			}
		}
	}
	merged := *kept
	*first, *second = mir.Inst{}, mir.Inst{}
	insts[at] = merged
	return at
}

func shareValue(a, b *target.Inst) bool {
	return slices.ContainsFunc(a.Values, func(value uint16) bool { return value != 0 && slices.Contains(b.Values, value) })
}

func (s *Selector) isRead(result *mir.Operand) bool {
	return s.reg(result.Reg()).firstUse != 0
}

// sameInputs also holds where two inputs are exchanged that commute in one of the instructions.
// What the two have in common then commutes as well.
func (s *Selector) sameInputs(a, b *mir.Inst) bool {
	f := s.f
	x := f.OperandsOf(a)[len(f.Info(a).Values)-1:]
	y := f.OperandsOf(b)[len(f.Info(b).Values)-1:]
	if len(x) != len(y) {
		return false
	}
	matches := func(i, j int) bool {
		for k := range x {
			other := &y[k]
			if k == i || k == j {
				other = &y[i+j-k]
			}
			sameID := x[k].ID == other.ID || s.sameConstant(&x[k], other)
			if x[k].Kind != other.Kind || !sameID || x[k].Imm != other.Imm {
				return false
			}
		}
		return true
	}
	commuted := func(info *target.Inst) bool {
		results := len(info.Values) - 1
		i, j := int(info.Commutes[0]), int(info.Commutes[1])
		return i != j && info.Negates == 0 && matches(i-results, j-results)
	}
	return matches(0, 0) || commuted(f.Info(a)) || commuted(f.Info(b))
}

func (s *Selector) sameConstant(a, b *mir.Operand) bool {
	if a.Kind != mir.Use || b.Kind != mir.Use || !a.Reg().IsVirtual() || !b.Reg().IsVirtual() {
		return false
	}
	constant := s.reg(a.Reg()).constant
	return constant != 0 && constant == s.reg(b.Reg()).constant
}

// computesWanted reports whether kept has an idle result for each of dropped's that is read, and the same flags if those are.
func (s *Selector) computesWanted(kept, dropped *mir.Inst, wantsFlags bool) bool {
	has, wanted := s.f.Info(kept).Values, s.f.Info(dropped).Values
	flags := wanted[len(wanted)-1]
	sameFlags := flags != 0 && flags == has[len(has)-1]
	if wantsFlags && !sameFlags {
		return false
	}
	for i, value := range wanted[:len(wanted)-1] {
		if !s.isRead(&s.f.OperandsOf(dropped)[i]) {
			continue
		}
		at := slices.Index(has[:len(has)-1], value)
		if value == 0 || at < 0 || s.isRead(&s.f.OperandsOf(kept)[at]) || slices.Index(wanted, value) != i {
			return false
		}
	}
	return true
}

// flagsMayBeRead reports whether the rest of a block might need the flags as they are.
func (s *Selector) flagsMayBeRead(insts []mir.Inst) bool {
	for i := range insts {
		if info := s.f.Info(&insts[i]); info.Is(target.ReadsFlags) || i == maxCSEScan {
			return true
		} else if info.Is(target.WritesFlags) {
			break
		}
	}
	return false
}

// mayWriteFlags reports whether some of the instructions might.
func (s *Selector) mayWriteFlags(insts []mir.Inst) bool {
	return len(insts) > maxCSEScan || slices.ContainsFunc(insts, func(inst mir.Inst) bool { return s.insts[inst.Op].Is(target.WritesFlags) })
}

// mayRead reports whether some of the instructions might read a result of source.
func (s *Selector) mayRead(insts []mir.Inst, source *mir.Inst) bool {
	if len(insts) > maxCSEScan {
		return true
	}
	results := s.f.OperandsOf(source)[:len(s.f.Info(source).Values)-1]
	for i := range insts {
		for _, o := range s.f.OperandsOf(&insts[i]) {
			if o.Kind == mir.Use && slices.ContainsFunc(results, func(r mir.Operand) bool { return r.ID == o.ID }) {
				return true
			}
		}
	}
	return false
}
