package startup

import (
	"iter"
	"syscall"
	"unsafe"
)

const (
	hugePageBytes   = 2 << 20
	largeStackBytes = 32 << 20
	// fillerBytes is enough for the runtime to take whole pages, which it leaves untouched.
	fillerBytes = 40 << 10
)

// UseHugePages asks for huge pages in the next bytes of the heap. That spares a job most of its
// page faults, which would be a fifth of its time. What it does not allocate costs no memory.
func UseHugePages(heapBytes int) {
	stacks := heapBytes/largeStackBytes + 1
	start := skipSmallPages()
	extendHeap(stacks)
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, uintptr(stacks*largeStackBytes), syscall.MADV_HUGEPAGE)
}

// filler is global so that its blocks come from the heap.
var filler *[fillerBytes]byte

// skipSmallPages uses up the stretch of the heap that has small pages already, and returns where the next begins.
func skipSmallPages() uintptr {
	takeBlock := func() (hugePage uintptr) {
		filler = new([fillerBytes]byte)
		return uintptr(unsafe.Pointer(filler)) &^ (hugePageBytes - 1)
	}
	first := takeBlock()
	// A collector that is told to be eager may hand out the same blocks for ever.
	for range hugePageBytes / fillerBytes {
		if next := takeBlock(); next != first {
			return next
		}
	}
	return first + hugePageBytes
}

// extendHeap has the runtime map memory ahead of its needs, so that there is something to advise.
// A large block would come free only by a collection. But stacks come from the heap too, and
// are freed at once, so some goroutines each take a large one, and end.
func extendHeap(stacks int) {
	if stacks == 0 {
		return
	}
	// Unlike a go statement, this returns only once the goroutine is gone.
	run, _ := iter.Pull(func(func(struct{}) bool) {
		takeLargeStack(false)
		extendHeap(stacks - 1)
	})
	run()
}

// takeLargeStack works as growStack does.
//
//go:noinline
func takeLargeStack(never bool) {
	if never {
		passLargeArgument([largeStackBytes / 2]byte{})
	}
}

//go:noinline
func passLargeArgument([largeStackBytes / 2]byte) {}
