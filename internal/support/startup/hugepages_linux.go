package startup

import (
	"iter"
	"syscall"
	"unsafe"
)

const (
	hugePageBytes = 2 << 20
	advisedBytes  = 32 << 20
	// fillerBytes is enough for the runtime to take whole pages, which it leaves untouched.
	fillerBytes = 40 << 10
)

// useHugePages spares a job most of its page faults, which would be a fifth of its time.
func useHugePages() {
	start := skipSmallPages()
	extendHeap()
	_, _, _ = syscall.RawSyscall(syscall.SYS_MADVISE, start, advisedBytes, syscall.MADV_HUGEPAGE)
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
// are freed at once, so a goroutine takes a large one and ends.
func extendHeap() {
	// Unlike a go statement, this returns only once the goroutine is gone.
	run, _ := iter.Pull(func(func(struct{}) bool) { takeLargeStack(false) })
	run()
}

// takeLargeStack works as growStack does.
//
//go:noinline
func takeLargeStack(never bool) {
	if never {
		passLargeArgument([advisedBytes / 2]byte{})
	}
}

//go:noinline
func passLargeArgument([advisedBytes / 2]byte) {}
