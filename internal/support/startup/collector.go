package startup

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// The first collection comes at 4 MB for each hundred percent: here at 128 MB.
	firstPercent = 3200
	laterPercent = 400
)

// CollectLate holds the collector back, unless GOGC is set. It suits a command that reuses
// nearly all that it allocates until the end, so that an early collection would free nothing.
func CollectLate() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(firstPercent)
	garbage := new(*int) // with a pointer, so that it shares its block with nothing
	runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
}
