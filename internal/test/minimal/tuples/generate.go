package tuples

//go:generate go run ../../../../cmd/tdgen gen testdata/Tuples.td
