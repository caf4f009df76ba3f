module example.com/msp430

go 1.26

tool github.com/tdgen/tdgen/cmd/tdgen

require github.com/tdgen/tdgen v0.0.0

replace github.com/tdgen/tdgen => ../..
