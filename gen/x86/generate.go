package x86

//go:generate go run ../../cmd/tdgen gen ../../targets/X86.td
