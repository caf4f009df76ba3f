package gogen

import (
	"fmt"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
)

// question is something that the decision tree can ask, about at most two nodes.
type question struct {
	method  string
	nodes   [2]nodePath
	numbers [2]int64
}

type testKey struct {
	question
	answer string // empty if the question is one of yes or no
}

// test is a question with the answer that a rule wants. Equal tests are the same *test.
type test struct {
	testKey
	condition condition
	// subject and value are the two sides of the condition, if it compares with an answer.
	subject, value jen.Code
	// guards is set if nothing else may be asked of the node, or below it, before this test has passed.
	guards bool
}

func (m *matcher) yesOrNo(q question, spell func() condition) *test {
	key := testKey{question: q}
	if m.tests[key] == nil {
		m.tests[key] = &test{testKey: key, condition: spell()}
	}
	return m.tests[key]
}

func (m *matcher) oneOfMany(method string, p nodePath, answer string, value jen.Code) *test {
	key := testKey{question{method: method, nodes: [2]nodePath{p}}, answer}
	if m.tests[key] == nil {
		subject := m.call(method, m.node(p))
		if name := p.factName(method); name != "" {
			subject = m.variable(name)
		}
		m.tests[key] = &test{testKey: key, condition: equal(subject, value), subject: subject, value: value}
	}
	return m.tests[key]
}

func (t *test) guarding() *test {
	t.guards = true
	return t
}

func (m *matcher) ask(method string, p nodePath, numbers ...int64) *test {
	q := question{method: method, nodes: [2]nodePath{p}}
	copy(q.numbers[:], numbers)
	return m.yesOrNo(q, func() condition { return m.spellQuestion(method, p, numbers) })
}

func (m *matcher) spellQuestion(method string, p nodePath, numbers []int64) condition {
	args := []jen.Code{m.node(p)}
	for _, n := range numbers {
		args = append(args, integer(n))
	}
	return holds(m.call(method, args...))
}

func (m *matcher) askOp(p nodePath, o *model.Op) *test {
	return m.oneOfMany("Op", p, o.Name, m.opCodes[o.Code]).guarding()
}

func (m *matcher) askNumArgs(p nodePath, n int) *test {
	return m.oneOfMany("NumArgs", p, strconv.Itoa(n), integer(n)).guarding()
}

func (m *matcher) askCovers(p nodePath) *test { return m.ask("Covers", p).guarding() }

func (m *matcher) askType(method string, p nodePath, t prim.Type) *test {
	return m.oneOfMany(method, p, t.String(), m.types.of(t))
}

func (m *matcher) askSame(p, q nodePath) *test {
	return m.yesOrNo(question{method: "==", nodes: [2]nodePath{p, q}}, func() condition { return equal(m.node(p), m.node(q)) })
}

func (m *matcher) askLanes(p nodePath, lanes []int64) *test {
	return m.yesOrNo(question{method: fmt.Sprint("HasLanes", lanes), nodes: [2]nodePath{p}}, func() condition {
		return m.spellQuestion("HasLanes", p, lanes)
	})
}

func (m *matcher) askUnchanged(p nodePath) *test {
	return m.yesOrNo(question{method: "IsUnchanged", nodes: [2]nodePath{p}}, func() condition {
		return holds(m.call("IsUnchanged", m.node(p), rootNode))
	})
}

func (m *matcher) askFlags(p nodePath, t *model.Term) *test {
	return m.yesOrNo(question{"HasFlags", [2]nodePath{p}, [2]int64{int64(t.Flags)}}, func() condition {
		return holds(m.call("HasFlags", m.node(p), flagsOf(t)))
	})
}

func (m *matcher) askFeatures(when target.Condition) *test {
	return m.yesOrNo(question{method: "Supports", numbers: [2]int64{int64(when.Has), int64(when.Lacks)}}, func() condition {
		return holds(m.call("Supports", m.featureSet(when.Has, inArguments), m.featureSet(when.Lacks, inArguments)))
	})
}

func (m *matcher) askPhase(legalized bool) *test {
	return m.yesOrNo(question{method: "IsLegalized=" + strconv.FormatBool(legalized)}, func() condition {
		if legalized {
			return holds(m.call("IsLegalized"))
		}
		return not(holds(m.call("IsLegalized")))
	})
}
