package endtoend

import (
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tdgen/tdgen/internal/testtool"
)

// cost is the least that a command took over its runs, since noise only ever adds.
type cost struct {
	wall, processor time.Duration
	megabytes       float64
	output          string
}

const runs = 5

// A trial is a command line, with its GOMAXPROCS before it.
type trial []string

// measure takes the trials in turns, so that a slow spell of the machine falls on all of them.
func measure(b *testing.B, trials ...trial) []cost {
	costs := make([]cost, len(trials))
	for run := range runs {
		for i, t := range trials {
			c, least := t.run(b), &costs[i]
			if run == 0 {
				*least = c
			}
			*least = cost{min(least.wall, c.wall), min(least.processor, c.processor), min(least.megabytes, c.megabytes), c.output}
		}
	}
	return costs
}

func (t trial) run(b *testing.B) cost {
	command := exec.Command(t[1], t[2:]...)
	command.Env = append(os.Environ(), "GOMAXPROCS="+t[0])
	start := time.Now()
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v", command, err)
	}
	state := command.ProcessState
	return cost{time.Since(start), state.UserTime() + state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024, string(output)}
}

func buildCommand(b *testing.B, name string) string {
	program := filepath.Join(b.TempDir(), name)
	testtool.Run(b, "go", "build", "-o", program, "../../cmd/"+name)
	return program
}

func programs(b *testing.B, flags ...string) (irs []string) {
	sources, _ := filepath.Glob(testdata + "programs/*.c")
	for _, source := range sources {
		irs = append(irs, toIR(b, source, append(flags, "-O2")...))
	}
	return irs
}

type ratios []float64

func (r ratios) report(b *testing.B, unit string) {
	sum, worst := 0.0, 0.0
	for _, ratio := range r {
		sum, worst = sum+math.Log(ratio), max(worst, ratio)
	}
	b.ReportMetric(math.Exp(sum/float64(len(r))), "mean-"+unit)
	b.ReportMetric(worst, "worst-"+unit)
}

// BenchmarkCompile times whole processes, text in and out, beside llc.
func BenchmarkCompile(b *testing.B) {
	tdc, llc, irs := buildCommand(b, "tdc"), testtool.Need(b, "llc"), programs(b)
	for b.Loop() {
		var sums [4]cost
		for _, ir := range irs {
			compile := func(threads, compiler, level string) trial {
				return trial{threads, compiler, level, "-relocation-model=pic", ir, "-o", ir + ".s"}
			}
			for i, c := range measure(b, compile("1", tdc, "-O2"), compile("2", tdc, "-O2"), compile("1", llc, "-O2"), compile("1", llc, "-O0")) {
				sums[i] = cost{sums[i].wall + c.wall, sums[i].processor + c.processor, max(sums[i].megabytes, c.megabytes), ""}
			}
		}
		ours, both, optimized, quick := sums[0], sums[1], sums[2], sums[3]
		b.ReportMetric(ours.processor.Seconds()*1000, "tdc-ms")
		b.ReportMetric(optimized.processor.Seconds()/ours.processor.Seconds(), "x-llc-O2")
		b.ReportMetric(quick.processor.Seconds()/ours.processor.Seconds(), "x-llc-O0")
		b.ReportMetric(ours.wall.Seconds()/both.wall.Seconds(), "x-two-cores")
		b.ReportMetric(both.megabytes, "tdc-MB")
		b.ReportMetric(optimized.megabytes, "llc-MB")
	}
}

// BenchmarkRun gives the run time of our code as a multiple of that of llc -O2's.
func BenchmarkRun(b *testing.B) {
	tdc, llc := buildCommand(b, "tdc"), testtool.Need(b, "llc")
	for _, cpu := range runnableCPUs(b) {
		b.Run(cpu, func(b *testing.B) {
			irs := programs(b, "-march="+cpu)
			build := func(compiler, ir string) trial {
				testtool.Run(b, compiler, "-O2", "-relocation-model=pic", ir, "-o", ir+".s")
				return trial{"1", link(b, ir+".s"), "20"}
			}
			for b.Loop() {
				var all ratios
				for _, ir := range irs {
					costs := measure(b, build(tdc, ir), build(llc, ir))
					ours, theirs := costs[0], costs[1]
					if ours.output != theirs.output {
						b.Fatalf("%s prints something else", stem(ir))
					}
					all = append(all, ours.processor.Seconds()/theirs.processor.Seconds())
					b.ReportMetric(all[len(all)-1], stem(ir))
				}
				all.report(b, "x-llc")
			}
		})
	}
}

var instruction = regexp.MustCompile(`(?m)^[ \t]+[a-z][\w.]*(?:[ \t]|$)`)

// BenchmarkSize gives the instructions that we emit as a multiple of llc -O2's.
func BenchmarkSize(b *testing.B) {
	tdc, llc := buildCommand(b, "tdc"), testtool.Need(b, "llc")
	for _, triple := range []string{"x86_64-linux-gnu", "riscv64-linux-gnu"} {
		b.Run(triple, func(b *testing.B) {
			irs := programs(b, "--target="+triple, "-idirafter", "/usr/include")
			count := func(compiler, ir string) float64 {
				return float64(len(instruction.FindAllStringIndex(testtool.Run(b, compiler, "-O2", "-relocation-model=pic", ir, "-o", "-"), -1)))
			}
			for b.Loop() {
				var all ratios
				for _, ir := range irs {
					all = append(all, count(tdc, ir)/count(llc, ir))
				}
				all.report(b, "x-llc")
			}
		})
	}
	b.Run("gfx900", func(b *testing.B) {
		ir := toIR(b, "../simt/testdata/kernels.cl", "-O2", "-cl-std=CL2.0", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-nogpulib",
			"-Xclang", "-mcode-object-version=5")
		for b.Loop() {
			ours, theirs := sizesOf(testtool.Run(b, tdc, "-O2", ir, "-o", "-")), sizesOf(testtool.Run(b, llc, "-O2", ir, "-o", "-"))
			var all ratios
			for _, name := range slices.Sorted(maps.Keys(theirs)) {
				if ours[name] == 0 {
					b.Fatalf("%s is missing", name)
				}
				if !strings.HasPrefix(name, "__clang_ocl") { // clang's second copy of each kernel
					all = append(all, ours[name]/theirs[name])
				}
			}
			all.report(b, "x-llc")
		}
	})
}

var functionLabel = regexp.MustCompile(`^([A-Za-z_]\w*):`)

// sizesOf counts the instructions of each function.
func sizesOf(assembly string) map[string]float64 {
	sizes, name := map[string]float64{}, ""
	assembly, _, _ = strings.Cut(assembly, ".amdgpu_metadata")
	for line := range strings.Lines(assembly) {
		if label := functionLabel.FindStringSubmatch(line); label != nil {
			name = label[1]
		} else if instruction.MatchString(line) {
			sizes[name]++
		}
	}
	return sizes
}

// BenchmarkGenerate times tdgen on X86.td beside llvm-tblgen on LLVM's intrinsics, and the compiling of its output.
func BenchmarkGenerate(b *testing.B) {
	const headers = "/usr/include/llvm-22"
	tdgen, tblgen, dir := buildCommand(b, "tdgen"), testtool.Need(b, "llvm-tblgen"), b.TempDir()
	for b.Loop() {
		costs := measure(b, trial{"", tdgen, "gen", "-o", dir, "-pkg", "x86", "../../targets/X86.td"}, trial{"", tdgen, "check", "../../targets/X86.td"},
			trial{"", tblgen, "--null-backend", "-I", headers, headers + "/llvm/IR/Intrinsics.td"})
		for i, name := range []string{"gen", "check", "llvm-tblgen"} {
			b.ReportMetric(costs[i].wall.Seconds(), name+"-s")
			b.ReportMetric(costs[i].processor.Seconds(), name+"-cpu-s")
		}

		const generated = "../../gen/x86"
		cache := b.TempDir()
		b.ReportMetric(buildSeconds(b, cache, generated), "build-cold-s")
		// The copy in dir is the same code under another name, so only it is missing from the cache.
		copies, _ := filepath.Glob(filepath.Join(dir, "*.go"))
		b.ReportMetric(buildSeconds(b, cache, copies...), "build-x86-only-s")
	}
}

func buildSeconds(b *testing.B, cache string, args ...string) float64 {
	command := exec.Command("go", append([]string{"build"}, args...)...)
	command.Env = append(os.Environ(), "GOCACHE="+cache)
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", command, err, output)
	}
	return time.Since(start).Seconds()
}
