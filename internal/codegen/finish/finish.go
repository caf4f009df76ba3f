// Package finish turns allocated machine code into what is emitted: it builds the frame,
// removes redundant copies, runs the peepholes and puts the blocks in their order in memory.
//
// Two walks see every instruction: one before the frame is laid out (survey.go), and when optimizing
// one after it (peephole.go). The rest works on blocks, or is for the machines and functions that need it.
package finish

import (
	"slices"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/grow"
	"github.com/tdgen/tdgen/runtime/target"
)

// Finisher finishes functions. The zero value is ready for use.
type Finisher struct {
	f        *mir.Function
	infos    []target.Inst // the machine's
	optimize bool
	blocks   []block // indexed by mir.BlockID
	work     []mir.BlockID
	returns  []mir.BlockID // the blocks that leave the function
	insts    []mir.Inst

	values values
	frame  frame
	edges  []uint64
	tails  []mir.BlockID // a hash table of blocks, by how they end
}

// block is what the passes know about a block.
type block struct {
	// dirty is set where a Cleanup is due at the block's start, and dirtyAtEnd likewise.
	dirty, dirtyAtEnd bool
	// framed is set where the block runs after the prologue.
	framed bool
	// isMerged is set where tail merging has left nothing of the block.
	isMerged bool
	// isLanding is set where a jump table or an exception leads to the block.
	isLanding bool
	// frameless is a copy of a return for the paths that have no frame, or zero.
	frameless mir.BlockID

	link
}

// Run finishes a function whose registers are allocated, and whose edges are still as package flow left them.
// A frame that addresses cannot span is refused through Graph.Unsupported.
func (p *Finisher) Run(f *mir.Function, optimize bool) {
	p.f, p.optimize = f, optimize
	p.infos = f.Machine.Insts
	p.blocks = grow.Zeroed(p.blocks, len(f.Blocks))
	f.Scope.Pos = f.Scope.Function.Pos
	p.startFrame()
	p.survey()
	for i := range f.Machine.Cleanups {
		if c := &f.Machine.Cleanups[i]; c.When.Holds(f.Machine.Enabled) {
			p.insertCleanup(c)
		}
	}
	if f.Scope.Function.Naked {
		p.checkNaked()
	} else {
		p.buildFrame()
		p.placeVariables()
	}
	if f.Machine.Frame.Address != 0 {
		p.expandAddresses()
	}
	if optimize {
		p.runPeepholes()
		if len(f.Machine.Scheduling.Insts) > 0 {
			p.fuse()
		}
	}
	if len(f.Scope.Assemblies) > 0 {
		p.makeLabelPads()
	}
	if f.Scope.Function.Personality != 0 {
		p.makePads()
	}
	p.layOut()
	p.markLandings()
	if f.Machine.Scheduling.MaxDelaySlots > 0 {
		p.fillDelaySlots()
	}
	if len(f.Machine.Scheduling.Hazards) > 0 {
		p.padHazards()
	}
	// A debugger finds variables through the table.
	isWanted := !f.Scope.Function.NoUnwindTable || f.Scope.Function.Subprogram != 0
	f.Unwind.Wanted = f.Machine.Frame.Unwinds && isWanted && p.hasCode()
}

// hasCode reports whether the function takes any room. If not, its unwind table could hide that of the next.
func (p *Finisher) hasCode() bool {
	return slices.ContainsFunc(p.f.Order, func(id mir.BlockID) bool {
		insts := p.f.Blocks[id].Insts
		return len(insts) > 0 && insts[0].Op != mir.Unreachable
	})
}

// newInst returns an instruction whose declared operands are given as numbers: a register,
// an immediate, or for an address its base and its displacement.
func (p *Finisher) newInst(opcode target.Opcode, args ...int64) mir.Inst {
	f := p.f
	first := len(f.Operands)
	for _, o := range p.infos[opcode].Operands {
		switch o.Kind {
		case target.Def, target.EarlyDef, target.Use:
			f.NewOperand().Set(mir.KindOf(o.Kind), o.Class, 0, int32(args[0]), 0)
		case target.Address:
			f.NewOperand().Set(mir.Use, f.Machine.AddressModes[o.Table].Class, 0, int32(args[0]), 0)
			f.NewOperand()
			args = args[1:]
			fallthrough
		default:
			f.NewOperand().Set(mir.Imm, 0, 0, 0, args[0])
		}
		args = args[1:]
	}
	return mir.Inst{Op: opcode, First: int32(first), Count: int32(len(f.Operands) - first)}
}

func (p *Finisher) newCopy(class target.ClassID, to, from target.Reg) mir.Inst {
	return p.newInst(p.f.Machine.MovesOf(class).Copy, int64(to), int64(from))
}

// returnOf returns the instruction with which b leaves the function, or nil.
func (p *Finisher) returnOf(b *mir.Block) *mir.Inst {
	if len(b.Succs) > 0 || len(b.Insts) == 0 {
		return nil
	}
	if last := &b.Insts[len(b.Insts)-1]; p.f.Info(last).Is(target.Returns) {
		return last
	}
	return nil
}

func (p *Finisher) insertBeforeLast(b *mir.Block, insts ...mir.Inst) {
	p.f.Insert(b, len(b.Insts)-1, insts...)
}
