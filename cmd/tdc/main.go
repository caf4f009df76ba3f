// Tdc compiles LLVM IR to assembly for the shipped targets.
package main

import (
	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/aarch64"
	"github.com/tdgen/tdgen/gen/amdgpu"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/gen/x86"
)

func main() {
	driver.Main(x86.Backend, riscv.Backend, aarch64.Backend, amdgpu.Backend)
}
