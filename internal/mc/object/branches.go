package object

import (
	"math"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// branch is an encoding of an instruction whose size is left to Join. The places of its fixups count from its start.
type branch struct {
	bytes  []byte
	fixups []fixup
	// reach is the least that rules it out, or anyReach.
	reach encode.Reach
	// longer is the next encoding for targets further away, or nil.
	longer *branch
}

const anyReach = math.MaxInt64

// addBranch makes the instruction that ends the code the head of a fragment. A function
// appends it again in the first form that goes beyond a reach, and another takes its fixups.
func (b *Builder) addBranch(start int, within func(encode.Reach) error, take func(*encode.Fixup) fixup) {
	first := b.takeBranch(start, take)
	for br := first; br.reach != anyReach && within(br.reach) == nil && len(b.code.Fixups) > 0; br = br.longer {
		br.longer = b.takeBranch(start, take)
	}
	b.code.Bytes = b.code.Bytes[:start]
	b.addFragment(fragment{kind: branchHead, head: int32(len(b.piece.branches)), headSize: int64(len(first.bytes)), section: b.last().section})
	b.piece.branches = append(grow.Room(b.piece.branches, 1), first)
}

// takeBranch takes the code's fixups, and its bytes from some offset on.
func (b *Builder) takeBranch(start int, take func(*encode.Fixup) fixup) *branch {
	br := branch{bytes: b.kept.bytes.Copy(b.code.Bytes[start:]), fixups: b.kept.fixups.Take(len(b.code.Fixups)), reach: anyReach}
	for i := range br.fixups {
		f := &br.fixups[i]
		*f = take(&b.code.Fixups[i])
		f.at -= int32(start)
		if field := encode.FieldAt(b.description, f.site); f.limitsReach(field) {
			br.reach = min(br.reach, field.Longer())
		}
	}
	b.code.Bytes = b.code.Bytes[:start]
	b.code.Fixups = b.code.Fixups[:0]
	return b.kept.branches.New(br)
}

// beyond returns the first longer encoding that a reach does not rule out, or nil.
func (br *branch) beyond(reach encode.Reach) *branch {
	br = br.longer
	for br != nil && br.reach <= reach {
		br = br.longer
	}
	return br
}
