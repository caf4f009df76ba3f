package robust

import (
	"fmt"
	"runtime/debug"
	"syscall"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
)

func processorTime(b *testing.B) float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkScale reports processor time, which other programs disturb less than the clock's.
func BenchmarkScale(b *testing.B) {
	for _, s := range shapes {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", s.name, n), func(b *testing.B) {
				source := s.module(n)
				b.ReportAllocs()
				debug.FreeOSMemory() // as in a new process: a small input would otherwise find its pages ready
				start := processorTime(b)
				for b.Loop() {
					if _, err := driver.Compile(s.name, source, driver.Options{}, x86.Backend); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric((processorTime(b)-start)/1e6/float64(b.N), "cpu-ms/op")
			})
		}
	}
}
