package record

import (
	"slices"
	"strconv"
	"unsafe"
)

// Limits bound what a description may ask for, so that a runaway one gets an
// error instead of all the machine's time or memory.
type Limits struct {
	Elements  int   // In a list, a dag or bits, or passes through nested loops.
	Records   int   // Defs.
	Recursion int   // Instances within instances, values within values, and superclasses.
	String    int   // Bytes in a string.
	Printed   int   // Bytes in a value written out, however much of it is shared.
	Dag       int   // The same for a constant dag, which its readers walk as a tree.
	Memory    int64 // Bytes in all values and records.
	Steps     int64 // Work in all. A step is about the time of substituting one operand.
}

// DefaultLimits are the limits that the manual states. Memory and Steps stop any growth within
// a few seconds and 1 GB. LLVM's largest description takes under half of the
// memory and a third of the steps.
var DefaultLimits = Limits{
	Elements:  10_000_000,
	Records:   2_000_000,
	Recursion: 10_000,
	String:    64 << 20,
	Printed:   1 << 30,
	Dag:       8 << 20,
	Memory:    640 << 20,
	Steps:     300_000_000,
}

// What things cost of Limits.Memory.
const (
	pointerBytes = int(unsafe.Sizeof(&Value{}))
	valueBytes   = int(unsafe.Sizeof(Value{})) + 32  // With its share of the index.
	recordBytes  = int(unsafe.Sizeof(Record{})) + 64 // With its share of Defs and Order.
	fieldBytes   = int(unsafe.Sizeof(Field{}))
	checkBytes   = int(unsafe.Sizeof(Check{}))
	originBytes  = int(unsafe.Sizeof(Origin{}))
)

// maxFrames bounds recursion and nesting together: Go cannot recover from a
// stack overflow, which their product could cause.
const maxFrames = 300_000

// A budget tracks what has been used of the limits.
type budget struct {
	Limits Limits
	nesting
	steps     int64
	memory    int64
	passes    int // Through the outermost running !foreach, !filter or !foldl.
	exhausted bool
}

// nesting is the part of a budget that is given back when an error unwinds.
type nesting struct{ frames, loops int }

// Spend accounts for steps of work.
func (w *World) Spend(steps int) {
	w.steps += int64(steps)
	if w.steps > w.Limits.Steps {
		w.exhaust("evaluation takes more than the limit of %s steps", w.Limits.Steps)
	}
}

// Occupy accounts for memory. Nearly all of it lasts as long as the world.
func (w *World) Occupy(bytes int) {
	w.memory += int64(bytes)
	if w.memory > w.Limits.Memory {
		w.exhaust("the records and values need more than the limit of %s MB of memory", w.Limits.Memory>>20)
	}
}

// Retain accounts for what a record has grown by since it was last retained.
func (w *World) Retain(r *Record) {
	bytes := recordBytes + fieldBytes*cap(r.Fields) + checkBytes*cap(r.Checks)
	grown := bytes - r.retained
	r.retained = bytes
	w.Occupy(grown)
}

// reserve makes room for more operands on the scratch stack.
func (w *World) reserve(operands int) {
	if len(w.scratch)+operands > cap(w.scratch) {
		more := len(w.scratch) + operands
		w.Occupy(more * pointerBytes)
		w.scratch = slices.Grow(w.scratch, more)
	}
}

// exhaust ends all evaluation. The format takes the limit as a string.
func (w *World) exhaust(format string, limit int64) {
	w.exhausted = true
	w.Failf(format, grouped(uint64(limit)))
}

// CheckElements refuses a sequence that is too long, before it is built.
func (w *World) CheckElements(n uint64) {
	if n > uint64(w.Limits.Elements) {
		w.Failf("%s elements are more than the limit of %s", grouped(n), grouped(uint64(w.Limits.Elements)))
	}
}

// CheckPasses refuses loops that run too often, counting the nested ones.
func (w *World) CheckPasses(n int) {
	if n > w.Limits.Elements {
		w.Failf("nested loops run more often than the limit of %s times", grouped(uint64(w.Limits.Elements)))
	}
}

// CheckRecords refuses too many records.
func (w *World) CheckRecords(n int) {
	if n > w.Limits.Records {
		w.exhaust("there would be more records than the limit of %s", int64(w.Limits.Records))
	}
}

func (w *World) checkString(bytes int) {
	if bytes > w.Limits.String {
		w.Failf("a string is longer than the limit of %d MB", w.Limits.String>>20)
	}
}

// CheckRecursion refuses something that is too deep.
func (w *World) CheckRecursion(depth int, what string) {
	if depth > w.Limits.Recursion {
		w.Failf("%s exceeds the recursion limit of %s", what, grouped(uint64(w.Limits.Recursion)))
	}
}

// grouped writes n with commas between its thousands.
func grouped(n uint64) string {
	digits := strconv.FormatUint(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
