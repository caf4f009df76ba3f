package dag

// WaveFunction is what a function has on a machine with waves.
type WaveFunction struct {
	GroupSize int     // the most threads in a work-group
	Kernel    *Kernel // nil unless a loader starts it
}

// Kernel is the layout of the memory in which a loader passes a kernel its arguments.
type Kernel struct {
	Bytes     int64
	Align     int
	Arguments []KernelArgument // as the source has them
	Params    []KernelParam    // for each of Signature.Params
}

// KernelArgument is an argument as the loader sees it.
type KernelArgument struct {
	Offset, Bytes       int64
	IsPointer           bool
	Space, PointeeAlign int // of a pointer
}

// KernelParam says where a parameter lies. One that is ByReference is that address itself.
type KernelParam struct {
	Offset      int64
	ByReference bool
}
