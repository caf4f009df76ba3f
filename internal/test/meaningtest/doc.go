// Package meaningtest holds only tests. Proofs trust the declared meanings, so these compare each
// operation's with what LLVM folds, and with its traits. The instructions' are left to tdgen conform.
package meaningtest
