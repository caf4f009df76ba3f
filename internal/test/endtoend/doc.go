// Package endtoend has only tests and benchmarks, which take C programs through clang, tdc and the linker.
package endtoend
