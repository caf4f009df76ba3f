package doc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdlang"
)

var kindNames = map[target.RuleKind]string{
	target.CombineRule:   "combines",
	target.ExpansionRule: "expansions",
	target.LoweringRule:  "lowerings",
	target.SelectionRule: "patterns",
}

func (b *Book) rule(p *page, rule *model.Rule) {
	if rule.Kind == target.NativeRule {
		return
	}
	if b.insts[rule.Record] == nil {
		lines := []string{rule.Source.String(), "  => " + rule.Result.String()}
		for _, condition := range rule.Conditions {
			lines = append(lines, "  if "+condition.String())
		}
		p.code("tablegen", lines...)
		p.labelled("Types", typesOf(b.terms(rule.Record)))
	}
	p.block(b.rank(rule))
	p.block(b.verdict(rule))
}

// rank says when a rule is tried, among those that may match at the same node.
func (b *Book) rank(rule *model.Rule) string {
	root := b.model.Root(rule)
	var rivals []*model.Rule
	for _, other := range b.model.RulesOf(rule.Kind) {
		own, its := rule.Source.Type, other.Source.Type
		typesDiffer := own.How == model.Concrete && its.How == model.Concrete && own.Type != its.Type
		if b.model.Root(other) == root && !typesDiffer {
			rivals = append(rivals, other)
		}
	}
	at := slices.Index(rivals, rule)
	text := fmt.Sprintf("Rank: %d of %d %s for %s", at+1, len(rivals), kindNames[rule.Kind], quoted(root.Name))
	if rule.Source.Type.How == model.Concrete {
		text += " at " + rule.Source.Type.Type.String()
	}
	if at > 0 {
		text += ", after " + quoted(rivals[at-1].Name)
	}
	return text + "."
}

func (b *Book) verdict(rule *model.Rule) string {
	results, err := prove.Rules(b.model, []*model.Rule{rule}, prove.Options{Store: b.verdicts, OnlyStored: true})
	switch {
	case err != nil:
		return "Verdict: none; " + prose(err.Error()) + "."
	case results[0].Reason == "":
		return fmt.Sprintf("Verdict: **%s**.", results[0].Verdict)
	}
	return fmt.Sprintf("Verdict: **%s**; %s.", results[0].Verdict, prose(strings.TrimSuffix(oneLine(results[0].Reason), ".")))
}

// terms returns the named terms of an instruction, a rule or an operation, with one for each name.
func (b *Book) terms(r *tdlang.Record) (named []*model.Term) {
	var roots []*model.Term
	switch inst, rule, op := b.insts[r], b.rules[r], b.ops[r]; {
	case inst != nil:
		roots = slices.Concat(inst.Results, inst.Inputs)
	case rule != nil:
		roots = []*model.Term{rule.Source, rule.Result}
	case op != nil:
		roots = append(slices.Clone(op.Params), op.Body)
	}
	for _, root := range roots {
		if root == nil {
			continue
		}
		root.Walk(func(t *model.Term) {
			isNew := !slices.ContainsFunc(named, func(other *model.Term) bool { return other.Name == t.Name })
			if t.Name != "" && t.Type != nil && !t.IsFlags && isNew {
				named = append(named, t)
			}
		})
	}
	return named
}

func typesOf(terms []*model.Term) (items []string) {
	for _, t := range terms {
		items = append(items, quoted("$"+t.Name)+" "+describeTerm(t))
	}
	return items
}

func describeTerm(t *model.Term) string {
	text := describeType(t.Type)
	switch {
	case t.Mode != nil:
		return "an address"
	case t.Immediate != nil && t.Immediate.Ranged:
		return fmt.Sprintf("%s from %d to %d", text, t.Immediate.Min, t.Immediate.Max)
	case t.Immediate != nil:
		return text + " (a constant)"
	case t.Class != nil:
		return text + " in " + t.Class.Record.Name()
	}
	return text
}

func describeType(e *model.TypeExpr) string {
	switch e.How {
	case model.Concrete:
		return e.Type.String()
	case model.OfTerm:
		return strings.Join(slices.DeleteFunc([]string{"any", shapeNames[e.Shapes], typeKindNames[e.Kinds], "type"}, isEmpty), " ")
	}
	return e.How.String() + " " + describeType(e.From)
}

func isEmpty(text string) bool { return text == "" }

var (
	shapeNames    = map[model.Shapes]string{model.ScalarShape: "scalar", model.VectorShape: "vector"}
	typeKindNames = map[model.Kinds]string{model.IntKinds: "integer", model.FloatKinds: "float", model.FlagsKinds: "flags"}
)

// Operand gives the inferred types of a name such as $a in the records of a def, or nothing.
func (b *Book) Operand(def *tdlang.Symbol, name string) string {
	var types []string
	for _, r := range def.Records {
		for _, t := range b.terms(r) {
			if text := describeTerm(t); "$"+t.Name == name && !slices.Contains(types, text) {
				types = append(types, text)
			}
		}
	}
	var p page
	p.labelled(quoted(name), types)
	return p.String()
}
