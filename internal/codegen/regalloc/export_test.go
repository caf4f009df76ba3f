package regalloc

// LimitSegments makes a run out of room for live ranges after so many segments, as it would in a huge function.
func (a *Allocator) LimitSegments(n int) { a.segmentLimit = n }
