package testtool

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"testing"
	"time"
)

// Cost is the least that a command took over its runs, since noise only ever adds.
type Cost struct {
	Wall, Processor time.Duration
	Megabytes       float64
	Output          string
}

// A Trial is a command line, with its GOMAXPROCS before it.
type Trial []string

// Measure takes the trials in turns, so that a slow spell of the machine falls on all of them.
func Measure(b *testing.B, runs int, trials ...Trial) []Cost {
	forgetPeakMemory(b)
	costs := make([]Cost, len(trials))
	for run := range runs {
		for i, t := range trials {
			c := t.run(b)
			least := &costs[i]
			if run == 0 {
				*least = c
			}
			*least = Cost{min(least.Wall, c.Wall), min(least.Processor, c.Processor), min(least.Megabytes, c.Megabytes), c.Output}
		}
	}
	return costs
}

// forgetPeakMemory is needed because a child's peak starts at its parent's.
func forgetPeakMemory(b *testing.B) {
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		b.Logf("no peak will be below the benchmark's own: %v", err)
	}
}

func (t Trial) run(b *testing.B) Cost {
	command := exec.Command(t[1], t[2:]...)
	command.Env = append(os.Environ(), "GOMAXPROCS="+t[0])
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v", command, err)
	}
	state := command.ProcessState
	return Cost{time.Since(start), state.UserTime() + state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024, string(output)}
}

// BuildCommand builds tdc or tdgen.
func BuildCommand(b *testing.B, name string) string {
	program := filepath.Join(b.TempDir(), name)
	Run(b, "go", "build", "-o", program, Path(b, "cmd/"+name))
	return program
}
