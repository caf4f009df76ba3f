package gogen

import (
	"strconv"

	"github.com/dave/jennifer/jen"
)

// These forms are spaced as gofmt spaces them, which leaves only the work of layout.go.

func group(open, separator, close string, parts ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: open, Separator: separator, Close: close}, parts...)
}

func glued(parts ...jen.Code) *jen.Statement { return group("", "", "", parts...) }

func list(parts ...jen.Code) *jen.Statement { return group("", ", ", "", parts...) }

// call applies a function, or a variable's method, of the generated package.
func call(name string, args ...jen.Code) *jen.Statement { return group(name+"(", ", ", ")", args...) }

// callOn applies a method to the value of an expression.
func callOn(receiver jen.Code, method string, args ...jen.Code) *jen.Statement {
	return glued(receiver, call("."+method, args...))
}

func callQualified(path, name string, args ...jen.Code) *jen.Statement {
	return glued(jen.Qual(path, name), call("", args...))
}

func keyed(key string, value jen.Code) *jen.Statement { return group(key+": ", "", "", value) }

// inline is a composite literal's body on one line.
func inline(elements ...jen.Code) *jen.Statement { return group("{", ", ", "}", elements...) }

// lines is a composite literal's body with an element on each line. Only gofmt can align those that have keys.
func lines(elements ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

func sliceOf(element jen.Code) *jen.Statement { return group("[]", "", "", element) }

// What is spelt often is made once. Nothing can be appended to a jen.Code, so it is safe to share.
var (
	rootNode   jen.Code = jen.Id("v")
	valueType  jen.Code = jen.Qual(opPath, "Value")
	returnTrue jen.Code = jen.Return(jen.True())

	digits = func() (codes [10]jen.Code) {
		for n := range codes {
			codes[n] = jen.Id(strconv.Itoa(n))
		}
		return codes
	}()
)

func integer[T int | int64](n T) jen.Code {
	if n >= 0 && n < T(len(digits)) {
		return digits[n]
	}
	return jen.Id(strconv.FormatInt(int64(n), 10))
}

// function declares a function, or is a literal if it has no name.
func function(name string, params []jen.Code, result jen.Code, statements ...jen.Code) *jen.Statement {
	if name != "" {
		name = " " + name
	}
	return call("func"+name, params...).Add(result).Block(statements...)
}

// Where a set of bits stands decides how gofmt spaces it.
const (
	inArguments = "|"
	inLiteral   = " | "
)

// bitNames spells a set of bits by their names, which are those of a package if path is given.
func bitNames(path string, names []string, bits uint64, or string) jen.Code {
	var parts []jen.Code
	for i := 0; bits>>i != 0; i++ {
		switch {
		case bits>>i&1 == 0:
		case path == "":
			parts = append(parts, jen.Id(names[i]))
		default:
			parts = append(parts, jen.Qual(path, names[i]))
		}
	}
	switch len(parts) {
	case 0:
		return integer(0)
	case 1:
		return parts[0]
	}
	return group("", or, "", parts...)
}

// A condition knows how tightly it binds, so it is put in parentheses only where it needs them.
type condition struct {
	code  jen.Code
	binds binding
	// opposite is set for a negation.
	opposite *condition
}

type binding int

const (
	asOr binding = iota
	asAnd
	asComparison
	asOperand
)

func holds(operand jen.Code) condition { return condition{code: operand, binds: asOperand} }

func compare(a jen.Code, operator string, b jen.Code) condition {
	return condition{code: group("", " "+operator+" ", "", a, b), binds: asComparison}
}

func equal(a, b jen.Code) condition { return compare(a, "==", b) }

func not(c condition) condition {
	if c.opposite != nil {
		return *c.opposite
	}
	return condition{group("!", "", "", c.within(asOperand)), asOperand, &c}
}

func all(parts ...condition) condition { return join(" && ", asAnd, "true", parts) }

func either(parts ...condition) condition { return join(" || ", asOr, "false", parts) }

func join(operator string, binds binding, none string, parts []condition) condition {
	switch len(parts) {
	case 0:
		return holds(jen.Id(none))
	case 1:
		return parts[0]
	}
	codes := make([]jen.Code, len(parts))
	for i, part := range parts {
		codes[i] = part.within(binds)
	}
	return condition{code: group("", operator, "", codes...), binds: binds}
}

func (c condition) within(outer binding) jen.Code {
	if c.binds < outer {
		return jen.Parens(c.code)
	}
	return c.code
}

func (c condition) then(statements ...jen.Code) *jen.Statement {
	return jen.If(c.code).Block(statements...)
}
