package cmdline

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
)

const supervised = "TDGEN_SUPERVISED"

// GuardMemory makes running into a limit on address space an ordinary error. Go cannot recover
// from that, and prints every stack, so under such a limit the command runs again as a child,
// whose last words are replaced. It must be the first thing that a main does.
func GuardMemory(command string) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return
	}
	if os.Getenv(supervised) != "" {
		collectWithin(int64(limit.Cur))
		return
	}
	runtime.LockOSThread() // Pdeathsig goes by the thread
	child := &exec.Cmd{Path: "/proc/self/exe", Args: os.Args, Env: append(os.Environ(), supervised+"=1"),
		Stdin: os.Stdin, Stdout: os.Stdout, SysProcAttr: &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}}
	messages, err := child.StderrPipe()
	if err != nil || child.Start() != nil {
		return
	}
	exhausted := relayUntilExhausted(os.Stderr, messages)
	_ = child.Wait() // the status tells
	switch status := child.ProcessState.Sys().(syscall.WaitStatus); {
	case exhausted:
		fmt.Fprintf(os.Stderr, "%s: error: the input needs more memory than the limit of %d MB on address space (ulimit -v) allows\n", command, limit.Cur>>20)
		os.Exit(ExitFault)
	case status.Signaled():
		os.Exit(128 + int(status.Signal()))
	default:
		os.Exit(status.ExitStatus())
	}
}

// collectWithin has garbage collected before it fills what the runtime has not reserved already.
func collectWithin(limit int64) {
	var pages int64
	sizes, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(sizes), &pages); err == nil {
		const leastRoom = 32 << 20
		room := max(limit-pages*int64(os.Getpagesize()), leastRoom)
		debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), room*2/3))
	}
}

func relayUntilExhausted(to io.Writer, from io.Reader) (exhausted bool) {
	lines := bufio.NewReader(from)
	for {
		line, err := lines.ReadString('\n')
		exhausted = exhausted || (strings.HasPrefix(line, "runtime: ") || strings.HasPrefix(line, "fatal error: ")) &&
			(strings.Contains(line, "out of memory") || strings.Contains(line, "cannot allocate memory"))
		if !exhausted {
			io.WriteString(to, line)
		}
		if err != nil {
			return exhausted
		}
	}
}
