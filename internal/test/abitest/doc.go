// Package abitest holds tests only. They generate C signatures from a seed, compile one side
// of each call with tdc and the other with an established compiler, and run the result.
package abitest
