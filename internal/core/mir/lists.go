package mir

// A function has thousands of short lists, of instructions and of edges. They are cut from a few
// arrays that the next function uses again. A list has no capacity that belongs to another, so
// append is safe, but it is these methods that lengthen one without the heap.

// arena hands out parts of an array.
type arena[T any] []T

// minArena is how many elements an arena starts with.
const minArena = 128

func (a *arena[T]) take(n int) []T {
	if cap(*a)-len(*a) < n {
		*a = make([]T, 0, max(n, minArena, 2*cap(*a)))
	}
	first := len(*a)
	*a = (*a)[:first+n]
	return (*a)[first : first+n : first+n]
}

// NewInsts returns a list of n instructions for the caller to fill in. It lasts until Reset.
func (f *Function) NewInsts(n int) []Inst { return f.insts.take(n) }

// NewEdges is NewInsts for predecessors and successors.
func (f *Function) NewEdges(n int) []BlockID { return f.edges.take(n) }

// SetInsts gives a block a copy of some instructions in place of its own.
func (f *Function) SetInsts(b *Block, insts []Inst) {
	if cap(b.Insts) < len(insts) {
		b.Insts = f.NewInsts(len(insts))
	}
	b.Insts = append(b.Insts[:0], insts...)
}

// Insert puts instructions into a block, before an index. They must not be the block's own.
func (f *Function) Insert(b *Block, at int, insts ...Inst) {
	old := b.Insts
	length := len(old) + len(insts)
	if cap(old) < length {
		// What is spare serves the next insertions, and keeps a run of them linear.
		b.Insts = f.NewInsts(length + 1 + length/8)
		copy(b.Insts, old[:at])
	}
	b.Insts = b.Insts[:length]
	copy(b.Insts[at+len(insts):], old[at:])
	copy(b.Insts[at:], insts)
}

// Append is Insert at the block's end.
func (f *Function) Append(b *Block, insts ...Inst) { f.Insert(b, len(b.Insts), insts...) }
