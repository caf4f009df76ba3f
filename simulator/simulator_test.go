package simulator_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/internal/test/minimal"
	"github.com/tdgen/tdgen/ir"
	"github.com/tdgen/tdgen/simulator"
)

const samples = `
define signext i8 @narrow(i8 zeroext %a) { ret i8 %a }
define i1 @negative(i32 %a) {
  %r = icmp slt i32 %a, 0
  ret i1 %r
}
define float @ninth(float, float, float, float, float, float, float, float, float %a) { ret float %a }
define i128 @wide() { ret i128 1 }
define void @takes_wide(i128 %a) { ret void }
define void @poke(ptr %p) {
  store i32 1, ptr %p
  ret void
}`

func TestCalls(t *testing.T) {
	target, err := simulator.Open(riscv.Backend, "RISCV.td")
	if err != nil {
		t.Fatal(err)
	}
	m, err := target.Load("samples.ll", []byte(samples), driver.Options{})
	if err != nil {
		t.Fatal(err)
	}
	buffer, err := m.Allocate(make([]byte, 8))
	if err != nil {
		t.Fatal(err)
	}
	minusOne := int64(math.Float32bits(-1))
	for _, c := range []struct {
		name      string
		arguments []int64
		want      int64
		fault     string
	}{
		{"narrow", []int64{0x1ff}, -1, ""},
		{"negative", []int64{-5}, 1, ""},
		{"ninth", []int64{8: minusOne}, minusOne, ""},
		{"poke", []int64{buffer}, 0, ""},
		{"poke", []int64{buffer + 8}, 0, "out of bounds"},
		{"poke", []int64{buffer + 1}, 0, "not a multiple of 4"},
		{"poke", nil, 0, "has 1 parameters"},
		{"wide", nil, 0, "not supported"},
		{"takes_wide", []int64{1}, 0, "not supported"},
		{"absent", nil, 0, "defines no function"},
	} {
		got, err := m.Call(c.name, c.arguments...)
		endsAsWanted := err == nil
		if c.fault != "" {
			endsAsWanted = err != nil && strings.Contains(err.Error(), c.fault)
		}
		if got != c.want || !endsAsWanted {
			t.Errorf("%s%v gives %d, %v; want %d, %q", c.name, c.arguments, got, err, c.want, c.fault)
		}
	}
	if bytes, err := m.Read(buffer, 2); err != nil || string(bytes) != "\x01\x00" {
		t.Errorf("the buffer holds %v, %v", bytes, err)
	}
	if _, err := m.Read(buffer, -1); err == nil {
		t.Error("a negative size can be read")
	}
	for _, module := range []*ir.Module{nil, {}, ir.NewModule(minimal.Backend)} {
		if _, err := target.LoadModule(module, driver.Options{}); err == nil {
			t.Error("a module for no target, or another, loads")
		}
	}
}

func TestWrongDescriptions(t *testing.T) {
	if _, err := simulator.Open(minimal.Backend, "absent.td"); err == nil {
		t.Error("a missing description opens")
	}
	target, err := simulator.Open(minimal.Backend, "RISCV.td")
	if err == nil {
		_, err = target.Load("samples.ll", []byte(samples), driver.Options{})
	}
	if err == nil || !strings.Contains(err.Error(), "run go generate") {
		t.Errorf("with another's description: %v", err)
	}
}
