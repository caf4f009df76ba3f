package sim

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/runtime/target"
)

// pipeline holds what earlier instructions have left under way.
type pipeline struct {
	hazards []hazard
	// slots counts the delay slots still to run, after which transfer is called if it is set.
	slots    int
	transfer func()
}

// hazard is one that an instruction has started.
type hazard struct {
	*target.Hazard
	first *inst
	due   int // wait states
}

func (in *inst) allocated() mir.Allocated { return mir.Allocated{Op: in.Opcode, Operands: in.operands} }

// issue stops the run if an instruction comes too soon, or passes control in a delay slot.
func (m *Machine) issue(in *inst) {
	s, p := &m.tables.Scheduling, &m.pipeline
	if len(s.Insts) == 0 {
		return
	}
	for i := range p.hazards {
		h := &p.hazards[i]
		if h.first.allocated().Endangers(m.tables, h.Hazard, in.allocated()) {
			failf("a hazard is missed: %s needs %d more wait states after %s", in.Name, h.due, h.first.Name)
		}
		h.due--
	}
	p.hazards = slices.DeleteFunc(p.hazards, func(h hazard) bool { return h.due == 0 })
	row := &s.Insts[in.Opcode]
	for i := range s.Hazards {
		if h := &s.Hazards[i]; row.Kinds&h.First != 0 {
			p.hazards = append(p.hazards, hazard{h, in, h.States})
		}
	}
	switch {
	case p.slots == 0:
		p.slots = row.DelaySlots
	case in.Is(mir.Ends | target.Calls):
		failf("%s passes control in a delay slot", in.Name)
	default:
		p.slots--
	}
}

// transfer passes control once the current instruction and its delay slots have run.
func (m *Machine) transfer(pass func()) { m.pipeline.transfer = pass }

func (m *Machine) retire() {
	if p := &m.pipeline; p.slots == 0 && p.transfer != nil {
		pass := p.transfer
		p.transfer = nil
		pass()
	}
}

// drain stops the run if a hazard reaches into code that the simulator does not see.
func (m *Machine) drain() {
	if hazards := m.pipeline.hazards; len(hazards) > 0 {
		failf("a hazard is missed: control leaves the module %d wait states too soon after %s", hazards[0].due, hazards[0].first.Name)
	}
}
