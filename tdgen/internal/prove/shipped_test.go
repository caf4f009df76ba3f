package prove

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

var (
	mutants      = flag.Int("mutants", 200, "how many mutated rules to judge")
	mutationSeed = flag.Uint64("mutation-seed", 1, "chooses the mutated rules")
)

func shipped(t testing.TB, file string) *model.Model {
	t.Helper()
	records, err := tdlang.Config{FS: targets.FS, Fallbacks: []fs.FS{targets.FS}}.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(records, file)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestShippedRulesAreProved(t *testing.T) {
	files, _ := fs.Glob(targets.FS, "*.td")
	for _, file := range files {
		m := shipped(t, file)
		rules := slices.DeleteFunc(All(m), func(r *model.Rule) bool { return r.Kind == target.NativeRule })
		results, err := Rules(m, rules, Options{Store: NewStore(targets.Proofs()), OnlyStored: true})
		if err != nil {
			t.Fatal(err)
		}
		if findings := Findings(results); len(findings) > 0 {
			t.Error(findings)
		}
		proved := len(slices.DeleteFunc(results, func(r Result) bool { return r.Verdict != Proved }))
		if proved*100 < 99*len(rules) {
			t.Errorf("%s: only %d of %d rules are proved", file, proved, len(rules))
		}
	}
}

// mutate changes a rule, and returns what it did and how to undo it, or "" if it found nothing to change.
func mutate(m *model.Model, rule *model.Rule, random *rand.Rand) (what string, undo func()) {
	var built []*model.Term
	rule.Result.Walk(func(t *model.Term) {
		if len(t.Args) > 0 && (t.Kind == model.Instruction || t.Kind == model.Apply) && !slices.Contains(rule.Matched, t) {
			built = append(built, t)
		}
	})
	if conditions := rule.Conditions; len(conditions) > 0 && random.IntN(2) == 0 {
		at := random.IntN(len(conditions))
		rule.Conditions = slices.Delete(slices.Clone(conditions), at, at+1)
		return fmt.Sprint("without ", conditions[at]), func() { rule.Conditions = conditions }
	}
	if len(built) == 0 {
		return "", nil
	}
	t := built[random.IntN(len(built))]
	old := *t
	i, j := random.IntN(len(t.Args)), random.IntN(len(t.Args))
	switch swaps := random.IntN(2) == 0; {
	case swaps && i != j && t.Args[i] != t.Args[j] && (t.Kind == model.Apply && t.Args[i].Type == t.Args[j].Type ||
		t.Kind == model.Instruction && t.Inst.Inputs[i].Class != nil && t.Inst.Inputs[i].Class == t.Inst.Inputs[j].Class):
		t.Args = slices.Clone(t.Args)
		t.Args[i], t.Args[j] = t.Args[j], t.Args[i]
	case swaps:
		return "", nil
	case t.Kind == model.Apply:
		alike := slices.DeleteFunc(slices.Clone(m.Ops[1:]), func(o *model.Op) bool {
			return o == t.Op || !o.Pure() || !t.Op.Pure() || o.Record.Value("Result") != t.Op.Record.Value("Result") ||
				o.Record.Value("Operands").String() != t.Op.Record.Value("Operands").String()
		})
		if len(alike) == 0 {
			return "", nil
		}
		t.Op = alike[random.IntN(len(alike))]
	default:
		alike := slices.DeleteFunc(slices.Clone(m.Insts), func(inst *model.Inst) bool {
			return inst == t.Inst || inst.Traits != t.Inst.Traits || !reflect.DeepEqual(inst.Operands, t.Inst.Operands) || len(inst.Statements) == 0
		})
		if len(alike) == 0 {
			return "", nil
		}
		t.Inst = alike[random.IntN(len(alike))]
	}
	return fmt.Sprint("giving ", rule.Result), func() { *t = old }
}

func TestMutantsAreCaughtOrEquivalent(t *testing.T) {
	m := shipped(t, "X86.td")
	options := Options{Solver: testtool.Need(t, "z3"), Effort: 5 * DefaultEffort, Timeout: DefaultTimeout}
	kinds := [][]*model.Rule{m.RulesOf(target.CombineRule), m.RulesOf(target.ExpansionRule), m.RulesOf(target.LoweringRule), m.RulesOf(target.SelectionRule)}
	random, counts := rand.New(rand.NewPCG(*mutationSeed, 3)), map[Verdict]int{}
	for judged := 0; judged < *mutants; {
		rules := kinds[random.IntN(len(kinds))]
		rule := rules[random.IntN(len(rules))]
		// A harmless change to a rule that is beyond the solver would be beyond it too.
		if rule.Trust() != "" {
			continue
		}
		what, undo := mutate(m, rule, random)
		if what == "" {
			continue
		}
		results, err := Rules(m, []*model.Rule{rule}, options)
		undo()
		if err != nil {
			t.Fatal(err)
		}
		r := results[0]
		counts[r.Verdict]++
		// A change may leave the rule no types, or make a harmless difference that is beyond the solver. Neither is generated.
		if r.Verdict != Proved && !r.Verdict.Fails() {
			t.Errorf("%s %s is %s: %s", rule.Name, what, r.Verdict, r.Reason)
		}
		judged++
	}
	t.Logf("%d caught, %d equivalent, %d unsettled", counts[Refuted], counts[Proved], counts[Unsettled])
	if counts[Refuted] < *mutants/2 || counts[Unsettled] > *mutants/50 {
		t.Errorf("only %d of %d mutants are caught", counts[Refuted], *mutants)
	}
}

// This is what judging adds to a run of gen in which nothing has changed.
func BenchmarkStoredVerdicts(b *testing.B) {
	m := shipped(b, "X86.td")
	for b.Loop() {
		if _, err := Rules(m, All(m), Options{Store: NewStore(targets.Proofs()), OnlyStored: true}); err != nil {
			b.Fatal(err)
		}
	}
}
