package abitest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// cType is a C type. A scalar has neither fields nor lanes.
type cType struct {
	name   string
	fields []field
	lane   *cType
	lanes  int
	// fixedOnly is set where it cannot be a variable argument: C would promote it, or it holds
	// a vector longer than the registers, which clang does not read where it put it.
	fixedOnly bool
}

type field struct {
	typ   *cType
	count int // of an array, or zero
}

var (
	int8Type   = &cType{name: "signed char", fixedOnly: true}
	int16Type  = &cType{name: "short", fixedOnly: true}
	intType    = &cType{name: "int"}
	longType   = &cType{name: "long"}
	floatType  = &cType{name: "float", fixedOnly: true}
	doubleType = &cType{name: "double"}
	boolType   = &cType{name: "_Bool", fixedOnly: true}
	wideType   = &cType{name: "__int128"}

	integers = []*cType{int8Type, int16Type, intType, longType, boolType, {name: "unsigned"},
		{name: "unsigned char", fixedOnly: true}, {name: "unsigned short", fixedOnly: true}}
	floats = []*cType{floatType, doubleType}
)

// profile says which types a suite may use, beyond those on which all compilers agree.
type profile struct {
	vectorBytes []int
	// exotic adds what gcc and clang pass differently: __int128 in structs and among variable
	// arguments, integers of odd widths and vectors of odd lengths.
	exotic bool
	// noTinyVectors leaves out those of less than four bytes.
	noTinyVectors bool
}

// suite is two C files: one calls the functions that the other defines.
// Each side checks every value that it gets, and prints those that are wrong.
type suite struct {
	profile
	random                 *rand.Rand
	header, caller, callee strings.Builder
	types                  int
}

const preamble = `#include <stdarg.h>
int printf(const char *, ...);
#define CHECK(x, want) if ((x) != (want)) printf("%s: wrong %s\n", __func__, #x)
`

func generate(seed uint64, functions int, p profile) (caller, callee string) {
	s := &suite{profile: p, random: rand.New(rand.NewPCG(seed, 0))}
	var main strings.Builder
	for i := range functions {
		s.function(fmt.Sprint("f", i))
		fmt.Fprintf(&main, "call_f%d();\n", i)
	}
	header := preamble + s.header.String()
	return fmt.Sprintf("%s%sint main(void) {\n%sprintf(\"done\\n\");\n}\n", header, &s.caller, &main), header + s.callee.String()
}

func pick[T any](s *suite, from []T) T { return from[s.random.IntN(len(from))] }

func (s *suite) newName() string {
	s.types++
	return fmt.Sprint("T", s.types)
}

func (s *suite) scalar(floatShare int) *cType {
	if s.random.IntN(10) < floatShare {
		return pick(s, floats)
	}
	return pick(s, integers)
}

func (s *suite) vector() *cType {
	lanes := []*cType{int8Type, int16Type, intType, floatType, longType, doubleType}
	laneBytes := []int{1, 2, 4, 4, 8, 8}
	i := s.random.IntN(len(lanes))
	t := &cType{name: s.newName(), lane: lanes[i], lanes: max(pick(s, s.vectorBytes)/laneBytes[i], 2)}
	attribute := fmt.Sprintf("vector_size(%d)", t.lanes*laneBytes[i])
	if s.exotic && s.random.IntN(3) == 0 {
		t.lanes = pick(s, []int{1, 2, 3, 5, 6})
		if s.noTinyVectors && t.lanes*laneBytes[i] < 4 {
			t.lanes = 4
		}
		attribute = fmt.Sprintf("ext_vector_type(%d)", t.lanes)
	}
	t.fixedOnly = s.exotic && t.lanes*laneBytes[i] > 16
	fmt.Fprintf(&s.header, "typedef %s %s __attribute__((%s));\n", t.lane.name, t.name, attribute)
	return t
}

func (s *suite) structure(floatShare, depth int) *cType {
	t := &cType{}
	var body strings.Builder
	for i := range 1 + s.random.IntN(pick(s, []int{2, 2, 3, 6})) {
		f := field{typ: s.scalar(floatShare)}
		switch n := s.random.IntN(40); {
		case n < 4 && depth < 2:
			f.typ = s.structure(floatShare, depth+1)
		case n < 8:
			f.count = 1 + s.random.IntN(4)
		case n == 8:
			f.count = 150 + s.random.IntN(50)
		case n == 9:
			f.typ = s.vector()
		case n == 10 && s.exotic:
			f.typ = wideType
		}
		t.fields = append(t.fields, f)
		composite := f.typ.lanes > 0 || f.typ.fields != nil
		if f.typ.fixedOnly && composite {
			t.fixedOnly = true
		}
		fmt.Fprintf(&body, " %s m%d", f.typ.name, i)
		if f.count > 0 {
			fmt.Fprintf(&body, "[%d]", f.count)
		}
		body.WriteString(";")
	}
	attribute := pick(s, []string{"", "", "", "", "", "", "", "", "", "__attribute__((aligned(64)))"})
	t.name = s.newName()
	fmt.Fprintf(&s.header, "typedef struct %s {%s } %s;\n", attribute, &body, t.name)
	return t
}

func (s *suite) anyType(floatShare int, variable bool) *cType {
	for {
		var t *cType
		switch n := s.random.IntN(20); {
		case n < 6:
			t = s.structure(floatShare, 0)
		case n < 8:
			t = s.vector()
		case n < 10 && (s.exotic || !variable):
			t = wideType
		case n == 10 && s.exotic:
			t = &cType{name: fmt.Sprintf("_BitInt(%d)", pick(s, []int{33, 65, 100, 129, 200}))}
		default:
			t = s.scalar(floatShare)
		}
		if !variable || !t.fixedOnly {
			return t
		}
	}
}

// leaf is a scalar within a variable, and the value that it is to have.
type leaf struct{ path, value string }

func (s *suite) leaves(t *cType, path string) (all []leaf) {
	switch {
	case t.lanes > 0:
		for i := range t.lanes {
			all = append(all, s.leaves(t.lane, fmt.Sprintf("%s[%d]", path, i))...)
		}
	case t.fields != nil:
		for i, f := range t.fields {
			member := fmt.Sprintf("%s.m%d", path, i)
			if f.count == 0 {
				all = append(all, s.leaves(f.typ, member)...)
			}
			// Of a long array, some elements and the last.
			for j := f.count - 1; j >= 0; j -= 1 + f.count/5 {
				all = append(all, s.leaves(f.typ, fmt.Sprintf("%s[%d]", member, j))...)
			}
		}
	case t == boolType:
		all = []leaf{{path, fmt.Sprint(s.random.IntN(2))}}
	case t == floatType || t == doubleType:
		all = []leaf{{path, fmt.Sprintf("(%s)%v", t.name, s.random.NormFloat64())}}
	default:
		all = []leaf{{path, fmt.Sprintf("(%s)((unsigned __int128)%#xUL << 64 | %#xUL)", t.name, s.random.Uint64(), s.random.Uint64())}}
	}
	return all
}

// value returns the statements that define a variable, and those that check it.
func (s *suite) value(t *cType, name string) (define, check string) {
	define = fmt.Sprintf("%s %s = {0};\n", t.name, name)
	for _, l := range s.leaves(t, name) {
		define += fmt.Sprintf("%s = %s;\n", l.path, l.value)
		check += fmt.Sprintf("CHECK(%s, %s);\n", l.path, l.value)
	}
	return define, check
}

func (s *suite) function(name string) {
	floatShare := pick(s, []int{1, 4, 9})
	count := 1 + s.random.IntN(pick(s, []int{3, 8, 20}))
	fixed := count
	if s.random.IntN(3) == 0 {
		fixed = 1 + s.random.IntN(min(count, 9))
	}

	var params, args []string
	var defines, checks string
	for i := range count {
		// Compilers disagree on named vectors in a variadic function, so it has plain ones only.
		t := s.anyType(floatShare, i >= fixed)
		if fixed < count && i < fixed {
			t = pick(s, []*cType{intType, longType, doubleType})
		}
		arg := fmt.Sprint("a", i)
		define, check := s.value(t, arg)
		if i == fixed {
			params = append(params, "...")
			checks += fmt.Sprintf("va_list first, list;\nva_start(first, a%d);\nva_copy(list, first);\n", i-1)
		}
		if i < fixed {
			params = append(params, t.name+" "+arg)
		} else {
			checks += fmt.Sprintf("%s %s = va_arg(list, %[1]s);\n", t.name, arg)
		}
		args = append(args, arg)
		defines += define
		checks += check
	}

	result := s.anyType(floatShare, false)
	if result.lane == doubleType && result.lanes == 3 {
		result = doubleType // clang returns the third lane on the x87 stack
	}
	define, check := s.value(result, "r")
	prototype := func(name string) string {
		return fmt.Sprintf("%s %s(%s)", result.name, name, strings.Join(params, ", "))
	}
	fmt.Fprintf(&s.header, "%s;\n", prototype(name))
	fmt.Fprintf(&s.callee, "%s {\n%s%sreturn r;\n}\n", prototype(name), checks, define)

	// Some calls go by way of a function that ends in the call, and some come after a dynamic allocation.
	callee := name
	if fixed == count && s.random.IntN(3) == 0 {
		fmt.Fprintf(&s.caller, "__attribute__((noinline)) %s { return %s(%s); }\n", prototype("to_"+name), name, strings.Join(args, ", "))
		callee = "to_" + name
	}
	if s.random.IntN(4) == 0 {
		defines += "volatile int n = 5;\nvolatile char room[n];\nroom[0] = 1;\nroom[4] = 2;\n"
		check += "CHECK(room[0], 1);\nCHECK(room[4], 2);\n"
	}
	fmt.Fprintf(&s.caller, "__attribute__((noinline)) void call_%s(void) {\n%s%s r = %s(%s);\n%s}\n",
		name, defines, result.name, callee, strings.Join(args, ", "), check)
}
