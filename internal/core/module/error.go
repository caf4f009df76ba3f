package module

// Pos is a byte offset into the source, plus one. Zero is no place.
type Pos uint32

// Error is a fault in the input, or input that is not supported.
type Error struct {
	Pos     Pos
	Message string
}

func (e *Error) Error() string { return e.Message }
