// Package meaningtest holds only tests. Proofs trust the declared meanings, so these compare
// each instruction's with what a processor does, and each operation's with what LLVM folds.
package meaningtest
