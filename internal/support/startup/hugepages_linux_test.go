package startup

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
	"unsafe"
)

// The advice rests on how the runtime lays out its heap, which a release of Go may change.
func TestLaterMemoryIsAdvised(t *testing.T) {
	if _, err := os.Stat("/sys/kernel/mm/transparent_hugepage"); err != nil {
		t.Skip("the kernel has no huge pages")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	const heapBytes = 100 << 20
	UseHugePages(heapBytes)
	block := make([]byte, heapBytes)
	address := uintptr(unsafe.Pointer(&block[len(block)-1]))
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		t.Fatal(err)
	}
	holdsBlock := false
	for line := range strings.Lines(string(mappings)) {
		var start, end uintptr
		if n, _ := fmt.Sscanf(line, "%x-%x", &start, &end); n == 2 {
			holdsBlock = start <= address && address < end
		}
		if holdsBlock && strings.HasPrefix(line, "VmFlags:") && strings.Contains(line, " hg") {
			return
		}
	}
	t.Error("the next allocation lies outside the advised memory")
}
