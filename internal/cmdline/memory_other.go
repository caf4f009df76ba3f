//go:build !linux

package cmdline

// GuardMemory does nothing where the use of address space cannot be read.
func GuardMemory(command string) {}
