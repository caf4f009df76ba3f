package targets

// These lines stand outside what they write, so that any of it can be deleted and made again.

//go:generate go run ../cmd/tdgen gen -prelude -o ../runtime/op prelude/Target.td
//go:generate go run ../cmd/tdgen gen -o ../gen/x86 X86.td
//go:generate go run ../cmd/tdgen gen -o ../gen/riscv RISCV.td
//go:generate go run ../cmd/tdgen gen -o ../gen/aarch64 AArch64.td
//go:generate go run ../cmd/tdgen gen -o ../gen/amdgpu AMDGPU.td
//go:generate go run ../cmd/tdgen doc -o ../docs/reference.md
