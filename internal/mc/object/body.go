package object

// The branches of compiled code go to its own blocks, so mostly the function alone decides their
// sizes. Then they are settled as soon as its code ends, and Join gets fixed bytes.
//
// Until then each branch lies among the other bytes in its shortest form, and padding takes no room.
// Both are jumps, and a spot counts the jumps before it in place of naming its fragment.

import (
	"math"

	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// body is the code of the function at hand.
type body struct {
	isOpen bool
	jumps  []jump
	// shifts says how far the bytes before each jump move, and then those after the last.
	shifts []int32
	// code holds the fixups of the jumps, and the bytes of those that have grown.
	code encode.Code

	// The body has what the piece's lists hold from here on, and the labels that are listed.
	firstByte, firstFixup, firstStep, firstLine int
	labels                                      []ref

	oldBytes  []byte
	oldFixups []fixup
}

// jump is a branch to a block, or padding.
type jump struct {
	// It has taken up some room in the bytes, and needs some size.
	at, room, size int32
	align          int32 // zero for a branch

	inst *mir.Inst // nil for padding
	to   mir.BlockID
	// Its block may lie from least to greatest bytes after its start.
	least, greatest int32
	// These are in body.code. The places of the fixups count from origin, where the bytes are if it has grown.
	firstFixup, endFixup, origin int32
	hasGrown                     bool
}

// bytesPerBlock is a guess, which spares the list of bytes most of its growing.
const bytesPerBlock = 32

// StartCode opens the body, unless its layout may depend on what lies outside the function.
func (b *Builder) StartCode(align int) {
	if len(b.f.Scope.Assemblies) > 0 || int64(align) > b.knownAlignment() {
		return
	}
	body, p := &b.body, &b.piece
	body.isOpen = true
	// Few blocks end in two jumps, and many in none.
	body.jumps = grow.Room(body.jumps[:0], len(b.f.Order))
	body.code.Bytes = body.code.Bytes[:0]
	body.code.Fixups = grow.Room(body.code.Fixups[:0], len(b.f.Order))
	body.labels = body.labels[:0]
	grow.Reserve(&b.code.Bytes, bytesPerBlock*len(b.f.Order))
	body.firstByte = len(b.code.Bytes)
	body.firstFixup = len(p.fixups)
	body.firstStep = len(p.frameSteps)
	body.firstLine = len(p.lines)
}

// knownAlignment returns that of the last fragment's fixed bytes, if padding within them can be decided here.
func (b *Builder) knownAlignment() int64 {
	f := b.last()
	if f.kind != alignHead || b.description.Objects.Relaxation.Feature != 0 {
		return 1
	}
	return min(b.piece.gaps[f.head].value.addend, math.MaxInt32)
}

func (b *Builder) addPadding(align int) {
	b.body.jumps = append(b.body.jumps, jump{at: b.offset(), align: int32(align)})
}

// addJump takes the fixups of the branch that ends the code.
func (b *Builder) addJump(inst *mir.Inst, to mir.BlockID, start int) {
	body := &b.body
	size := b.offset() - int32(start)
	body.jumps = append(body.jumps, jump{at: int32(start), room: size, size: size, inst: inst, to: to, origin: int32(start)})
	first := len(body.code.Fixups)
	body.code.Fixups = append(body.code.Fixups, b.code.Fixups...)
	b.code.Fixups = b.code.Fixups[:0]
	b.measure(&body.jumps[len(body.jumps)-1], first)
}

// measure gives a jump the body's fixups from first on, and finds how far they let it go.
func (b *Builder) measure(j *jump, first int) {
	fixups := b.body.code.Fixups
	j.firstFixup, j.endFixup = int32(first), int32(len(fixups))
	j.least, j.greatest = math.MinInt32, math.MaxInt32
	for i := first; i < len(fixups); i++ {
		f := &fixups[i]
		if field := encode.FieldAt(b.description, f.Site); f.Value.Kind == encode.Target && field.InPlace {
			least, greatest := field.Range()
			from := int64(f.At) - int64(j.origin) - f.Value.Offset
			j.least = int32(max(max(least, math.MinInt32)+from, int64(j.least)))
			j.greatest = int32(min(min(greatest, math.MaxInt32)+from, int64(j.greatest)))
		}
	}
}

// EndCode grows the jumps until all reach, and moves everything in the body to its place.
func (b *Builder) EndCode() {
	body := &b.body
	if !body.isOpen {
		return
	}
	body.isOpen = false
	body.shifts = grow.Zeroed(body.shifts, len(body.jumps)+1)
	b.placeJumps()
	for round := 0; b.growJumps(slackIn(round)); round++ {
		b.placeJumps()
	}
	b.moveSpots()
	if len(body.jumps) > 0 {
		b.rewriteBody()
	}
}

// placeJumps sizes the padding and finds the shifts.
func (b *Builder) placeJumps() {
	jumps, origin := b.body.jumps, int64(b.last().start)
	shifts := b.body.shifts[1:][:len(jumps)]
	var shift int64
	for i := range jumps {
		j := &jumps[i]
		if j.align != 0 {
			j.size = int32(origin-int64(j.at)-shift) & (j.align - 1)
		}
		shift += int64(j.size - j.room)
		shifts[i] = int32(shift)
	}
	if int64(len(b.code.Bytes))+shift > maxContents {
		failTooLarge(b.pos)
	}
}

// growJumps gives each jump that may not reach its next longer form, and reports whether there was one.
func (b *Builder) growJumps(slack int) (hasGrown bool) {
	jumps, shifts, blocks := b.body.jumps, b.body.shifts, b.blocks
	for i := range jumps {
		j := &jumps[i]
		if j.inst == nil {
			continue
		}
		to := blocks[j.to].spot
		distance := int64(to.at+shifts[to.fragment]-j.at-shifts[i]) << slack
		if distance < int64(j.least) || distance > int64(j.greatest) {
			hasGrown = b.growJump(j) || hasGrown
		}
	}
	return hasGrown
}

// growJump leaves a jump as it is if it has no longer form. Its fixup then shows whether that is a fault.
func (b *Builder) growJump(j *jump) bool {
	code := &b.body.code
	reach := encode.Reach(anyReach)
	for _, f := range code.Fixups[j.firstFixup:j.endFixup] {
		if field := encode.FieldAt(b.description, f.Site); f.Value.Kind == encode.Target && field.InPlace {
			reach = min(reach, field.Longer())
		}
	}
	start, first := len(code.Bytes), len(code.Fixups)
	if reach == anyReach || b.encoder.Inst(code, j.inst.Op, b.f.OperandsOf(j.inst), reach) != nil {
		j.least, j.greatest = math.MinInt32, math.MaxInt32
		return false
	}
	j.size = int32(len(code.Bytes) - start)
	j.origin = int32(start)
	j.hasGrown = true
	b.measure(j, first)
	return true
}

func (b *Builder) moveSpots() {
	body, p := &b.body, &b.piece
	fragment, shifts := int32(len(p.fragments)-1), body.shifts
	move := func(s *spot) { *s = spot{fragment, s.at + shifts[s.fragment]} }
	for _, places := range [...][]place{b.blocks, b.sites, b.temporaries} {
		for i := range places {
			if l := &places[i]; l.state == inBody {
				l.state = placed
				move(&l.spot)
			}
		}
	}
	for _, r := range body.labels {
		move(&p.labels[-r].spot)
	}
	for i := body.firstStep; i < len(p.frameSteps); i++ {
		move(&p.frameSteps[i].spot)
	}
	for i := body.firstLine; i < len(p.lines); i++ {
		move(&p.lines[i].spot)
	}
}

// rewriteBody writes its bytes and its fixups again, with the jumps in their final forms.
func (b *Builder) rewriteBody() {
	body, p := &b.body, &b.piece
	body.oldBytes = append(body.oldBytes[:0], b.code.Bytes[body.firstByte:]...)
	body.oldFixups = append(body.oldFixups[:0], p.fixups[body.firstFixup:]...)
	p.fixups = p.fixups[:body.firstFixup]
	shift := int(body.shifts[len(body.jumps)])
	out := grow.Room(b.code.Bytes, max(shift, 0))[:len(b.code.Bytes)+shift]
	b.code.Bytes = out
	// The bytes before a jump whose size has changed are moved at once, along with all jumps that have not.
	from := int32(body.firstByte)
	for i := range body.jumps {
		if j := &body.jumps[i]; j.hasGrown || j.size != j.room {
			copy(out[from+body.shifts[i]:], body.oldBytes[int(from)-body.firstByte:int(j.at)-body.firstByte])
			from = j.at + j.room
		}
	}
	copy(out[int(from)+shift:], body.oldBytes[int(from)-body.firstByte:])
	fixups := body.oldFixups
	for i := range body.jumps {
		j := &body.jumps[i]
		for len(fixups) > 0 && fixups[0].at < j.at {
			fixups[0].at += body.shifts[i]
			b.addFixup(fixups[0])
			fixups = fixups[1:]
		}
		b.fillJump(j, j.at+body.shifts[i])
	}
	for _, f := range fixups {
		f.at += int32(shift)
		b.addFixup(f)
	}
}

// fillJump fills in a jump's distance. It leaves a fixup if the linker may change that, and for padding, whose nops depend on all functions.
func (b *Builder) fillJump(j *jump, at int32) {
	out := b.code.Bytes[at:]
	switch {
	case j.hasGrown:
		copy(out, b.body.code.Bytes[j.origin:][:j.size])
	case j.inst == nil && j.size > 0:
		clear(out[:j.size])
		b.addFixup(fixup{kind: paddingFixup, at: at, addend: int64(j.size)})
	}
	for i := j.firstFixup; i < j.endFixup; i++ {
		f := &b.body.code.Fixups[i]
		offset := int32(f.At) - j.origin
		if to := &b.blocks[j.to]; f.Value.Kind == encode.Target && to.state == placed && !b.mayRelax {
			field := encode.FieldAt(b.description, f.Site)
			if field.InPlace && field.Patch(out[offset:], int64(to.spot.at-at-offset)+f.Value.Offset) {
				continue
			}
		}
		own := b.compiledFixup(f, j.to)
		own.at = at + offset
		b.addFixup(own)
	}
}
