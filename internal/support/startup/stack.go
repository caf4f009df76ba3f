package startup

// usualStackBytes is enough to compile a function.
const usualStackBytes = 64 << 10

// growStack takes the stack to its usual size in one step, while it is shallow. The runtime would double
// it several times, and each time read the tables of every function that is on it.
//
// The frame has room for the argument of a call that is never made, so it is not touched.
// A stack's size is a power of two, so half that size and a few bytes will do.
//
//go:noinline
func growStack(never bool) {
	if never {
		passArgument([usualStackBytes / 2]byte{})
	}
}

//go:noinline
func passArgument([usualStackBytes / 2]byte) {}
