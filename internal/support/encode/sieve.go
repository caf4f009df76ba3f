package encode

import (
	"math"
	"math/bits"

	"github.com/tdgen/tdgen/internal/support/operand"
	"github.com/tdgen/tdgen/runtime/target"
)

// A sieve knows an operand only by its key. That of a number is its sign and how many bits it has besides,
// all symbols have one key, and each register has its own.
const (
	negativeKeys     = 64
	symbolKey        = 128
	firstRegisterKey = 129
)

func keyOf(o *operand.Operand) int {
	if o.Kind-operand.Use <= operand.EarlyDef-operand.Use {
		return firstRegisterKey + int(o.ID)
	}
	if o.Kind == operand.Symbol {
		return symbolKey
	}
	sign := o.Imm >> 63
	return bits.Len64(uint64(o.Imm^sign)) | int(sign&negativeKeys)
}

// numbersWith returns the least and the greatest number that have a key.
func numbersWith(key int) (least, greatest int64) {
	greatest = int64(uint64(1)<<(key%negativeKeys) - 1)
	least = greatest - greatest>>1
	if key >= negativeKeys {
		return ^greatest, ^least
	}
	return least, greatest
}

// keySet is a set of keys.
type keySet [(firstRegisterKey + operand.FirstVirtual + 63) / 64]uint64

func allKeys() (s keySet) {
	for i := range s {
		s[i] = ^uint64(0)
	}
	return s
}

func (s *keySet) add(key int) { s[key/64] |= 1 << (key % 64) }

func (s *keySet) isEmpty() bool { return *s == keySet{} }

func (s *keySet) intersect(other *keySet) {
	for i := range s {
		s[i] &= other[i]
	}
}

func (s *keySet) includes(other *keySet) bool {
	for i := range s {
		if other[i]&^s[i] != 0 {
			return false
		}
	}
	return true
}

// each visits the keys below a limit.
func (s *keySet) each(limit int, visit func(key int)) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			key := 64*i + bits.TrailingZeros64(word)
			if key >= limit {
				return
			}
			visit(key)
		}
	}
}

// numberKeys returns the keys of all the numbers that a kind may take once something is added to them.
// It takes each number that has a plain key, and leaves it as it is.
func numberKeys(k *target.Kind, plus int64) (plain, all keySet) {
	isRange := plus == 0 && k.Values == nil && k.Wraps < 64 && k.LowZeros == 0 && k.Bias == 0
	// These numbers change when they wrap.
	wrapsFrom, wrapsTo := int64(math.MaxInt64), int64(math.MinInt64)
	if half := int64(1) << (k.Wraps - 1); k.Wraps != 0 && k.Wraps < 64 {
		wrapsFrom, wrapsTo = -half, -1
		if k.Min < 0 {
			wrapsFrom, wrapsTo = half, half+(half-1)
		}
	}
	for key := range symbolKey {
		least, greatest := numbersWith(key)
		wraps := least <= wrapsTo && greatest >= wrapsFrom || k.Wraps >= 64
		if plus != 0 || wraps || least <= k.Max && greatest >= k.Min {
			all.add(key)
		}
		if isRange && !wraps && k.Min <= least && greatest <= k.Max && (key != 0 || !k.Is(target.NonZero)) {
			plain.add(key)
		}
	}
	return plain, all
}
