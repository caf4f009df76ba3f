package profile

// Trial asks a compiler what its rules do with a module. With Verdict it is the
// protocol, in lines of JSON, between tdgen cover -witness and a compiler's -try-rules.
type Trial struct {
	Source              string
	Unoptimized, Static bool
	// Rule is the one that the module is meant for. Its Target chooses the back end.
	Rule Key
}

// Verdict answers a Trial.
type Verdict struct {
	// Fired lists the rules that applied.
	Fired []Key
	// Why says how near the rule came to applying, and Nearness is greater the nearer that is.
	Why      string
	Nearness int
	// Error says why the module did not compile.
	Error string
	// Unknown is set if the compiler has no such rule.
	Unknown bool
}
