//go:build !linux

package startup

func quietMonitor() {}

// UseHugePages does nothing on this system.
func UseHugePages(heapBytes int) {}
