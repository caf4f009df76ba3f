package gogen

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/target"
)

// matcher writes the rules of one kind as a decision tree. Rules that follow each other
// and ask the same question share it, so the order in which they are tried is kept.
// Each leaf calls the rule's own function, which checks its conditions and builds.
type matcher struct {
	*generator
	kind   target.RuleKind
	prefix string
	leaves map[*model.Rule]leaf
	trees  []jen.Code
}

// leaf is a rule's function, and the terms that it takes after the root.
type leaf struct {
	name   string
	params []*model.Term
}

// maxFormsInline keeps functions small, which makes them much faster to compile.
const maxFormsInline = 10

// maxRulesInFile keeps files small enough to read, and to format side by side.
const maxRulesInFile = 1000

func (g *generator) writeMatcher(stem string, kind target.RuleKind, name string) {
	m := &matcher{generator: g, kind: kind, prefix: name, leaves: map[*model.Rule]leaf{}}
	byRoot := map[*model.Op][]form{}
	var functions []jen.Code
	for _, rule := range g.RulesOf(kind) {
		if rule.Before || rule.After {
			functions = append(functions, m.ruleFunction(rule))
			byRoot[g.Root(rule)] = append(byRoot[g.Root(rule)], m.formsOf(rule)...)
		}
	}
	var cases []jen.Code
	for _, o := range g.Ops[1:] {
		if forms := byRoot[o]; len(forms) > 0 {
			cases = append(cases, jen.Case(g.opCode(o.Code)).Block(jen.Return(m.outline(name+camel(o.Name), forms))))
		}
	}
	f := g.file(stem + ".go")
	f.Add(m.function(name, nil, jen.Switch(m.call("Op", jen.Id("v"))).Block(cases...), m.fail()))
	addAll(f, m.trees)
	for i, some := range slices.Collect(slices.Chunk(functions, maxRulesInFile)) {
		addAll(g.file(fmt.Sprintf("%s_rules%d.go", stem, i+1)), some)
	}
}

func addAll(f *jen.File, declarations []jen.Code) {
	for _, code := range declarations {
		f.Line()
		f.Add(code)
	}
}

func (m *matcher) selects() bool { return m.kind == target.SelectionRule }

func (m *matcher) self() *jen.Statement {
	if m.selects() {
		return jen.Id("s")
	}
	return jen.Id("r")
}

func (m *matcher) call(method string, args ...jen.Code) *jen.Statement {
	return m.self().Dot(method).Call(args...)
}

func (m *matcher) fail() jen.Code {
	if m.selects() {
		return jen.Return(jen.False())
	}
	return jen.Return(jen.Lit(0))
}

func (m *matcher) function(name string, params []jen.Code, statements ...jen.Code) *jen.Statement {
	self, result := "Rewriter", jen.Qual(opPath, "Value")
	if m.selects() {
		self, result = "Selector", jen.Bool()
	}
	values := jen.List(append([]jen.Code{jen.Id("v")}, params...)...).Qual(opPath, "Value")
	return jen.Func().Id(name).Params(m.self().Op("*").Qual(matchPath, self), values).Add(result).Block(statements...)
}

// attempt returns from the function if a call succeeds.
func (m *matcher) attempt(call jen.Code) jen.Code {
	if m.selects() {
		return jen.If(call).Block(jen.Return(jen.True()))
	}
	return jen.If(jen.Id("with").Op(":=").Add(call), jen.Id("with").Op("!=").Lit(0)).Block(jen.Return(jen.Id("with")))
}

// outline writes a function that tries the forms, and returns a call to it.
func (m *matcher) outline(wanted string, forms []form) jen.Code {
	name, at := m.globals.fresh(wanted), len(m.trees)
	m.trees = append(m.trees, nil)
	statements := m.decide(name, forms, map[path]bool{root: true})
	m.trees[at] = m.function(name, nil, append(statements, m.fail())...)
	return jen.Id(name).Call(m.self(), jen.Id("v"))
}

// decide returns the statements that try the forms in turn. declared holds the nodes that have variables.
func (m *matcher) decide(name string, forms []form, declared map[path]bool) (statements []jen.Code) {
	declared = maps.Clone(declared)
	var declare func(p path) jen.Code
	declare = func(p path) jen.Code {
		if !declared[p] {
			parent, index := p.split()
			value := m.call("Arg", declare(parent), jen.Lit(index))
			declared[p], statements = true, append(statements, jen.Id(string(p)).Op(":=").Add(value))
		}
		return jen.Id(string(p))
	}
	for len(forms) > 0 {
		first := forms[0]
		if len(first.tests) == 0 {
			leaf := m.leaves[first.rule]
			args := []jen.Code{m.self(), jen.Id("v")}
			for _, t := range leaf.params {
				args = append(args, m.reach(first.paths[t], declared))
			}
			statements, forms = append(statements, m.attempt(jen.Id(leaf.name).Call(args...))), forms[1:]
			continue
		}
		t := first.tests[0]
		for _, p := range t.paths {
			declare(p)
		}
		var branches []branch
		branches, forms = partition(forms, t.key)
		statements = append(statements, m.branch(name, t, branches, declared))
	}
	return statements
}

// reach spells a node without declaring it.
func (m *matcher) reach(p path, declared map[path]bool) jen.Code {
	if declared[p] {
		return jen.Id(string(p))
	}
	parent, index := p.split()
	return m.call("Arg", m.reach(parent, declared), jen.Lit(index))
}

// branch holds the forms that want one answer to a test.
type branch struct {
	test  test
	forms []form
}

// partition takes the leading forms that can make a test now, and groups them by the answer that they want.
func partition(forms []form, key string) (branches []branch, rest []form) {
	for i, f := range forms {
		at := f.ready(key)
		if at < 0 {
			return branches, forms[i:]
		}
		t := f.tests[at]
		f.tests = slices.Delete(slices.Clone(f.tests), at, at+1)
		same := slices.IndexFunc(branches, func(b branch) bool { return b.test.valueKey == t.valueKey })
		if same < 0 {
			same, branches = len(branches), append(branches, branch{test: t})
		}
		branches[same].forms = append(branches[same].forms, f)
	}
	return branches, nil
}

func (m *matcher) branch(name string, t test, branches []branch, declared map[path]bool) jen.Code {
	total := 0
	for _, b := range branches {
		total += len(b.forms)
	}
	inside := func(b branch) []jen.Code {
		if len(branches) > 1 && total > maxFormsInline && len(b.forms) > 2 {
			return []jen.Code{m.attempt(m.outline(name+camel(b.test.valueKey), b.forms))}
		}
		return m.decide(name, b.forms, declared)
	}
	switch {
	case t.value == nil:
		return jen.If(t.subject).Block(inside(branches[0])...)
	case len(branches) == 1:
		return jen.If(jen.Add(t.subject).Op("==").Add(t.value)).Block(inside(branches[0])...)
	}
	var cases []jen.Code
	for _, b := range branches {
		cases = append(cases, jen.Case(b.test.value).Block(inside(b)...))
	}
	return jen.Switch(t.subject).Block(cases...)
}
