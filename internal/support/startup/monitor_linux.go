package startup

import (
	"os"
	"syscall"
	"unsafe"
)

const (
	// batchPolicy is SCHED_BATCH, under which a thread that wakes waits its turn.
	batchPolicy = 3
	// maxStrangers bounds the threads of other processes that start between ours and the monitor.
	maxStrangers = 16
)

// quietMonitor keeps the runtime's monitor thread from interrupting the work. It wakes sixty times in
// the first milliseconds, which costs a tenth of a short run where no core is idle.
func quietMonitor() {
	// Threads are numbered as they start, and the runtime starts the monitor first.
	process := os.Getpid()
	for thread := process + 1; thread <= process+1+maxStrangers; thread++ {
		if isOurs := syscall.Tgkill(process, thread, 0) == nil; isOurs {
			var priority int32
			_, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_SETSCHEDULER, uintptr(thread), batchPolicy, uintptr(unsafe.Pointer(&priority)))
			return
		}
	}
}
