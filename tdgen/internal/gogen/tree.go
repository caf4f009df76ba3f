package gogen

import (
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
)

// matcher writes the rules of one kind as a decision tree. Rules that follow each other
// and ask the same question share it, so the order in which they are tried is kept.
// Each leaf calls the rule's own function, which checks its conditions and builds.
// The patterns (add (mul $a, $b), $c) and (add (shl $a, 1), $c) become, in short:
//
//	func chooseAdd(s, v) bool {
//		v_0, op_0, _ := s.Operand(v, 0)
//		switch op_0 {
//		case op.Mul:
//			if applyMulAdd(s, v, …) { return true }
//		case op.Shl:
//			if s.IsNumber(s.Arg(v_0, 1), 1) && applyShlAdd(s, v, …) { return true }
//		}
//		return false
//	}
type matcher struct {
	*generator
	kind target.RuleKind
	dialect
	tests     map[testKey]*test
	variables map[string]jen.Code
	leaves    map[*model.Rule]leaf
	shapes    map[string]jen.Code // the functions that rules share
	trees     []jen.Code          // the functions for the current root
}

// leaf is a rule's function, and what it takes after the root.
type leaf struct {
	name      string
	constants []jen.Code
	params    []*model.Term
}

// maxFormsInline keeps functions small, which makes them much faster to compile.
const maxFormsInline = 10

// writeMatcher puts each rule's function with those of the same source file,
// and each root's tree with those whose operations are declared in the same file.
func (g *generator) writeMatcher(kind target.RuleKind, stem, entry string) (function jen.Code) {
	m := &matcher{
		generator: g,
		kind:      kind,
		dialect:   dialectOf(kind),
		tests:     map[testKey]*test{},
		variables: map[string]jen.Code{},
		leaves:    map[*model.Rule]leaf{},
		shapes:    map[string]jen.Code{},
	}
	home := g.partFor(kind)
	runs := func(rule *model.Rule) bool { return rule.Kind == kind && (rule.Before || rule.After) }

	functions := map[string][]jen.Code{}
	for _, rule := range g.Rules {
		if !runs(rule) {
			continue
		}
		if own := m.ruleFunction(rule); own != nil {
			file := home.file(fileFor(g.ruleNames[rule.ID].file, stem+"_rules"))
			functions[file] = append(functions[file], own)
		}
	}
	functions[home.file(stem+"_shapes.go")] = m.shapeFunctions()
	g.writeAll(functions)

	byRoot := map[*model.Op][]form{}
	for _, rule := range g.RulesOf(kind) {
		if runs(rule) {
			byRoot[g.Root(rule)] = append(byRoot[g.Root(rule)], m.formsOf(rule)...)
		}
	}
	trees := map[string][]jen.Code{}
	var cases []jen.Code
	for _, o := range g.Ops[1:] {
		if len(byRoot[o]) == 0 {
			continue
		}
		m.trees = nil
		tree := m.outline(entry+camel(o.Name), byRoot[o])
		cases = append(cases, jen.Case(g.opCodes[o.Code]).Block(jen.Return(tree)))
		file := home.file(g.fileForOp(o, stem+"_trees"))
		trees[file] = append(trees[file], m.trees...)
	}
	statements := []jen.Code{m.fail}
	if len(cases) > 0 {
		statements = []jen.Code{jen.Switch(m.call("Op", rootNode)).Block(cases...), m.fail}
	}
	trees[home.file(stem+".go")] = []jen.Code{m.function(home.declared(entry), nil, statements...)}
	g.writeAll(trees)
	return g.imported(home, entry)
}

func (m *matcher) selects() bool { return m.kind == target.SelectionRule }

// dialect is what differs between selecting and rewriting.
type dialect struct {
	receiver                      string
	self, parameter, result, fail jen.Code
}

func dialectOf(kind target.RuleKind) dialect {
	if kind == target.SelectionRule {
		return dialect{"s.", jen.Id("s"), group("s *", "", "", jen.Qual(matchPath, "Selector")), jen.Bool(), jen.Return(jen.False())}
	}
	return dialect{"r.", jen.Id("r"), group("r *", "", "", jen.Qual(matchPath, "Rewriter")), valueType, jen.Return(integer(0))}
}

func (m *matcher) call(method string, args ...jen.Code) jen.Code {
	return group(m.receiver+method+"(", ", ", ")", args...)
}

func (m *matcher) function(name string, params []jen.Code, statements ...jen.Code) jen.Code {
	return function(name, []jen.Code{m.parameter, list(append([]jen.Code{rootNode}, params...)...).Add(valueType)}, m.result, statements...)
}

func (m *matcher) variable(name string) jen.Code {
	if m.variables[name] == nil {
		m.variables[name] = jen.Id(name)
	}
	return m.variables[name]
}

func (m *matcher) node(p nodePath) jen.Code { return m.variable(string(p)) }

// A step of the tree runs its statements if all its conditions hold.
type step struct {
	conditions []condition
	statements []jen.Code
}

func always(statement jen.Code) step { return step{statements: []jen.Code{statement}} }

// provided puts a condition before steps, in the same if statement where there is only one.
func provided(c condition, steps []step) step {
	if len(steps) == 1 {
		return step{append([]condition{c}, steps[0].conditions...), steps[0].statements}
	}
	return step{[]condition{c}, statementsOf(steps)}
}

func statementsOf(steps []step) (statements []jen.Code) {
	for _, s := range steps {
		if len(s.conditions) == 0 {
			statements = append(statements, s.statements...)
		} else {
			statements = append(statements, all(s.conditions...).then(s.statements...))
		}
	}
	return statements
}

// attempt returns from the function if a call succeeds.
func (m *matcher) attempt(try jen.Code) step {
	if m.selects() {
		return step{[]condition{holds(try)}, []jen.Code{returnTrue}}
	}
	return always(group("if ", "; ", "", jen.Id("with").Op(":=").Add(try), compare(jen.Id("with"), "!=", integer(0)).code).Block(jen.Return(jen.Id("with"))))
}

// facts are the questions that Operand answers along with the node, in the order of its results.
var facts = [...]string{"Op", "Type"}

// factName returns the variable that holds the answer to a question about a node, or "" if it takes a call.
func (p nodePath) factName(method string) string {
	if p == root || !slices.Contains(facts[:], method) {
		return ""
	}
	return strings.ToLower(method) + string(p[len(root):])
}

// variable is a node that has a variable.
type variable struct {
	path  nodePath
	used  bool
	asked [len(facts)]bool
}

// scope lists the variables that a statement sees.
type scope []*variable

func (s scope) find(p nodePath) *variable {
	if i := slices.IndexFunc(s, func(b *variable) bool { return b.path == p }); i >= 0 {
		return s[i]
	}
	return nil
}

// declaration can be spelt only once all that is in the variable's scope has been.
func (m *matcher) declaration(b *variable) jen.Code {
	parent, index := b.path.split()
	blank, method := m.variable("_"), "Arg"
	names := []jen.Code{blank}
	if b.used {
		names[0] = m.node(b.path)
	}
	if slices.Contains(b.asked[:], true) {
		method = "Operand"
		for i, fact := range facts {
			names = append(names, blank)
			if b.asked[i] {
				names[1+i] = m.variable(b.path.factName(fact))
			}
		}
	}
	return list(names...).Op(":=").Add(m.call(method, m.node(parent), integer(index)))
}

// outline writes a function that tries the forms, and returns a call to it.
func (m *matcher) outline(wanted string, forms []form) jen.Code {
	name := m.treeNames.fresh(wanted)
	// The root's operands get their variables at the top. Were each declared where it is first
	// needed, a new rule could move its declaration, and with it the nesting of all later rules.
	declared := scope{{path: root}}
	if o := m.Root(forms[0].rule); !o.Is(opdef.Variadic) {
		for i := range o.Params {
			declared = append(declared, &variable{path: root.child(i)})
		}
	}
	at := len(m.trees) // it precedes those that it calls
	m.trees = append(m.trees, nil)
	steps := m.decide(name, forms, declared)

	var declarations []jen.Code
	for _, b := range declared[1:] {
		if b.used || slices.Contains(b.asked[:], true) {
			declarations = append(declarations, m.declaration(b))
		}
	}
	m.trees[at] = m.function(name, nil, slices.Concat(declarations, statementsOf(steps), []jen.Code{m.fail})...)
	return call(name, m.self, rootNode)
}

// decide returns the steps that try the forms in turn, in the function that has the name.
func (m *matcher) decide(name string, forms []form, outer scope) (steps []step) {
	declared := slices.Clip(outer)
	var declaredAt []int // among the steps, for each variable that is new
	var declare func(p nodePath) *variable
	declare = func(p nodePath) *variable {
		if declared.find(p) == nil {
			parent, _ := p.split()
			declare(parent).used = true
			declared = append(declared, &variable{path: p})
			declaredAt = append(declaredAt, len(steps))
			steps = append(steps, step{})
		}
		return declared.find(p)
	}
	for len(forms) > 0 {
		first := forms[0]
		if len(first.tests) == 0 {
			leaf := m.leaves[first.rule]
			args := append([]jen.Code{m.self, rootNode}, leaf.constants...)
			for _, t := range leaf.params {
				args = append(args, m.reach(first.paths[t], declared))
			}
			steps = append(steps, m.attempt(call(leaf.name, args...)))
			forms = forms[1:]
			continue
		}
		t := first.tests[0]
		for _, p := range t.nodes {
			switch {
			case p == "":
			case p.factName(t.method) != "":
				declare(p).asked[slices.Index(facts[:], t.method)] = true
			default:
				declare(p).used = true
			}
		}
		var branches []branch
		branches, forms = partition(forms, t.question)
		steps = append(steps, m.branch(name, t, branches, declared))
	}
	for i, b := range declared[len(outer):] {
		steps[declaredAt[i]] = always(m.declaration(b))
	}
	return steps
}

// reach spells a node without declaring it.
func (m *matcher) reach(p nodePath, declared scope) jen.Code {
	if b := declared.find(p); b != nil {
		b.used = true
		return m.node(p)
	}
	parent, index := p.split()
	return m.call("Arg", m.reach(parent, declared), integer(index))
}

// branch holds the forms that want one answer to a test.
type branch struct {
	test  *test
	forms []form
}

// partition takes the leading forms that can make a test now, and groups them by the answer that they want.
func partition(forms []form, asked question) (branches []branch, rest []form) {
	for i, f := range forms {
		at := f.ready(asked)
		if at < 0 {
			return branches, forms[i:]
		}
		t := f.tests[at]
		if at == 0 {
			f.tests = f.tests[1:]
		} else {
			f.tests = slices.Concat(f.tests[:at], f.tests[at+1:])
		}
		same := slices.IndexFunc(branches, func(b branch) bool { return b.test == t })
		if same < 0 {
			same = len(branches)
			branches = append(branches, branch{test: t})
		}
		branches[same].forms = append(branches[same].forms, f)
	}
	return branches, nil
}

func (m *matcher) branch(name string, t *test, branches []branch, declared scope) step {
	total := 0
	for _, b := range branches {
		total += len(b.forms)
	}
	inside := func(b branch) []step {
		if len(branches) > 1 && total > maxFormsInline && len(b.forms) > 2 {
			return []step{m.attempt(m.outline(name+camel(b.test.answer), b.forms))}
		}
		return m.decide(name, b.forms, declared)
	}
	if len(branches) == 1 {
		return provided(branches[0].test.condition, inside(branches[0]))
	}
	var cases []jen.Code
	for _, b := range branches {
		cases = append(cases, jen.Case(b.test.value).Block(statementsOf(inside(b))...))
	}
	return always(jen.Switch(t.subject).Block(cases...))
}
