package prove

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/model"
)

// cacheHeader changes whenever the prover asks something else, which makes older verdicts void.
const cacheHeader = "tdgen proofs 1"

// Cache remembers verdicts by a digest of each rule and of all the meanings that it uses.
// Its text has a line for each: the digest, the verdict and the reason, parted by tabs.
type Cache struct {
	lock      sync.Mutex
	old, used map[string]string
}

const neverApplies = "never applies"

// ParseCache reads caches that follow each other. What it cannot read is proved anew.
func ParseCache(text string) *Cache {
	c := &Cache{old: map[string]string{}, used: map[string]string{}}
	current := false
	for line := range strings.Lines(text) {
		if key, rest, ok := strings.Cut(strings.TrimSpace(line), "\t"); !ok {
			current = key == cacheHeader
		} else if current && !strings.HasPrefix(c.old[key], string(Proved)) {
			c.old[key] = rest
		}
	}
	return c
}

// Text returns the verdicts that were used or added.
func (c *Cache) Text() string {
	c.lock.Lock()
	defer c.lock.Unlock()
	lines := []string{cacheHeader}
	for _, key := range slices.Sorted(maps.Keys(c.used)) {
		lines = append(lines, key+"\t"+c.used[key])
	}
	return strings.Join(lines, "\n") + "\n"
}

// ForgetTested drops the verdicts short of a proof, so that those rules are tried again.
func (c *Cache) ForgetTested() {
	maps.DeleteFunc(c.old, func(_, entry string) bool { return !strings.HasPrefix(entry, string(Proved)) })
}

func (c *Cache) lookup(key string) (Result, bool) {
	if c == nil {
		return Result{}, false
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	verdict, reason, _ := strings.Cut(c.old[key], "\t")
	if Verdict(verdict) != Proved && Verdict(verdict) != Tested {
		return Result{}, false
	}
	c.used[key] = c.old[key]
	if reason == neverApplies {
		return Result{Verdict: Verdict(verdict), NeverApplies: true, Cached: true}, true
	}
	return Result{Verdict: Verdict(verdict), Reason: reason, Cached: true}, true
}

func (c *Cache) add(key string, r Result) {
	if c == nil {
		return
	}
	if r.NeverApplies {
		r.Reason = neverApplies
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.used[key] = strings.TrimSpace(string(r.Verdict) + "\t" + r.Reason)
}

// digests remembers the digest of each operation.
type digests map[*model.Op]string

func digestOf(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// description spells terms in full, with their types and the meanings that they use, but without names.
type description struct {
	strings.Builder
	digests
	model   *model.Model
	numbers map[*model.Term]int
}

func (d digests) describe(m *model.Model) *description {
	return &description{digests: d, model: m, numbers: map[*model.Term]int{}}
}

func (d digests) rule(m *model.Model, rule *model.Rule) string {
	w := d.describe(m)
	fmt.Fprint(w, rule.Kind, m.Tables.BigEndian, m.Tables.Pointer, isAtomic(rule.Source) && !rule.Record.IsA("Inst"))
	w.terms(rule.Source, rule.Result, rule.Access)
	w.terms(rule.Conditions...)
	for _, c := range slices.Concat(rule.Promised, rule.Checks) {
		fmt.Fprint(w, " check ", uint8(c.How), uint8(c.Kinds), uint8(c.Shapes))
		w.typ(c.A)
		w.typ(c.B)
	}
	return digestOf(w.String())
}

func (w *description) terms(terms ...*model.Term) {
	for _, t := range terms {
		if number, seen := w.numbers[t]; seen || t == nil {
			fmt.Fprint(w, " #", number)
			continue
		}
		w.numbers[t] = len(w.numbers) + 1
		fmt.Fprint(w, "(", t.Kind, t.Value, t.Flags, t.Memory, t.IsFlags, t.Mode != nil)
		if imm := t.Immediate; imm != nil {
			fmt.Fprint(w, " imm ", imm.Ranged, imm.Min, imm.Max, imm.Unsigned)
		}
		if t.Class != nil {
			class := w.model.Tables.Classes[t.Class.ID]
			fmt.Fprint(w, " class ", class.Bytes, class.ZeroesHolder)
		}
		if t.Op != nil {
			w.WriteString(w.operation(t.Op))
		}
		if t.Inst != nil {
			w.instruction(t.Inst)
		}
		w.typ(t.Type)
		w.terms(t.Args...)
		w.WriteString(")")
	}
}

func (w *description) typ(e *model.TypeExpr) {
	for ; e != nil; e = e.From {
		fmt.Fprint(w, " type ", uint8(e.How), e.Type, uint8(e.Kinds), uint8(e.Shapes))
		w.terms(e.Term)
	}
}

func (w *description) instruction(inst *model.Inst) {
	fmt.Fprint(w, " inst ", inst.Traits)
	w.terms(inst.Inputs...)
	w.terms(inst.Accepts...)
	for _, st := range inst.Statements {
		w.terms(st.To, st.Value)
	}
}

func (w *description) operation(o *model.Op) string {
	if w.digests[o] == "" {
		own := w.describe(w.model)
		if own.WriteString(o.Name); o.Body != nil {
			own.terms(o.Result)
			own.terms(o.Params...)
			own.terms(o.Body)
		}
		w.digests[o] = digestOf(own.String())
	}
	return w.digests[o]
}
