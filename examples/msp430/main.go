// Command msp430 compiles LLVM IR for the MSP430. It has all of tdc's flags.
package main

import (
	"github.com/tdgen/tdgen/driver"

	"example.com/msp430/backend"
)

//go:generate go tool tdgen gen -o backend msp430.td

func main() { driver.Main(backend.Backend) }
