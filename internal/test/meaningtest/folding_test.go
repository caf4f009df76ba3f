package meaningtest

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/internal/support/edge"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// sample is an operation on constants, of whose result one lane is compared.
type sample struct {
	spelling
	args []meaning.Value
	lane int
}

func newSample(r *rand.Rand, s spelling) sample {
	out := sample{spelling: s, lane: r.IntN(s.result.Lanes())}
	undefined := r.IntN(6) == 0
	for i, t := range s.operands {
		v := meaning.Uniform(t, prim.Scalar{})
		for j := range v.Lanes {
			switch {
			case undefined && r.IntN(2) == 0:
				v.Lanes[j] = prim.Undefined(t, edge.Pick(r, prim.Undef, prim.Poison))
			case s.indices > 0 && i == len(s.operands)-1:
				v.Lanes[j] = prim.Number(t, int64(r.IntN(s.indices)))
			case i > 0 && t == s.operands[0] && r.IntN(8) == 0:
				v.Lanes[j] = out.args[0].Lanes[j]
			default:
				v.Lanes[j] = edge.Scalar(r, t)
			}
			if s.op == "shuffle" && i == 2 && v.Lanes[j].State == prim.Undef {
				v.Lanes[j].State = prim.Poison // LLVM reads the one as the other
			}
		}
		out.args = append(out.args, v)
	}
	return out
}

func (s sample) has(state prim.State) bool {
	return slices.ContainsFunc(s.args, func(v meaning.Value) bool {
		return slices.ContainsFunc(v.Lanes, func(lane prim.Scalar) bool { return lane.State == state })
	})
}

// zeroed has zeros for undef, which is one of the things that undef can be.
func (s sample) zeroed() sample {
	s.args = slices.Clone(s.args)
	for i, v := range s.args {
		s.args[i].Lanes = slices.Clone(v.Lanes)
		for j, lane := range v.Lanes {
			if lane.State == prim.Undef {
				s.args[i].Lanes[j].State = prim.Defined
			}
		}
	}
	return s
}

func irType(t prim.Type) string {
	switch {
	case t.IsVector():
		return fmt.Sprintf("<%d x %s>", t.Lanes(), irType(t.Elem()))
	case t.IsFloat():
		return map[prim.Type]string{prim.F32: "float", prim.F64: "double"}[t]
	}
	return t.String()
}

func irValue(v meaning.Value) string {
	var lanes []string
	for _, lane := range v.Lanes {
		text := lane.String()
		if lane.State == prim.Defined && v.Type.IsFloat() {
			text = fmt.Sprintf("bitcast (%s %d to %s)", lane.Type.AsInt(), lane.Int(), irType(lane.Type))
		}
		if !v.Type.IsVector() {
			return text
		}
		lanes = append(lanes, irType(v.Type.Elem())+" "+text)
	}
	return "<" + strings.Join(lanes, ", ") + ">"
}

// function returns the lane's bits. LLVM's folder may ignore a flag, so for it the broken promise is spelt out.
func (s sample) function(n int, spellsPromise bool) string {
	lane := s.result.Elem()
	names := []string{"$R", irType(s.result), "$T", irType(s.operands[0])}
	for i, v := range s.args {
		names = append(names, "$"+"abc"[i:i+1], irValue(v), "$"+"ABC"[i:i+1], irType(v.Type)+" "+irValue(v))
	}
	body, last := s.text, "%r"
	then := func(name, format string, args ...any) {
		body = body + "; " + name + " = " + fmt.Sprintf(format, args...)
		last = name
	}
	if spellsPromise && s.broken != "" {
		body += "; " + s.broken
		then("%kept", "select %s %%broken, $R poison, $R %%r", irType(s.result.Bool()))
	}
	if s.result.IsVector() {
		then("%lane", "extractelement $R %s, i32 %d", last, s.lane)
	}
	if lane.IsFloat() {
		then("%bits", "bitcast %s %s to %s", irType(lane), last, lane.AsInt())
	}
	body = strings.NewReplacer(append(names, "; ", "\n  ")...).Replace(body)
	return fmt.Sprintf("define %s @f%d() {\n  %s\n  ret %[1]s %[4]s\n}\n", lane.AsInt(), n, body, last)
}

var foldedFunction = regexp.MustCompile(`@f(\d+)\(\) \{\n  ret \w+ (\S+)\n`)

// foldWithLLVM returns what each function comes to, by its number, where that is a constant.
func foldWithLLVM(t *testing.T, module string) map[string]string {
	path := filepath.Join(t.TempDir(), "samples.ll")
	if err := os.WriteFile(path, []byte(module), 0o666); err != nil {
		t.Fatal(err)
	}
	results := map[string]string{}
	for _, match := range foldedFunction.FindAllStringSubmatch(testtool.Run(t, testtool.Need(t, "opt"), "-S", "-passes=instsimplify", path), -1) {
		results[match[1]] = match[2]
	}
	return results
}

func parseLane(t prim.Type, text string) prim.Scalar {
	if state, ok := map[string]prim.State{"undef": prim.Undef, "poison": prim.Poison}[text]; ok {
		return prim.Undefined(t, state)
	}
	n, _ := new(big.Int).SetString(strings.NewReplacer("true", "1", "false", "0").Replace(text), 10)
	return prim.FromBig(t, n)
}

// foldWithBuilder returns what each function returns once it is read.
func foldWithBuilder(t *testing.T, module string, samples []sample) (results []prim.Scalar) {
	unit, err := llvmir.Read([]byte(module), llvmir.Options{Pointer: prim.I64})
	if err != nil {
		t.Fatal(err)
	}
	var reader llvmir.BodyReader
	g := dag.New(op.Table(nil))
	for i, s := range samples {
		if err := reader.Read(unit, g, unit.Module.Functions[i]); err != nil {
			t.Fatalf("%v in\n%s", err, s.function(i, false))
		}
		v := g.Arg(g.Last(g.Entry), 0)
		if !g.IsConstant(v) {
			t.Fatalf("the builder does not fold\n%s", s.function(i, false))
		}
		lane := g.Lane(v, 0)
		lane.Type = s.result.Elem()
		results = append(results, lane)
	}
	return results
}

// refines reports whether our result is one that LLVM's allows.
func (s sample) refines(ours, theirs prim.Scalar) bool {
	switch {
	case theirs.State == prim.Poison:
		return true
	case theirs.State == prim.Undef:
		return ours.State <= prim.Undef
	case meaning.IsNaN(theirs) && !s.keepsBits:
		return meaning.IsNaN(ours)
	case s.eitherZero && prim.Foeq.Of(s.args[0].Lanes[s.lane], s.args[1].Lanes[s.lane]).True():
		return prim.Foeq.Of(ours, theirs).True()
	}
	return ours.Equal(theirs)
}

// sourceLanes returns the lanes of a bitcast's operand that make up the compared one.
func (s sample) sourceLanes() []prim.Scalar {
	from := s.operands[0].Width()
	to := s.result.Width()
	return s.args[0].Lanes[s.lane*to/from : ((s.lane+1)*to+from-1)/from]
}

// isPoison reports whether the language gives poison, or worse, where LLVM's folder may pick a value.
func (s sample) isPoison() bool {
	poison := func(v meaning.Value) bool { return v.Lanes[s.lane].State == prim.Poison }
	switch s.op {
	case "freeze", "extract", "insert":
		return false
	case "select":
		return poison(s.args[0])
	case "shuffle":
		return poison(s.args[2])
	case "bitcast":
		return slices.ContainsFunc(s.sourceLanes(), func(lane prim.Scalar) bool { return lane.State == prim.Poison })
	case "sdiv", "srem":
		if s.result == prim.I1 && s.args[0].Lanes[0].True() { // the least number by -1
			return true
		}
	}
	return slices.ContainsFunc(s.args, poison)
}

func TestOperationsFoldAsInLLVM(t *testing.T) {
	testtool.Need(t, "opt")
	m := loadModel(t, "X86.td")
	r := edge.NewRand("folding", *seed)
	var samples []sample
	var ours, theirs strings.Builder
	for _, s := range spellings() {
		for range 20 * *effort {
			sample := newSample(r, s)
			n := len(samples)
			ours.WriteString(sample.function(n, false))
			theirs.WriteString(sample.function(2*n, true))
			if sample.has(prim.Undef) {
				theirs.WriteString(sample.zeroed().function(2*n+1, true))
			}
			samples = append(samples, sample)
		}
	}
	folded := foldWithLLVM(t, theirs.String())
	built := foldWithBuilder(t, ours.String(), samples)
	compared := map[string]int{}
	blamed := map[string]bool{}
	for n, s := range samples {
		var allowed []prim.Scalar
		for i := range 2 {
			if text, ok := folded[fmt.Sprint(2*n+i)]; ok {
				allowed = append(allowed, parseLane(s.result, text))
			}
		}
		if len(allowed) == 0 || len(allowed) == 1 && s.has(prim.Undef) {
			continue
		}
		compared[s.op]++
		computed, _ := new(meaning.Evaluator).Apply(m.Op(s.op), s.result, s.flags, s.args...)
		for who, got := range map[string]prim.Scalar{"builder": built[n], "meaning": computed.Lanes[s.lane]} {
			if !s.allows(got, allowed) && !blamed[who+s.op] {
				blamed[who+s.op] = true
				t.Errorf("the %s gives %v, and LLVM %v, for\n%s", who, got, allowed, s.function(n, false))
			}
		}
	}
	total := 0
	for _, n := range compared {
		total += n
	}
	t.Logf("compared %d of %d samples, of %d operations", total, len(samples), len(compared))
	for _, o := range m.Ops[1:m.FirstTargetOp] {
		if compared[o.Name] == 0 && hasCounterpart(o) {
			t.Errorf("%s was not compared", o.Name)
		}
	}
}

func (s sample) allows(got prim.Scalar, allowed []prim.Scalar) bool {
	switch {
	case got.State >= prim.Poison && s.isPoison():
		return true
	case got.State == prim.Undef && s.op == "xor": // LLVM picks zero for two of them
		return s.has(prim.Undef)
	case got.State == prim.Undef && s.op == "bitcast":
		return !slices.ContainsFunc(s.sourceLanes(), func(lane prim.Scalar) bool { return lane.State == prim.Defined })
	case got.True() && s.op == "uaddo" && s.args[1].Lanes[s.lane].State == prim.Undef: // some addend overflows
		return s.args[0].Lanes[s.lane].Big().Sign() != 0
	}
	return slices.ContainsFunc(allowed, func(theirs prim.Scalar) bool { return s.refines(got, theirs) })
}

// hasCounterpart reports whether LLVM can say what an operation computes, and has one answer.
func hasCounterpart(o *model.Op) bool {
	file := filepath.Base(o.Record.Pos().File)
	return (file == "IntegerOps.td" || file == "FloatOps.td") && !slices.Contains([]string{"anyext", "fmuladd", "fpow"}, o.Name)
}
