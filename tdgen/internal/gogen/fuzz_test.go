package gogen_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var descriptions = flag.Int("descriptions", 4, "how many random descriptions are tried")

// FuzzRecords takes a record a line. Whatever is accepted must give Go that compiles.
func FuzzRecords(f *testing.F) {
	for _, text := range accepted {
		f.Add(text)
	}
	odd, err := os.ReadFile("testdata/odd.txt")
	if err != nil {
		f.Fatal(err)
	}
	for lines := range slices.Chunk(strings.Split(string(odd), "\n"), 8) {
		f.Add(strings.Join(lines, "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, _ := buildSoundLines(t, strings.SplitN(text, "\n", 40)); m != nil {
			typeCheck(t, m)
		}
	})
}

// FuzzTerms lets the bytes choose among well-formed records, of which far more get past the parser.
func FuzzTerms(f *testing.F) {
	for seed := range uint64(*descriptions) {
		f.Add(seed, []byte(nil))
	}
	f.Fuzz(func(t *testing.T, seed uint64, choices []byte) {
		w := &writer{Rand: rand.New(rand.NewPCG(seed, 0)), choices: choices}
		var lines []string
		for i := range 48 {
			lines = append(lines, w.record(i))
		}
		finished := false
		defer func() {
			if !finished {
				t.Log(strings.Join(lines, "\n"))
			}
		}()
		m, sound := buildSoundLines(t, lines)
		if m == nil {
			t.Fatal("an error blames none of the records")
		}
		t.Logf("%d of %d records are accepted", len(sound), len(lines))
		lines = sound
		typeCheck(t, m)
		finished = true
	})
}

// writer makes records that are mostly, but not always, well typed.
type writer struct {
	*rand.Rand
	choices []byte
	// leaves are what a term may end in. While binds is set, those used become bound.
	leaves, bound []string
	binds         bool
	ops           []string
}

func (w *writer) below(n int) int {
	if len(w.choices) == 0 {
		return w.IntN(n)
	}
	choice := int(w.choices[0])
	w.choices = w.choices[1:]
	return choice % n
}

func (w *writer) pick(words ...string) string { return words[w.below(len(words))] }

func (w *writer) word(list string) string { return w.pick(strings.Fields(list)...) }

const (
	someTypes = "i64 i64 i64 i64 i32 i8 i1 f32 v4i32 flags void AnyInt AnyVector Any"
	someNames = "$a $a $b $b $c $type $r $s $v $op $prim $nil $foldUmin $A $_ $x $t $v_0 $int64"
)

func (w *writer) leaf() string {
	if w.below(5) == 0 {
		return w.word("0 1 -1 2 64 0x8000000000000000 0x7fffffffffffffff (undef) (poison)")
	}
	if len(w.bound) > 0 && (!w.binds || w.below(5) == 0) {
		return w.pick(w.bound...)
	}
	name := w.word(someNames)
	prefix := w.pick(w.leaves...)
	w.bound = append(w.bound, name)
	return prefix + name
}

func (w *writer) term(depth int) string {
	if depth == 0 || w.below(3) == 0 {
		return w.leaf()
	}
	return w.operation(depth)
}

func (w *writer) operation(depth int) string {
	operator, operands := w.word("add add and or mul sub shl lshr umin umax rotl sadd_sat udiv"), 2
	switch w.below(16) {
	case 0:
		operator, operands = w.word("not neg ctpop abs freeze cttz_nonzero width known_zeros sign_bits just oneuse legal nsw disjoint load"), 1
	case 1:
		operator, operands = w.word(someTypes), 1
	case 2:
		operator, operands = w.word("zext sext trunc bitcast anyext splat high_half sitofp fneg zextload opaque brcond call pooled tied early"), 1
	case 3:
		operator = w.word("eq ult sgt compare holds store pair extract fadd build truncstore concat atomic_load mulhu ucmp")
	case 4:
		operator, operands = w.word("select fshl shuffle insert masked_load atomic_add build"), 3
	case 5:
		if w.below(3) == 0 {
			operator, operands = w.word("const symbol slot ret trap barrier get_stack param frame_address"), 0
		} else if len(w.ops) > 0 {
			operator = w.pick(w.ops...)
		}
	}
	var args []string
	for range operands {
		args = append(args, w.term(depth-1))
	}
	if w.below(10) == 0 {
		name := fmt.Sprint("$n", len(w.bound))
		operator += ":" + name
		w.bound = append(w.bound, name)
	}
	return "(" + operator + " " + strings.Join(args, ", ") + ")"
}

func (w *writer) instruction(depth int) string {
	form := strings.Fields(w.pick("MOV r", "SET t", "LA t", "LOAD t", "STORE r t", "ADD r r", "ADD r r", "ADDI r t", "CMP r r", "TEST t r", "just t"))
	var args []string
	for _, kind := range form[1:] {
		if kind == "r" && depth > 0 && w.below(3) == 0 {
			args = append(args, w.instruction(depth-1))
		} else {
			args = append(args, w.term(w.below(4)/3))
		}
	}
	return "(" + form[0] + " " + strings.Join(args, ", ") + ")"
}

func (w *writer) record(n int) string {
	w.leaves = []string{"", "", "", "", "imm:", "imm:", "small:", "byte:", "even:", "i64:", "v4i32:", "G:", "symbol:", "const:"}
	w.bound = nil
	w.binds = true
	name := w.pick("", "", "", fmt.Sprintf("%q", w.word("type Type a_b A.B 1 é */ %d")+strings.Repeat("_", n)))
	switch kind := w.word("Combine Combine Expansion Lowering Pat Pat Pat Inst Op"); kind {
	case "Op":
		w.bound = []string{"$a", "$b"}
		w.binds = false
		name = fmt.Sprint("op", n)
		t := w.word("AnyInt AnyInt AnyInt " + someTypes)
		w.ops = append(w.ops, name)
		return fmt.Sprintf("def %s : %s<%s, (ins %s:$a, %s:$b), %s>%s", name, w.word("Op Op Fragment"), t, t, w.pick(t, t, t, w.word(someTypes)), w.operation(2), ";")
	case "Inst":
		w.leaves = []string{"G:", "G:", "G:", "G:", "W:", "V:", "small:", "even:", "cond:", "addr:", "First:", "CC:", "symbol:"}
		statement := fmt.Sprintf(w.pick("(set G:$d, %s)", "(set G:$d, %s)", "(set W:$d, %s)", "(set CC, %s)", "(set First, %s)", "%s"), w.operation(2))
		text := ""
		if strings.Contains(statement, "$d") {
			text = " $d"
		}
		for _, bound := range w.bound {
			if !strings.HasPrefix(bound, "$n") || bound == "$nil" {
				text += " " + bound
			}
		}
		return fmt.Sprintf("def %s : Inst<\"x%s\", [%s]>%s", name, text, statement, w.pick(";", ";", "{ let Shorter = [ADD]; }", "{ let Extends = true; }", "{ let Align = 4; }"))
	default:
		source := w.operation(1 + w.below(3))
		if kind == "Pat" {
			source = "(" + w.word("i64 i64 i64 i64 just") + " " + source + ")"
		}
		w.binds = false
		result := w.pick(w.operation(2), w.operation(1), "(just "+w.leaf()+")")
		if kind == "Pat" {
			result = w.instruction(2)
		}
		when := w.pick("", "", "", fmt.Sprintf(", When<(%s %s, %s)>", w.word("ult eq sge"), w.term(1), w.term(1)))
		return fmt.Sprintf("def %s : %s<%s, %s>%s;", name, kind, source, result, when)
	}
}
