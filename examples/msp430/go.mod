module example.com/msp430

go 1.26

tool github.com/tdgen/tdgen/cmd/tdgen

require (
	github.com/google/go-cmp v0.7.0
	github.com/tdgen/tdgen v0.0.0
)

require (
	github.com/alecthomas/participle/v2 v2.1.4 // indirect
	github.com/dave/jennifer v1.7.1 // indirect
	github.com/go-air/gini v1.0.4 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/philhofer/fwd v1.2.0 // indirect
	github.com/tinylib/msgp v1.6.5 // indirect
)

replace github.com/tdgen/tdgen => ../..
