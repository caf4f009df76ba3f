package vectors

import (
	"math/bits"

	"github.com/tdgen/tdgen/runtime/target"
)

// noField is the shift of a lane that no field chooses.
const noField = 8

// attempt is a last step, and what its inputs must hold.
type attempt struct {
	plan
	needs [2]layout
	want  *layout
	asked uint64 // a bit for each byte of want that matters
	best  *plan
	bound int // what a better plan must cost less than

	// These describe the form's lanes.
	lanes, size int
	log         uint   // of size
	filled      uint64 // the bits of a word that one of them fills
}

// keep makes the attempt the best plan, with those inputs.
func (s *attempt) keep(cost int, a, b *plan) {
	found := s.plan
	found.inputs = [2]*plan{a, b}
	found.cost = cost + a.cost
	found.steps = 1 + a.steps
	if b != a {
		found.cost += b.cost
		found.steps += b.steps
	}
	s.best, s.bound = &found, found.cost
}

// invert chooses the form's mask, and reports whether any inputs would then give want.
func (s *attempt) invert(form *target.Shuffle) bool {
	s.form = form
	s.immediate = 0
	s.lanes = form.Type.Lanes()
	s.size = form.Type.Width() / 8
	s.log = uint(bits.TrailingZeros(uint(s.size)))
	s.filled = 1<<uint(form.Type.Width()) - 1
	s.needs = [2]layout{}
	switch form.Kind {
	case target.FixedShuffle:
		for i := s.nextLane(0); i < len(form.Lanes); i = s.nextLane(i + 1) {
			if !s.take(i, form.Lanes[i]) {
				return false
			}
		}
		return true
	case target.FieldShuffle:
		return s.chooseFields()
	case target.TableShuffle:
		return s.chooseTable()
	}
	return s.chooseSlide()
}

// start returns the first byte of a lane.
func (s *attempt) start(lane int) int { return lane << (s.log & 7) }

// nextLane returns the first lane from i on that matters, or one past the last. Deep in the search few do.
func (s *attempt) nextLane(i int) int {
	return i + bits.TrailingZeros64(s.asked>>uint(s.start(i)))>>(s.log&7)
}

// sourceLane returns the lane of the sources in which the first byte that lane i wants lies.
// It returns zeroByte or anyByte if the lane wants no more than that. Of a very wide lane it sees one word.
func (s *attempt) sourceLane(i int) int {
	home := firstSource(s.want.from(s.start(i)) & s.filled)
	if home < 0 {
		return home
	}
	return home >> (s.log & 7)
}

// take makes lane i of the result come from that lane of the inputs, if it fits.
func (s *attempt) take(i, from int) bool { return s.fit(i, from, ^uint64(0)) }

// fits reports whether lane i of the result can come from that lane of the inputs.
func (s *attempt) fits(i, from int) bool { return s.fit(i, from, 0) }

// fit is take if commit is all ones, and fits if it is zero.
func (s *attempt) fit(i, from int, commit uint64) bool {
	needs := &s.needs[0]
	if from >= s.lanes {
		needs, from = &s.needs[1], from-s.lanes
		if s.form.Vectors == 1 {
			return s.wantsOnlyZeros(i)
		}
	}
	to, at := s.start(i), s.start(from)
	for end := to + s.size; ; to, at = to+8, at+8 {
		bytes := s.want.from(to) & s.filled << (at & 7 * 8)
		need := needs.word(at)
		if *need&(s.filled<<(at&7*8)) != 0 && disagree(*need, bytes) {
			return false
		}
		*need |= bytes & commit
		if to+8 >= end {
			return true
		}
	}
}

func (s *attempt) wantsOnlyZeros(i int) bool {
	for at := s.start(i); at < s.start(i+1); at += 8 {
		if s.want.from(at)&s.filled&topBits != 0 {
			return false
		}
	}
	return true
}

func (s *attempt) chooseFields() bool {
	form := s.form
	var lanesOf [noField]uint64 // that matter, by the shift of their field
	var shifts uint8
	for i := s.nextLane(0); i < s.lanes; i = s.nextLane(i + 1) {
		if shift := form.Shifts[i]; shift != noField {
			lanesOf[shift] |= 1 << (i & 63)
			shifts |= 1 << shift
		} else if !s.take(i, form.Lanes[i]) {
			return false
		}
	}
	for ; shifts != 0; shifts &= shifts - 1 {
		shift := bits.TrailingZeros8(shifts)
		value := s.chooseField(lanesOf[shift])
		for lanes := lanesOf[shift]; lanes != 0; lanes &= lanes - 1 {
			if i := bits.TrailingZeros64(lanes); !s.take(i, form.Lanes[i]+value*form.Stride) {
				return false
			}
		}
		s.immediate |= value << shift
	}
	return true
}

// chooseField returns the value that asks for a field's lanes nearest to where the sources have them, among those that fit.
func (s *attempt) chooseField(lanes uint64) int {
	form, n := s.form, s.lanes
	var room [8]int
	scores := append(room[:0], make([]int, 1<<form.Bits)...)
	reach := min(form.Stride<<form.Bits, n)
	for rest := lanes; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		from, home := form.Lanes[i], s.sourceLane(i)
		if home == zeroByte {
			home = n + i
		}
		for value := range scores {
			scores[value] += nearness(from^home, n, reach)
			from += form.Stride
		}
	}
	for {
		best := 0
		for value, score := range scores {
			if score > scores[best] {
				best = value
			}
		}
		if scores[best] < 0 || s.allFit(lanes, best) {
			return best
		}
		scores[best] = -1
	}
}

// nearness scores two lanes, of two vectors of n, by the bits in which their indices differ.
func nearness(difference, n, reach int) (score int) {
	switch {
	case difference&(n-1) == 0:
		score = 6
	case difference&(reach-1) == 0:
		score = 2
	}
	if difference&n == 0 {
		score++
	}
	return score
}

func (s *attempt) allFit(lanes uint64, value int) bool {
	for ; lanes != 0; lanes &= lanes - 1 {
		if i := bits.TrailingZeros64(lanes); !s.fits(i, s.form.Lanes[i]+value*s.form.Stride) {
			return false
		}
	}
	return true
}

func (s *attempt) chooseTable() bool {
	group := s.form.Group
	s.picks = layout{}
	for i := s.nextLane(0); i < s.lanes; i = s.nextLane(i + 1) {
		if s.form.Zeroes && s.wantsOnlyZeros(i) {
			continue
		}
		home, first := max(s.sourceLane(i), 0), i&-group
		end := home + group
		for !s.take(i, first+home&(group-1)) {
			if home++; home == end {
				return false
			}
		}
		s.picks.set(i, first+home&(group-1))
	}
	return true
}

func (s *attempt) chooseSlide() bool {
	group, direction := s.form.Group, 1
	if s.form.Kind == target.UpShuffle {
		direction = -1
	}
	for i := s.nextLane(0); i < s.lanes && s.immediate == 0; i = s.nextLane(i + 1) {
		if home := s.sourceLane(i); home >= 0 {
			s.immediate = (home - i) * direction & (group - 1)
			if s.immediate == 0 {
				return false
			}
		}
	}
	for i := s.nextLane(0); i < s.lanes; i = s.nextLane(i + 1) {
		from := i&(group-1) + direction*s.immediate
		if from&group != 0 {
			from = from&(group-1) + s.lanes
		}
		if !s.take(i, i&-group+from) {
			return false
		}
	}
	return s.immediate != 0
}
