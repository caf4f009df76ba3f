package riscv

//go:generate go run ../../cmd/tdgen gen ../../targets/RISCV.td
