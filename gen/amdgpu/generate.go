package amdgpu

//go:generate go run ../../cmd/tdgen gen ../../targets/AMDGPU.td
