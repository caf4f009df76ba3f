module example.com/msp430

go 1.26

tool github.com/tdgen/tdgen/cmd/tdgen
