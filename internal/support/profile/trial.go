package profile

import (
	"fmt"
	"hash/fnv"

	"github.com/tdgen/tdgen/runtime/target"
)

// Trial asks a compiler what its rules do with a module. With Verdict it is the protocol,
// in lines of JSON, between tdgen's test and cover -witness and a compiler's -try-rules.
type Trial struct {
	Source              string
	CPU, Features       string
	Unoptimized, Static bool
	// Rule is the one that the module is meant for, if it has a name. Its Target chooses the back end.
	Rule Key
	// Digest, unless it is zero, is what the back end's description must have.
	Digest    uint64
	WantsCode bool
}

// Verdict answers a Trial.
type Verdict struct {
	// Fired lists the rules that applied.
	Fired []Key
	// Code has a line for each instruction, and for each label that they name.
	Code string
	// Why says how near the rule came to applying, and Nearness is greater the nearer that is.
	Why      string
	Nearness int
	// Error says why the module did not compile, and Excerpt shows where.
	Error, Excerpt string
	// Unknown is set if the compiler has no such rule, or another digest.
	Unknown bool
}

// Digest changes with a description's rules, actions and the texts of its instructions.
func Digest(d *target.Description) uint64 {
	h := fnv.New64a()
	for _, r := range d.Rules {
		fmt.Fprintln(h, r.Name, r.Hash)
	}
	for _, inst := range d.Insts {
		fmt.Fprintln(h, inst.Name, inst.Asm)
	}
	fmt.Fprintln(h, d.Natives, d.Actions)
	return h.Sum64()
}
