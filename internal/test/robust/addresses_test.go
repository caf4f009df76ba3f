package robust

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
)

func TestWhatOnlyTheSystemCanDoIsLeftToIt(t *testing.T) {
	const (
		flush = "define void @f(ptr %a, ptr %b) { call void @llvm.clear_cache(ptr %a, ptr %b)  ret void }"
		weak  = "@w = extern_weak dso_local global i8  define ptr @f() { ret ptr @w }"
	)
	for _, c := range []struct{ triple, source, want string }{
		{"riscv64-linux-gnu", flush, "call __riscv_flush_icache"},
		{"x86_64-linux-gnu", flush, "__clear_cache"},
		{"riscv64-linux-gnu", weak, "%got_pcrel_hi(w)"},
		{"x86_64-linux-gnu", weak, "w@GOTPCREL"},
	} {
		text, err := driver.Compile("in.ll", []byte(c.source), driver.Options{Triple: c.triple, Static: true, Verify: true}, x86.Backend, riscv.Backend)
		if got := strings.Join(strings.Fields(string(text)), " "); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s: %v; %s lacks %s", c.triple, err, text, c.want)
		}
	}
}
