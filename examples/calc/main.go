// Calc compiles a tiny language with package ir, and runs the result on the simulator.
//
//	go run ./examples/calc examples/calc/collatz.calc longest 100
//	go run ./examples/calc -S examples/calc/collatz.calc
//
// The language is the part of Go that has functions of 64-bit integers, assignments, if, for
// and return, so that go/parser can read it. A file has no package clause and no types.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
	"github.com/tdgen/tdgen/simulator"
)

func main() {
	assembly := flag.Bool("S", false, "print RISC-V assembly")
	flag.Parse()
	if flag.NArg() < 1 || !*assembly && flag.NArg() < 2 {
		fmt.Fprintln(os.Stderr, "usage: calc FILE FUNCTION [NUMBER...]\n       calc -S FILE")
		os.Exit(2)
	}
	if err := run(os.Stdout, *assembly, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(out io.Writer, assembly bool, args []string) error {
	source, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	module, err := translate(args[0], string(source), riscv.Backend)
	if err != nil {
		return err
	}
	if assembly {
		text, err := module.Compile(driver.Options{})
		if err == nil {
			_, err = out.Write(text)
		}
		return err
	}

	var numbers []int64
	for _, arg := range args[2:] {
		n, err := strconv.ParseInt(arg, 0, 64)
		if err != nil {
			return err
		}
		numbers = append(numbers, n)
	}
	target, err := simulator.Open(riscv.Backend, "RISCV.td")
	if err != nil {
		return err
	}
	machine, err := target.LoadModule(module, driver.Options{})
	if err != nil {
		return err
	}
	result, err := machine.Call(args[1], numbers...)
	if err == nil {
		_, err = fmt.Fprintln(out, result)
	}
	return err
}
