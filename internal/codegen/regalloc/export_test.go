package regalloc

// LimitRanges gives live ranges a budget of so many blocks, so that they run out of it as they would in a huge function.
func (a *Allocator) LimitRanges(n int) { a.budgetLimit = n }
