package pipelined

// The tests of the folder above run this target too.

//go:generate go run ../../../../cmd/tdgen gen testdata/Pipelined.td
