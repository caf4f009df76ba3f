package record

import "strconv"

// Limits bound what a description may ask for, so that a runaway one gets an
// error instead of all the machine's time or memory.
type Limits struct {
	Elements    int   // In a list, a dag or bits, or passes through nested loops.
	Records     int   // Defs, and separately the records held by multiclasses.
	Copies      int   // Records that multiclasses take from others. They cost most, and double soonest.
	Recursion   int   // Instances within instances, values within values, and superclasses.
	String      int   // Bytes in a string.
	Printed     int   // Bytes in a value written out, however much of it is shared.
	ValueMemory int64 // Bytes in all values.
	FieldMemory int64 // Bytes in the fields of all records.
	Steps       int64 // Substitutions and copies in all.
}

// DefaultLimits are the limits that the manual states.
var DefaultLimits = Limits{
	Elements:    10_000_000,
	Records:     5_000_000,
	Copies:      1_000_000,
	Recursion:   10_000,
	String:      64 << 20,
	Printed:     1 << 30,
	ValueMemory: 2 << 30,
	FieldMemory: 4 << 30,
	Steps:       2_000_000_000,
}

// maxFrames bounds recursion and nesting together: Go cannot recover from a
// stack overflow, which their product could cause.
const maxFrames = 300_000

// A budget tracks what has been used of the limits.
type budget struct {
	Limits Limits
	nesting
	steps       int64
	valueMemory int64
	fieldMemory int64
	passes      int // Through the outermost running !foreach, !filter or !foldl.
	exhausted   bool
}

// nesting is the part of a budget that is given back when an error unwinds.
type nesting struct{ frames, loops int }

// Spend accounts for steps of work.
func (w *World) Spend(steps int) {
	if w.steps += int64(steps); w.steps > w.Limits.Steps {
		w.exhaust("evaluation takes more than the limit of %s steps", w.Limits.Steps)
	}
}

func (w *World) occupy(bytes int) {
	if w.valueMemory += int64(bytes); w.valueMemory > w.Limits.ValueMemory {
		w.exhaust("the values need more than the limit of %s MB of memory", w.Limits.ValueMemory>>20)
	}
}

// Retain accounts for the memory of a record that is kept.
func (w *World) Retain(r *Record) {
	if w.fieldMemory += int64(fieldBytes * len(r.Fields)); w.fieldMemory > w.Limits.FieldMemory {
		w.exhaust("the fields need more than the limit of %s MB of memory", w.Limits.FieldMemory>>20)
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

// CheckCopies refuses too many records that multiclasses took from others.
func (w *World) CheckCopies(n int) {
	if n > w.Limits.Copies {
		w.exhaust("multiclasses take more records from one another than the limit of %s", int64(w.Limits.Copies))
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
