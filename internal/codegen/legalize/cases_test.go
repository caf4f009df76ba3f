package legalize_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Every case is a function of IR that reads operands from slots of memory and writes its result to another.
const (
	slotBytes = 128
	slots     = 4
)

type testCase struct {
	name string
	// body may use %a, %b and %c, of the type $T, and the slots' addresses %pa, %pb, %pc and %out.
	// If it defines %r, that is stored. $W is the width, and $M the greatest mask below it.
	body  string
	width int
	// numbers are operands that are worth trying.
	numbers []*big.Int
}

var (
	narrowWidths = []int{1, 2, 7, 8, 13, 16, 24, 31, 32, 33, 48, 63, 64}
	wideWidths   = []int{65, 96, 127, 128, 129, 192, 256, 320}
)

const (
	// %n is a valid amount for a shift, and %d a valid divisor.
	withAmount  = "%short = icmp ule $T %b, $L\n%masked = and $T %b, $M\n%n = select i1 %short, $T %b, $T %masked\n"
	withDivisor = "%next = add $T %b, 1\n%bad = icmp ule $T %next, 1\n%d = select i1 %bad, $T 1, $T %b\n"
)

func intrinsic(name, args string) string {
	return fmt.Sprintf("%%r = call $T @llvm.%s.$T(%s)\n", name, args)
}

func randomNumber(random *rand.Rand, width int) *big.Int {
	n := new(big.Int)
	// Words that are nearly all zeros or all ones make carries travel.
	for range (width + 31) / 32 {
		word := []uint32{0, 0, math.MaxUint32, math.MaxUint32, 1, 1 << 31, random.Uint32(), random.Uint32(), random.Uint32()}[random.IntN(9)]
		n.Lsh(n, 32).Or(n, big.NewInt(int64(word)))
	}
	switch random.IntN(8) {
	case 0:
		n.Rsh(n, uint(random.IntN(width)))
	case 1:
		n.SetInt64(int64(random.IntN(width + 1)))
	case 2:
		n.Lsh(big.NewInt(1), uint(width-1)).Sub(n, big.NewInt(int64(random.IntN(2))))
	case 3:
		n.Neg(n.Rsh(n, uint(random.IntN(width))))
	}
	return n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(width)))
}

func integerCases(random *rand.Rand, width int) (cases []testCase) {
	add := func(name, body string) { cases = append(cases, testCase{name: name, body: body, width: width}) }
	for _, o := range []string{"add", "sub", "mul", "and", "or", "xor"} {
		add(o, "%r = "+o+" $T %a, %b\n")
		add(o+"_constant", fmt.Sprintf("%%r = %s $T %v, %%b\n", o, randomNumber(random, width)))
	}
	for _, o := range []string{"shl", "lshr", "ashr"} {
		add(o, withAmount+"%r = "+o+" $T %a, %n\n")
		add(o+"_constant", fmt.Sprintf("%%r = %s $T %%a, %d\n", o, random.IntN(width)))
	}
	for _, o := range []string{"eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"} {
		add(o, "%t = icmp "+o+" $T %a, %b\n%r = select i1 %t, $T %c, $T %a\n")
		add(o+"_constant", fmt.Sprintf("%%t = icmp %s $T %%a, %v\n%%r = sext i1 %%t to $T\n", o, randomNumber(random, width)))
	}
	for _, o := range []string{"umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"} {
		add(o, intrinsic(o, "$T %a, $T %b"))
	}
	for _, o := range []string{"uadd", "usub", "umul", "sadd", "ssub", "smul"} {
		add(o+"o", "%both = call {$T, i1} @llvm."+o+".with.overflow.$T($T %a, $T %b)\n%t = extractvalue {$T, i1} %both, 1\nstore i1 %t, ptr %out\n")
	}
	for _, o := range []string{"fshl", "fshr"} {
		add(o, intrinsic(o, "$T %a, $T %c, $T %b"))
		add(o+"_rotate", intrinsic(o, "$T %a, $T %a, $T %b"))
		add(o+"_constant", intrinsic(o, "$T %a, $T %b, $T "+randomNumber(random, width).String()))
	}
	for _, o := range []string{"ctlz", "cttz", "abs"} {
		add(o, intrinsic(o, "$T %a, i1 false"))
	}
	for _, o := range []string{"ctlz", "cttz"} {
		add(o+"_nonzero", "%zero = icmp eq $T %a, 0\n%x = select i1 %zero, $T 1, $T %a\n"+intrinsic(o, "$T %x, i1 true"))
	}
	for _, o := range []string{"ushl.sat", "sshl.sat"} {
		add(o, withAmount+intrinsic(o, "$T %a, $T %n"))
	}
	for _, o := range []string{"ucmp", "scmp"} {
		add(o, "%t = call i3 @llvm."+o+".i3.$T($T %a, $T %b)\n%x = sext i3 %t to i8\nstore i8 %x, ptr %out\n")
	}
	add("ctpop", intrinsic("ctpop", "$T %a"))
	add("bitreverse", intrinsic("bitreverse", "$T %a"))
	if width%16 == 0 {
		add("bswap", intrinsic("bswap", "$T %a"))
	}
	for _, e := range []string{"zext", "sext"} {
		wide := fmt.Sprint("i", 2*width)
		add(e+"_mul", fmt.Sprintf("%%x = %s $T %%a to %s\n%%y = %[1]s $T %%b to %[2]s\n%%p = mul %[2]s %%x, %%y\n"+
			"%%h = lshr %[2]s %%p, $W\n%%r = trunc %[2]s %%h to $T\n", e, wide))
		add(e+"_memory", fmt.Sprintf("store $T %%a, ptr %%pb, align 1\n%%x = load volatile $T, ptr %%pb, align 1\n%%y = %s $T %%x to i%d\n"+
			"store i%[2]d %%y, ptr %%out, align 2\n", e, min(width/8*8+8+8*random.IntN(12), 1024)))
	}
	add("loop", "br label %loop\nloop:\n%i = phi i8 [0, %entry], [%j, %loop]\n%x = phi $T [%a, %entry], [%y, %loop]\n"+
		"%y = phi $T [%b, %entry], [%r, %loop]\n%r = sub $T %x, %y\n%j = add i8 %i, 1\n%more = icmp ult i8 %j, 3\n"+
		"br i1 %more, label %loop, label %done\ndone:\n")
	return cases
}

func divisionCases(random *rand.Rand, width int) (cases []testCase) {
	if width < 3 {
		return []testCase{{name: "udiv", body: withDivisor + "%r = udiv $T %a, %d\n", width: width}}
	}
	limit := new(big.Int).Lsh(big.NewInt(1), uint(width))
	for _, o := range []string{"udiv", "sdiv", "urem", "srem"} {
		cases = append(cases, testCase{name: o, body: withDivisor + "%r = " + o + " $T %a, %d\n", width: width})
		power := new(big.Int).Lsh(big.NewInt(1), uint(random.IntN(width)))
		for _, d := range []*big.Int{big.NewInt(7), big.NewInt(10), big.NewInt(int64(random.IntN(200) - 100)), randomNumber(random, width), power, new(big.Int).Neg(power)} {
			d.Mod(d, limit)
			if d.Sign() == 0 || new(big.Int).Sub(limit, d).BitLen() == 1 {
				continue
			}
			// A reciprocal that is too short first fails just below the last multiples.
			var numbers []*big.Int
			for _, end := range []*big.Int{limit, new(big.Int).Rsh(limit, 1)} {
				last := new(big.Int).Sub(end, new(big.Int).Mod(end, d))
				below := new(big.Int).Sub(last, big.NewInt(1))
				numbers = append(numbers, last, below, new(big.Int).Neg(below))
			}
			cases = append(cases, testCase{name: fmt.Sprint(o, "_", d), body: fmt.Sprintf("%%r = %s $T %%a, %v\n", o, d), width: width, numbers: numbers})
		}
	}
	if width > 8 {
		cases = append(cases,
			testCase{name: "exact", body: "%x = ashr $T %a, 6\n%y = mul $T %x, 24\n%r = sdiv exact $T %y, -12\n", width: width},
			testCase{name: "short", body: "%x = lshr $T %a, 3\n%r = udiv $T %x, 7\n", width: width})
	}
	return cases
}

func conversionCases(width int) (cases []testCase) {
	for _, f := range []string{"float", "double"} {
		for _, sign := range []string{"s", "u"} {
			cases = append(cases, testCase{name: sign + "itofp_" + f, width: width,
				body: fmt.Sprintf("%%x = %sitofp $T %%a to %s\nstore %[2]s %%x, ptr %%out\n", sign, f)})
			// Three quarters of a number are in range, unless that is too large for the float.
			if width <= 128 || f == "double" {
				cases = append(cases, testCase{name: "fpto" + sign + "i_" + f, width: width,
					body: fmt.Sprintf("%%x = %sitofp $T %%a to double\n%%y = fmul double %%x, 0.75\n", sign) +
						map[string]string{"float": "%z = fptrunc double %y to float\n", "double": "%z = freeze double %y\n"}[f] +
						fmt.Sprintf("%%r = fpto%si %s %%z to $T\n", sign, f)})
			}
		}
	}
	return cases
}

func floatCases() (cases []testCase) {
	for f, width := range map[string]int{"float": 32, "double": 64} {
		add := func(name, body string) {
			body = "%x = bitcast $T %a to $F\n%y = bitcast $T %b to $F\n" + body
			cases = append(cases, testCase{name: name, body: strings.ReplaceAll(body, "$F", f), width: width})
		}
		// Which NaN comes of arithmetic is open.
		const result = "%nan = fcmp uno $F %z, %z\n%plain = select i1 %nan, $F 1.0, $F %z\nstore $F %plain, ptr %out, align 1\n"
		for _, o := range []string{"oeq", "one", "olt", "ole", "ogt", "oge", "ord", "uno", "ueq", "une", "ult", "ule", "ugt", "uge"} {
			add("f"+o, "%t = fcmp "+o+" $F %x, %y\nstore i1 %t, ptr %out\n")
		}
		for _, o := range []string{"fadd", "fsub", "fmul", "fdiv", "frem"} {
			add(o, "%z = "+o+" $F %x, %y\n"+result)
		}
		for _, o := range []string{"fabs", "sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint"} {
			add(o, fmt.Sprintf("%%i = sitofp $T %%a to $F\n%%q = fmul $F %%i, 0.25\n%%z = call $F @llvm.%s.f%d($F %%q)\n", o, width)+result)
		}
		for _, o := range []string{"copysign", "minimum", "maximum"} {
			add(o, fmt.Sprintf("%%z = call $F @llvm.%s.f%d($F %%x, $F %%y)\n", o, width)+result)
		}
	}
	slices.SortStableFunc(cases, func(a, b testCase) int { return a.width - b.width })
	return cases
}

func atomicCases(width int) (cases []testCase) {
	for _, o := range []string{"xchg", "add", "sub", "and", "nand", "or", "xor", "min", "max", "umin", "umax",
		"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"} {
		cases = append(cases, testCase{name: "atomic_" + o, body: "%r = atomicrmw " + o + " ptr %pa, $T %b seq_cst\n", width: width})
	}
	cases = append(cases,
		testCase{name: "cmpxchg", body: "%both = cmpxchg ptr %pa, $T %b, $T %c acq_rel acquire\n%r = extractvalue {$T, i1} %both, 0\n", width: width},
		testCase{name: "atomic_move", body: "%r = load atomic $T, ptr %pa acquire, align 16\nstore atomic $T %c, ptr %pb seq_cst, align 16\n", width: width})
	if f := map[int]string{32: "float", 64: "double"}[width]; f != "" {
		cases = append(cases, testCase{name: "atomic_fsub", width: width, body: strings.ReplaceAll(
			"%x = sitofp $T %a to $F\nstore $F %x, ptr %pa\n%y = atomicrmw fsub ptr %pa, $F 1.5 monotonic\nstore $F %y, ptr %out\n", "$F", f)})
	}
	return cases
}

// switchCase has runs of cases, dense or sparse, that lead to a few targets or to many.
func switchCase(random *rand.Rand, width int) testCase {
	c := testCase{name: "switch", width: width}
	limit := new(big.Int).Lsh(big.NewInt(1), uint(width))
	targets := 1 + random.IntN([]int{2, 3, 12}[random.IntN(3)])
	exhaustive := random.IntN(4) == 0
	var list, blocks, merged, weights string
	seen := map[string]bool{}
	for range 1 + random.IntN(5) {
		n := randomNumber(random, width)
		stride := 1 + random.IntN([]int{1, 3, 20}[random.IntN(3)])
		for range 1 + random.IntN(12) {
			n = new(big.Int).Mod(new(big.Int).Add(n, big.NewInt(int64(1+random.IntN(stride)))), limit)
			if seen[n.String()] {
				continue
			}
			seen[n.String()] = true
			c.numbers = append(c.numbers, n)
			// Target 0 is the block with the phi itself.
			if target := random.IntN(targets + 1); target > 0 {
				list += fmt.Sprintf("$T %v, label %%t%d\n", n, target)
			} else {
				list += fmt.Sprintf("$T %v, label %%done\n", n)
				merged += ", [100, %choose]"
			}
			weights += fmt.Sprint(", i32 ", 1<<random.IntN(20))
		}
	}
	guard := "%known = or i1 true, true\n"
	if exhaustive {
		guard = "%k0 = or i1 false, false\n"
		for i, n := range c.numbers {
			guard += fmt.Sprintf("%%is%d = icmp eq $T %%a, %v\n%%k%d = or i1 %%k%[1]d, %%is%[1]d\n", i, n, i+1)
		}
		guard += fmt.Sprintf("%%known = freeze i1 %%k%d\n", len(c.numbers))
		blocks = "other:\nunreachable\n"
	} else {
		blocks = "other:\nbr label %done\n"
		merged = merged + ", [200, %other]"
	}
	for i := 1; i <= targets; i++ {
		blocks += fmt.Sprintf("t%d:\nbr label %%done\n", i)
		merged += fmt.Sprintf(", [%d, %%t%[1]d]", i)
	}
	profile := ""
	if random.IntN(3) == 0 {
		profile = `, !prof !{!"branch_weights", i32 9` + weights + "}"
	}
	c.body = fmt.Sprintf("%sbr i1 %%known, label %%choose, label %%done\nchoose:\nswitch $T %%a, label %%other [\n%s]%s\n"+
		"%sdone:\n%%x = phi i72 [0, %%entry]%s\nstore i72 %%x, ptr %%out\n", guard, list, profile, blocks, merged)
	for _, n := range c.numbers {
		c.numbers = append(c.numbers, new(big.Int).Add(n, big.NewInt(int64(2*random.IntN(2)-1))))
	}
	return c
}

func bulkCases() (cases []testCase) {
	for _, size := range []string{"0", "1", "3", "7", "8", "11", "15", "16", "23", "31", "45", "64", "100", "%size"} {
		for _, align := range []int{1, 4} {
			add := func(name, call string) {
				cases = append(cases, testCase{name: fmt.Sprint(name, "_", size, "_", align), width: 8,
					body: fmt.Sprintf("%%half = lshr i8 %%b, 1\n%%size = zext i8 %%half to i64\n%%near = getelementptr i8, ptr %%pa, i32 4\n"+
						"call void @llvm.%s, i64 %s, i1 false)\n", strings.ReplaceAll(call, "ptr", fmt.Sprint("ptr align ", align)), size)})
			}
			add("memcpy", "memcpy.p0.p0.i64(ptr %out, ptr %pa")
			add("memmove_up", "memmove.p0.p0.i64(ptr %near, ptr %pa")
			add("memmove_down", "memmove.p0.p0.i64(ptr %pa, ptr %near")
			add("memset", "memset.p0.i64(ptr %out, i8 %a")
			add("memset_constant", "memset.p0.i64(ptr %out, i8 -91")
		}
	}
	return cases
}

// allCases returns the cases for a seed, with a few of the widths unless all are wanted.
func allCases(seed uint64, allWidths bool) (cases []testCase) {
	random := rand.New(rand.NewPCG(seed, 0))
	for _, width := range slices.Concat(narrowWidths, wideWidths) {
		isCommon := width == 1 || width == 32 || width == 64 || width == 128
		if !allWidths && !isCommon && random.IntN(4) > 0 {
			continue
		}
		cases = slices.Concat(cases, integerCases(random, width), divisionCases(random, width), conversionCases(width))
		for range 6 {
			cases = append(cases, switchCase(random, width))
		}
	}
	for width := 8; width <= 128; width *= 2 {
		cases = append(cases, atomicCases(width)...)
	}
	return slices.Concat(cases, floatCases(), bulkCases())
}

func (c *testCase) String() string { return fmt.Sprintf("%s on i%d", c.name, c.width) }

// function returns the case as a function of IR, which takes the address of the first slot.
func (c *testCase) function(name string) string {
	var b strings.Builder
	whole := fmt.Sprint("i", (c.width+7)/8*8)
	fmt.Fprintf(&b, "define void @%s(ptr %%slots) {\nentry:\n", name)
	for i, x := range []string{"a", "b", "c"} {
		fmt.Fprintf(&b, "%%p%s = getelementptr i8, ptr %%slots, i32 %d\n", x, i*slotBytes)
		fmt.Fprintf(&b, "%%whole.%s = load %s, ptr %%p%[1]s, align 16\n%%%[1]s = trunc %[2]s %%whole.%[1]s to $T\n", x, whole)
	}
	fmt.Fprintf(&b, "%%out = getelementptr i8, ptr %%slots, i32 %d\n%s", 3*slotBytes, c.body)
	if strings.Contains(c.body, "%r = ") {
		fmt.Fprintf(&b, "%%whole.r = sext $T %%r to %s\nstore %[1]s %%whole.r, ptr %%out, align 16\n", whole)
	}
	b.WriteString("ret void\n}\n")
	mask := 1<<(big.NewInt(int64(c.width)).BitLen()-1) - 1
	text := strings.NewReplacer("$T", fmt.Sprint("i", c.width), "$W", fmt.Sprint(c.width), "$L", fmt.Sprint(c.width-1), "$M", fmt.Sprint(mask)).Replace(b.String())
	return sameTypeCast.ReplaceAllStringFunc(text, func(cast string) string {
		if words := strings.Fields(cast); words[1] == words[4] {
			return "bitcast " + strings.Join(words[1:], " ")
		}
		return cast
	})
}

var sameTypeCast = regexp.MustCompile(`(trunc|sext) i\d+ %[\w.]+ to i\d+`)

// inputs returns contents for the slots: some random ones, and one for each of c.numbers.
func (c *testCase) inputs(random *rand.Rand, count int, bigEndian bool) (all [][]byte) {
	size := (c.width + 7) / 8
	limit := new(big.Int).Lsh(big.NewInt(1), uint(c.width))
	for i := range count + len(c.numbers) {
		memory := make([]byte, slots*slotBytes)
		for j := range memory {
			memory[j] = byte(j*7 + i)
		}
		var n *big.Int
		for slot := range 3 {
			switch {
			case slot == 0 && i >= count:
				n = new(big.Int).Set(c.numbers[i-count])
			case slot == 0 || random.IntN(4) > 0:
				n = randomNumber(random, c.width)
			case random.IntN(2) == 0:
				bit := random.IntN(c.width)
				n.SetBit(n, bit, 1-n.Bit(bit))
			}
			// The spare bits of the last byte are noise, which truncation must hide.
			n.Mod(n, limit)
			noisy := new(big.Int).Lsh(big.NewInt(int64(random.IntN(1<<(8*size-c.width)))), uint(c.width))
			bytes := noisy.Or(noisy, n).FillBytes(memory[slot*slotBytes:][:size])
			if !bigEndian {
				slices.Reverse(bytes)
			}
		}
		all = append(all, memory)
	}
	return all
}
