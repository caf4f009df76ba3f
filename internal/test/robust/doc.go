// Package robust holds tests of the whole compiler on bad, huge and unusual input.
package robust
