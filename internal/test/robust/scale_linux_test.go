package robust

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// BenchmarkScale compares what tdc takes on one core for each shape and for a tenth of it.
func BenchmarkScale(b *testing.B) {
	tdc := testtool.BuildCommand(b, "tdc")
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			compile := func(steps int) testtool.Trial {
				path := filepath.Join(b.TempDir(), strconv.Itoa(steps)+".ll")
				if err := os.WriteFile(path, s.module(steps), 0o666); err != nil {
					b.Fatal(err)
				}
				return testtool.Trial{"1", tdc, path}
			}
			for b.Loop() {
				costs := testtool.Measure(b, 5, compile(10_000), compile(100_000))
				small := costs[0]
				large := costs[1]
				b.ReportMetric(small.Processor.Seconds()*1000, "small-ms")
				b.ReportMetric(large.Processor.Seconds()*1000, "large-ms")
				b.ReportMetric(large.Processor.Seconds()/small.Processor.Seconds(), "x-time")
				b.ReportMetric(large.Megabytes, "large-MB")
				b.ReportMetric(large.Megabytes/small.Megabytes, "x-memory")
			}
		})
	}
}
