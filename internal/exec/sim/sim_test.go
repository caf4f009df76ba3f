package sim_test

import (
	"io/fs"
	"math"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver/compilation"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/exec/sim"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

var x86Model = sync.OnceValues(func() (*model.Model, error) {
	records, err := tdlang.Config{FS: targets.FS, Fallbacks: []fs.FS{targets.FS}}.Load("X86.td")
	if err != nil {
		return nil, err
	}
	return model.Build(records, "X86.td")
})

func load(t *testing.T, options compilation.Options) *sim.Machine {
	t.Helper()
	m, err := x86Model()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile("testdata/samples.ll")
	if err != nil {
		t.Fatal(err)
	}
	options.Verify = true
	program, err := sim.Compile(&compile.Job{Options: options, Name: "samples.ll", Source: source}, x86.Backend, m)
	if err != nil {
		t.Fatal(err)
	}
	machine, err := program.NewMachine(1)
	if err != nil {
		t.Fatal(err)
	}
	return machine
}

func i32(n int64) prim.Scalar   { return prim.Number(prim.I32, n) }
func i64(n int64) prim.Scalar   { return prim.Number(prim.I64, n) }
func f64(x float64) prim.Scalar { return prim.FromBits(prim.F64, math.Float64bits(x)) }

func TestCalls(t *testing.T) {
	cases := []struct {
		name string
		args []prim.Scalar
		want string
	}{
		{"fibonacci", []prim.Scalar{i32(15)}, "610"},
		{"pick", []prim.Scalar{i32(3)}, "13"},
		{"pick", []prim.Scalar{i32(9)}, "-1"},
		{"eighth", []prim.Scalar{i64(1), i64(2), i64(3), i64(4), i64(5), i64(6), i64(7), i64(80)}, "79"},
		{"wide_quotient", []prim.Scalar{prim.Number(prim.I128, -1), prim.Number(prim.I128, -2)}, "1"},
		{"wrapped", []prim.Scalar{f64(7.5), f64(2)}, "1.75"},
		{"lane_sum", nil, "20"},
		{"outside", []prim.Scalar{i32(20)}, "41"},
	}
	for _, options := range []compilation.Options{{}, {Unoptimized: true}, {CPU: "x86-64-v3"}} {
		m := load(t, options)
		m.Routines["twice"] = sim.Routine{Params: []prim.Type{prim.I32}, Result: prim.I32,
			Run: func(args []prim.Scalar) prim.Scalar { return i32(2 * args[0].Int()) }}
		for _, c := range cases {
			results, err := m.Call(c.name, c.args...)
			if err != nil {
				t.Errorf("%s with %+v: %v", c.name, options, err)
			} else if diff := cmp.Diff(c.want, results[0].String()); diff != "" {
				t.Errorf("%s with %+v (-want +got):\n%s", c.name, options, diff)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	m := load(t, compilation.Options{})
	m.MaxSteps = 1000
	buffer, err := m.Allocate(make([]byte, 3))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name string
		args []prim.Scalar
		want string
	}{
		{"peek", []prim.Scalar{i64(int64(buffer))}, "out of bounds"},
		{"quotient", []prim.Scalar{i32(1), i32(0)}, "the behaviour is undefined"},
		{"fibonacci", []prim.Scalar{i32(30)}, "more than 1000 steps"},
		{"outside", []prim.Scalar{i32(1)}, "twice is called but not defined"},
		{"pick", nil, "takes 1 arguments"},
		{"absent", nil, "defines no function absent"},
	} {
		if _, err := m.Call(c.name, c.args...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.name, err, c.want)
		}
	}
}
