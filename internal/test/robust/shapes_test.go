package robust

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// text builds a module.
type text struct{ bytes.Buffer }

// put appends a line in which $i, $- and $+ stand for i, the number before it and the one after.
func (t *text) put(i int, line string) {
	for {
		before, after, found := strings.Cut(line, "$")
		t.WriteString(before)
		if !found {
			t.WriteByte('\n')
			return
		}
		t.WriteString(strconv.Itoa(i + strings.IndexByte("-i+", after[0]) - 1))
		line = after[1:]
	}
}

// each puts a line for each number from 1 to n.
func (t *text) each(n int, line string) {
	for i := 1; i <= n; i++ {
		t.put(i, line)
	}
}

const head = "declare void @use(i64)\ndefine i64 @f(ptr %p, i64 %v0, i64 %k) {\nb0:"

// shape is a module that grows in one direction.
type shape struct {
	name  string
	write func(t *text, n int)
}

func (s shape) module(n int) []byte {
	var t text
	s.write(&t, n)
	return t.Bytes()
}

// repeated is a function that is its start, n steps and its end.
func repeated(name, start, step, end string) shape {
	return shape{name, func(t *text, n int) {
		t.put(0, head+"\n"+start)
		t.each(n, step)
		t.put(n, end+"\n}")
	}}
}

var shapes = []shape{
	repeated("stores", "", "%a$i = getelementptr i8, ptr %p, i64 $i\nstore i8 7, ptr %a$i", "ret i64 0"),
	repeated("adds", "", "%v$i = add i64 %v$-, %k", "ret i64 %v$i"),
	repeated("calls", "", "call void @use(i64 %k)", "ret i64 %v0"),
	repeated("slots", "", "%a$i = alloca i64\nstore volatile i64 %k, ptr %a$i", "ret i64 0"),
	repeated("chain", "br label %b1", "b$i:\nstore volatile i64 %k, ptr %p\nbr label %b$+", "b$+:\nret i64 0"),
	repeated("ladder", "br label %b1", `b$i:
%c$i = icmp ult i64 %v$-, $i
br i1 %c$i, label %t$i, label %j$i
t$i:
%l$i = load volatile i64, ptr %p
br label %j$i
j$i:
%v$i = phi i64 [%v$-, %b$i], [%l$i, %t$i]
br label %b$+`, "b$+:\nret i64 %v$i"),
	repeated("exits", "br label %b1", "b$i:\n%c$i = load volatile i1, ptr %p\nbr i1 %c$i, label %out, label %b$+",
		"b$+:\nbr label %b1\nout:\nret i64 %k"),
	repeated("irreducible", "%c = trunc i64 %k to i1\nbr i1 %c, label %b1, label %last\nback0:\nret i64 %v0",
		"b$i:\n%c$i = load volatile i1, ptr %p\nbr i1 %c$i, label %back$-, label %b$+\nback$i:\nbr label %b$i",
		"b$+:\nret i64 %k\nlast:\nbr label %back$i"),
	repeated("forwards", "", "%a$i = getelementptr i64, ptr %p, i64 $i\n%l$i = load i64, ptr %a$i\n%v$i = or i64 %v$-, %l$i\nstore i64 %v$i, ptr %p", "ret i64 %v$i"),
	repeated("selects", "%c = icmp ult i64 %k, 5", "%w$i = mul i64 %v$-, $i\n%v$i = select i1 %c, i64 %w$i, i64 %v$-", "ret i64 %v$i"),
	repeated("conditions", "%c0 = icmp ult i64 %k, 5", "%d$i = icmp ne i64 %v0, $i1\n%c$i = and i1 %c$-, %d$i",
		"br i1 %c$i, label %yes, label %no\nyes:\ncall void @use(i64 1)\nret i64 1\nno:\nret i64 0"),
	repeated("constants", "%x0 = sitofp i64 %k to double\nbr label %loop\nloop:", "%x$i = fmul double %x$-, $i.5",
		"store volatile double %x$i, ptr %p\nbr label %loop"),
	repeated("lanes", "%x0 = load <4 x i32>, ptr %p", `%s$i = shufflevector <4 x i32> %x$-, <4 x i32> %x0, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
%x$i = insertelement <4 x i32> %s$i, i32 $i, i64 2`, "store <4 x i32> %x$i, ptr %p\nret i64 0"),
	repeated("wide", "%x0 = load i128, ptr %p", "%x$i = add i128 %x$-, %x0", "store i128 %x$i, ptr %p\nret i64 0"),
	repeated("returns", "br label %b1", "b$i:\ncall void @use(i64 %k)\n%c$i = icmp eq i64 %v0, $i\nbr i1 %c$i, label %r$i, label %b$+\nr$i:\nret i64 $i",
		"b$+:\nret i64 %k"),
	repeated("latches", "br label %b1", "b$i:\n%c$i = load volatile i1, ptr %p\nbr i1 %c$i, label %b1, label %b$+", "b$+:\nret i64 %k"),
	repeated("empty-blocks", "br label %b1", "b$i:\n%v$i = phi i64 [%v$-, %b$-]\nbr label %b$+", "b$+:\nret i64 %v$i"),
	repeated("atomics", "", "%v$i = atomicrmw nand ptr %p, i64 %v$- seq_cst", "ret i64 %v$i"),
	{"backwards", func(t *text, n int) {
		t.put(n, head+"\nbr label %b1\nb$+:\nret i64 %v$i")
		for i := n; i > 0; i-- {
			t.put(i, "b$i:\n%v$i = mul i64 %v$-, %k\nbr label %b$+")
		}
		t.put(0, "}")
	}},
	{"live-across-calls", func(t *text, n int) {
		t.put(0, head)
		t.each(n, "%v$i = load volatile i64, ptr %p")
		t.each(n, "call void @use(i64 %v$i)")
		t.put(0, "ret i64 0\n}")
	}},
	{"nested", func(t *text, n int) {
		t.put(0, head+"\nbr label %b1")
		t.each(n, "b$i:\nstore volatile i64 %k, ptr %p\nbr label %b$+")
		t.put(n, "b$+:\nbr label %e$i")
		for i := n; i > 0; i-- {
			t.put(i, "e$i:\n%c$i = load volatile i1, ptr %p\nbr i1 %c$i, label %b$i, label %e$-")
		}
		t.put(0, "e0:\nret i64 %v0\n}")
	}},
	{"cases", func(t *text, n int) { cases(t, n, "i64 $i, label %b$i") }},
	{"sparse-cases", func(t *text, n int) { cases(t, n, "i64 $i007, label %b$i") }},
	{"phis", func(t *text, n int) {
		t.put(0, head+"\nbr label %loop\nloop:")
		t.each(n, "%v$i = phi i64 [$i, %b0], [%w$i, %loop]")
		t.each(n, "%w$i = xor i64 %v$i, %v$-")
		t.put(n, "%c = load volatile i1, ptr %p\nbr i1 %c, label %loop, label %out\nout:\nret i64 %w$i\n}")
	}},
	{"live", func(t *text, n int) {
		t.put(0, head)
		t.each(n, "%v$i = load volatile i64, ptr %p")
		t.each(n, "store volatile i64 %v$i, ptr %p")
		t.put(0, "ret i64 0\n}")
	}},
	{"live-across-blocks", func(t *text, n int) {
		t.put(0, head)
		t.each(n, "%v$i = load volatile i64, ptr %p")
		t.put(0, "br label %b1")
		t.each(n, "b$i:\n%c$i = icmp eq i64 %v$i, %k\nbr i1 %c$i, label %out, label %b$+")
		t.put(n, "b$+:\nret i64 1\nout:\nret i64 0\n}")
	}},
	{"functions", func(t *text, n int) {
		t.put(0, "declare i64 @f0(i64)")
		t.each(n, "define i64 @f$i(i64 %x) {\n%y = call i64 @f$-(i64 %x)\n%z = add i64 %y, $i\nret i64 %z\n}")
	}},
	{"initializer", func(t *text, n int) {
		fmt.Fprintf(t, "@g = global [%d x {i32, ptr}] [", n+1)
		t.each(n, "{i32, ptr} {i32 $i, ptr getelementptr (i8, ptr @g, i64 $i)},")
		t.put(0, "{i32, ptr} zeroinitializer]")
	}},
}

func cases(t *text, n int, line string) {
	t.put(0, head+"\nswitch i64 %k, label %out [")
	t.each(n, line)
	t.put(0, "]")
	t.each(n, "b$i:\n%v$i = add i64 %v0, $i\nbr label %out")
	t.put(0, "out:\n%r = phi i64")
	t.each(n, "[%v$i, %b$i],")
	t.put(0, "[0, %b0]\nret i64 %r\n}")
}
