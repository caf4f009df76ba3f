package encode

import (
	"cmp"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// numberOf returns the number that a kind with Values or a range gives for a value, if it takes that.
func numberOf(k *target.Kind, value int64) (uint64, bool) {
	if k.Wraps != 0 {
		value = wrapped(k, value)
	}
	if value < k.Min || value > k.Max {
		return 0, false
	}
	if k.Values != nil {
		return lookUp(k, value)
	}
	ok := value&(1<<k.LowZeros-1) == 0 && (value != 0 || !k.Is(target.NonZero))
	return uint64(value + k.Bias), ok
}

// wrapped gives a number of k.Wraps bits the signedness of the kind's range.
func wrapped(k *target.Kind, value int64) int64 {
	spare := 64 - k.Wraps
	switch {
	case k.Min < 0 && value>>k.Wraps == 0:
		return value << spare >> spare
	case k.Min >= 0 && value>>(k.Wraps-1) == -1:
		return int64(uint64(value) << spare >> spare)
	}
	return value
}

func lookUp(k *target.Kind, value int64) (uint64, bool) {
	at, found := slices.BinarySearchFunc(k.Sorted, value, func(i uint16, value int64) int {
		return cmp.Compare(k.Values[i], value)
	})
	if !found {
		return 0, false
	}
	return uint64(k.Numbers[k.Sorted[at]]), true
}
