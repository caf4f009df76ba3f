package driver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
)

func TestOtherABIsAreRefused(t *testing.T) {
	const function, softFloat = "define void @f() { ret void }\n", `!llvm.module.flags = !{!0} !0 = !{i32 1, !"target-abi", !"lp64"}`
	for _, c := range []struct {
		source  string
		options driver.Options
		want    string
	}{
		{function, driver.Options{ABI: "lp64d"}, "<nil>"},
		{function + softFloat, driver.Options{ABI: "lp64d"}, "<nil>"},
		{function, driver.Options{ABI: "ilp32"}, "the ABI 'ilp32' is not supported (known: lp64d)"},
		{function + softFloat, driver.Options{}, "a.ll:2:58: error: the ABI 'lp64' is not supported"},
		{function, driver.Options{Features: "-d"}, "the ABI 'lp64d' without the feature 'd' is not supported"},
		{`define void @f() "target-features"="-f" { ret void }`, driver.Options{}, "error: the ABI 'lp64d' without the feature 'f'"},
	} {
		if _, err := driver.Compile("a.ll", []byte(c.source), c.options, riscv.Backend); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %+v gives %v, want %s", c.source, c.options, err, c.want)
		}
	}
}
