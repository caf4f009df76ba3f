package ir_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/ir"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

func Example() {
	module := ir.NewModule(riscv.Backend)
	f := module.Define("next", ir.Signature{Params: []prim.Type{prim.I32}, Result: prim.I32})
	f.Return(f.Op(op.Add, prim.I32, f.Param(0), f.Int(prim.I32, 1)))

	assembly, err := module.Compile(driver.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, body, _ := strings.Cut(string(assembly), ".cfi_startproc")
	body, _, _ = strings.Cut(body, ".cfi_endproc")
	fmt.Println(strings.Fields(body))
	// Output: [addiw a0, a0, 1 ret]
}
