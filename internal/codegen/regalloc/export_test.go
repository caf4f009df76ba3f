package regalloc

// LimitPieces makes a run out of room for live ranges after so many pieces, as it would in a huge function.
func (a *Allocator) LimitPieces(n int) { a.pieceLimit = n }
