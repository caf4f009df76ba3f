package startup

import (
	"os"
	"strconv"
	"syscall"
	"testing"
)

func policyOf(thread int) uintptr {
	policy, _, _ := syscall.RawSyscall(syscall.SYS_SCHED_GETSCHEDULER, uintptr(thread), 0, 0)
	return policy
}

func TestQuietMonitorSparesTheMainThread(t *testing.T) {
	before := policyOf(os.Getpid())
	quietMonitor()
	if after := policyOf(os.Getpid()); after != before {
		t.Errorf("the main thread's policy went from %d to %d", before, after)
	}
	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range threads {
		if thread, _ := strconv.Atoi(entry.Name()); policyOf(thread) == batchPolicy {
			return
		}
	}
	t.Error("no thread has the batch policy")
}
