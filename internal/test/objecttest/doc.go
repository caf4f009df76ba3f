// Package objecttest holds the objects that we write against those of llvm-mc, and links and runs them.
package objecttest
