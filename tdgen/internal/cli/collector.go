package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// collectRarely holds the collector back until its result is called. A description makes a few
// hundred megabytes of garbage at most.
func collectRarely() (restore func()) { return collectAt(800) }

// collectRarelyAtFirst spares a small file any collection, and keeps a large one in less memory.
func collectRarelyAtFirst() (restore func()) {
	restoreUsual := collectRarely()
	garbage := new(*int) // with a pointer, so that it shares its block with nothing
	later := runtime.AddCleanup(garbage, func(percent int) { collectAt(percent) }, 250)
	return func() {
		later.Stop()
		restoreUsual()
	}
}

// collectAt sets the collector's percentage, unless Go's own variable does.
func collectAt(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	usual := debug.SetGCPercent(percent)
	return func() { debug.SetGCPercent(usual) }
}

// limitMemory sets the collector's limit, unless Go's own variable does.
func limitMemory(bytes int64) (restore func()) {
	if os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	usual := debug.SetMemoryLimit(bytes)
	return func() { debug.SetMemoryLimit(usual) }
}
