package minimal_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/internal/test/minimal/tuples"
)

var withTuples = processor{"tuples", tuples.Backend, driver.Options{}, openTuples}

// crowded returns a function that has so many words live at once.
func crowded(words int) []byte {
	g := &generator{}
	var values []value
	for i := range words {
		pointer := g.compute(word, "getelementptr i32, ptr %%buffer, i32 %d", i%100)
		values = append(values, g.compute(word, "load volatile i32, ptr %s", pointer.name))
	}
	for i, v := range values {
		pointer := g.compute(word, "getelementptr i32, ptr %%buffer, i32 %d", (i+7)%100)
		g.line("store volatile i32 %s, ptr %s", v.name, pointer.name)
	}
	return fmt.Appendf(nil, "define void @test(ptr %%buffer) {\n%sret void\n}\n", &g.body)
}

func TestAllRegistersAreUsed(t *testing.T) {
	for words, spills := range map[int]bool{120: false, 140: true} {
		source := crowded(words)
		text := string(check[[]byte](t)(driver.Compile("test.ll", source, driver.Options{}, tuples.Backend)))
		if got := strings.Contains(text, "(r127)"); got != spills {
			t.Errorf("%d words use the stack: %v, want %v\n%s", words, got, spills, text)
		}
		if !withTuples.load(t, source, *seed).run("test") {
			t.Error("the function's behaviour is undefined")
		}
	}
}

// TestOverlappingFloats keeps floats and doubles alive together, through loops and calls.
func TestOverlappingFloats(t *testing.T) {
	for i := range uint64(*modules) {
		g := &generator{Rand: rand.New(rand.NewPCG(*seed+i, 0)), block: "entry"}
		g.types = []kind{{bits: 32, float: true}, {bits: 64, float: true}}
		if source := g.function(); !withTuples.load(t, []byte(source), *seed+i).run("test") {
			t.Errorf("the behaviour is undefined:\n%s", source)
		}
	}
}
