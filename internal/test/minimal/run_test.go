package minimal_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/exec/interp"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/internal/test/minimal"
	"github.com/tdgen/tdgen/internal/test/minimal/pipelined"
	"github.com/tdgen/tdgen/internal/test/minimal/sixteen"
	"github.com/tdgen/tdgen/internal/test/minimal/tuples"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/simulator"
)

var (
	seed    = flag.Uint64("seed", 1, "the first seed of the generated modules")
	modules = flag.Int("modules", 40, "how many modules are generated")
)

const bufferBytes = 512

type processor struct {
	name    string
	backend *match.Backend
	options driver.Options
	open    func() (*simulator.Target, error)
}

func processors() []processor {
	opener := func(backend *match.Backend, file string) func() (*simulator.Target, error) {
		return sync.OnceValues(func() (*simulator.Target, error) { return simulator.Open(backend, file) })
	}
	small := opener(minimal.Backend, "testdata/Minimal.td")
	narrow := opener(sixteen.Backend, "../../../examples/msp430/msp430.td")
	exposed := opener(pipelined.Backend, pipelinedFile)
	large := opener(riscv.Backend, "RISCV.td")
	return []processor{
		{"minimal", minimal.Backend, driver.Options{}, small},
		{"minimal unoptimized", minimal.Backend, driver.Options{Unoptimized: true}, small},
		{"aarch64", aarch64.Backend, driver.Options{}, opener(aarch64.Backend, "AArch64.td")},
		{"msp430", sixteen.Backend, driver.Options{}, narrow},
		{"msp430 unoptimized", sixteen.Backend, driver.Options{Unoptimized: true}, narrow},
		{"tuples", tuples.Backend, driver.Options{}, openTuples},
		{"pipelined", pipelined.Backend, driver.Options{}, exposed},
		{"pipelined unoptimized", pipelined.Backend, driver.Options{Unoptimized: true}, exposed},
		{"riscv", riscv.Backend, driver.Options{}, large},
		{"riscv unoptimized without m and a", riscv.Backend, driver.Options{Unoptimized: true, Features: "-m,-a"}, large},
	}
}

var openTuples = sync.OnceValues(func() (*simulator.Target, error) {
	return simulator.Open(tuples.Backend, "tuples/testdata/Tuples.td")
})

var all = processors()

func check[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// comparison is a module both as graphs and on the simulator.
type comparison struct {
	*testing.T
	random  *rand.Rand
	graphs  map[string]*dag.Graph
	public  []string
	machine *simulator.Machine
}

func (p processor) load(t *testing.T, source []byte, seed uint64) *comparison {
	d := p.backend.Description
	c := &comparison{T: t, random: rand.New(rand.NewPCG(seed, 1)), graphs: map[string]*dag.Graph{}}
	unit := check[*llvmir.Unit](t)(llvmir.Read(source, llvmir.Options{Pointer: d.Pointer, BigEndian: d.BigEndian}))
	for _, f := range unit.Module.Functions {
		g := dag.New(op.Table(nil))
		symbol := unit.Module.Symbols[f.Symbol]
		if err := new(llvmir.BodyReader).Read(unit, g, f); err != nil {
			t.Fatal(err)
		}
		c.graphs[symbol.Name] = g
		if symbol.Linkage == module.External {
			c.public = append(c.public, symbol.Name)
		}
	}
	p.options.Verify = true
	c.machine = check[*simulator.Machine](t)(check[*simulator.Target](t)(p.open()).Load("test.ll", source, p.options))
	return c
}

// run calls a function on both sides, with its pointers overlapping in one buffer. It reports false if the behaviour is undefined.
func (c *comparison) run(name string) bool {
	buffer := make([]byte, bufferBytes)
	style := c.random.IntN(5)
	for i := range buffer {
		buffer[i] = byte(c.random.Uint32())
		if c.random.IntN(4) < style {
			buffer[i] = [...]byte{0, 0, 0, 0xff, 0xff, 0x80, 0x7f, 1}[c.random.IntN(8)] * byte(c.random.IntN(2))
		}
	}
	var in interp.Interpreter
	in.Call = func(callee *module.Symbol, _ *dag.Call, args []interp.Lanes) ([]interp.Lanes, error) {
		return in.Run(c.graphs[callee.Name], args...)
	}
	memory := interp.Defined(buffer)
	theirs := in.Memory.Allocate(memory, 64)
	var lanes []interp.Lanes
	var arguments []int64
	for _, p := range c.graphs[name].Function.Params {
		n := c.random.Int64()>>c.random.IntN(64) - 1
		base := uint64(0)
		if p.IsPointer {
			n = 16 * c.random.Int64N(3)
			base = theirs
		}
		lanes = append(lanes, interp.Lanes{prim.FromBits(p.Type, base+uint64(n))})
		arguments = append(arguments, n)
	}
	results, err := in.Run(c.graphs[name], lanes...)
	if errors.Is(err, interp.ErrUndefined) {
		return false
	} else if err != nil {
		c.Fatal(err)
	}

	ours := check[int64](c.T)(c.machine.Allocate(buffer))
	for i, p := range c.graphs[name].Function.Params {
		if p.IsPointer {
			arguments[i] += ours
		}
	}
	result := check[int64](c.T)(c.machine.Call(name, arguments...))
	if len(results) > 0 && results[0][0].State == prim.Defined && results[0][0].Int() != result {
		c.Fatalf("%s%v is %d, want %d", name, arguments, result, results[0][0].Int())
	}
	got := check[[]byte](c.T)(c.machine.Read(ours, bufferBytes))
	for i, b := range memory {
		buffer[i] = b.Bits
		if b.State != prim.Defined {
			buffer[i] = got[i]
		}
	}
	if diff := cmp.Diff(buffer, got); diff != "" {
		c.Fatalf("the memory after %s%v (-want +got):\n%s", name, arguments, diff)
	}
	return true
}

func TestTraps(t *testing.T) {
	files := testtool.Glob(t, "testdata/*/*.ll")
	if len(files) == 0 {
		t.Fatal("there are no files")
	}
	for _, p := range all {
		for _, file := range files {
			t.Run(p.name+"/"+filepath.Base(file), func(t *testing.T) {
				c := p.load(t, check[[]byte](t)(os.ReadFile(file)), *seed)
				for _, name := range c.public {
					defined := 0
					for try := 0; try < 200 && defined < 8; try++ {
						if c.run(name) {
							defined++
						}
					}
					if defined == 0 {
						t.Errorf("no run of %s is defined", name)
					}
				}
			})
		}
	}
}

// TestFrames runs what the interpreter cannot.
func TestFrames(t *testing.T) {
	source := check[[]byte](t)(os.ReadFile("testdata/frames.ll"))
	for _, p := range all {
		machine := p.load(t, source, *seed).machine
		for name, want := range map[string]int64{"variable_arguments": 54321, "large_and_moving": 321} {
			if name == "large_and_moving" && p.backend.Description.Pointer == prim.I16 {
				continue // its frame exceeds the stack
			}
			if got, err := machine.Call(name); err != nil || got != want {
				t.Errorf("on %s, %s is %d (%v), want %d", p.name, name, got, err, want)
			}
		}
	}
}

func TestGeneratedFunctions(t *testing.T) {
	for i := range uint64(*modules) {
		source := generate(*seed + i)
		for _, p := range all {
			t.Run(fmt.Sprint(p.name, "/", *seed+i), func(t *testing.T) {
				defer func() {
					if t.Failed() {
						t.Log(source)
					}
				}()
				c := p.load(t, []byte(source), *seed+i)
				for range 3 {
					if !c.run("test") {
						t.Error("the function's behaviour is undefined")
					}
				}
			})
		}
	}
}
