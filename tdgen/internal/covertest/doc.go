// Package covertest holds the tests of coverage, which need both the generator and the shipped compilers.
package covertest
