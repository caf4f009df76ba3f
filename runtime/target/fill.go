package target

// Fill says what is known about the top bits of the register that an instruction writes.
// The zero value knows nothing.
type Fill struct {
	// At least Zeros top bits are clear, and at least Signs are equal.
	Zeros, Signs uint8
	// From has a bit for each operand that the result is chosen from, or put together from bit
	// by bit. What holds for all of them then holds for the result.
	From uint16
	// Masks is set where the result also has the zeros that any one of them has.
	Masks bool
	// Extends is set where the instruction copies an input that has its Zeros and Signs already.
	Extends bool
}
