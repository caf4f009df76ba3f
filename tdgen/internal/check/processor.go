package check

import (
	"fmt"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/runtime/target/plan"
)

// key is an operation with the types on which its legality depends.
type key struct {
	op    *model.Op
	types [2]prim.Type
}

func (k key) String() string {
	switch {
	case k.types[1] != prim.Void:
		return fmt.Sprintf("%s of %s and %s", k.op.Name, k.types[0], k.types[1])
	case k.types[0] != prim.Void:
		return fmt.Sprintf("%s of %s", k.op.Name, k.types[0])
	}
	return k.op.Name
}

func (k key) planned() plan.Key { return plan.Key{Op: k.op.Code, Types: k.types} }

func (c *checker) key(name string, types ...prim.Type) key {
	k := key{op: c.ops[name]}
	copy(k.types[:], types)
	return k
}

func keyOf(t *model.Term, typeOf func(*model.Term) prim.Type) key {
	return key{t.Op, model.KeyOf(t, typeOf, func(access *model.Term) prim.Type { return access.Memory })}
}

func concrete(t *model.Term) prim.Type { return t.Type.Type }

// processor is the tables for one set of features.
type processor struct {
	target.CPU
	types    []prim.Type // the legal ones
	classes  map[prim.Type]target.ClassID
	actions  map[plan.Key]*target.Action
	libCalls map[plan.Key]string
	tables   *target.Description
	planner  *plan.Planner
	resolved map[key]*hole
}

func (c *checker) newProcessor(cpu target.CPU) *processor {
	p := &processor{
		CPU:      cpu,
		tables:   &c.Tables,
		classes:  map[prim.Type]target.ClassID{},
		actions:  map[plan.Key]*target.Action{},
		libCalls: map[plan.Key]string{},
		resolved: map[key]*hole{},
	}
	for _, t := range c.Tables.Types {
		if !t.When.Holds(cpu.Features) {
			continue
		}
		if p.classes[t.Type] == 0 {
			p.types = append(p.types, t.Type)
		}
		p.classes[t.Type] = t.Class
	}
	for i := range c.Tables.Actions {
		if a := &c.Tables.Actions[i]; a.When.Holds(cpu.Features) {
			p.actions[plan.Key{Op: a.Op, Types: a.Types}] = a
		}
	}
	for _, call := range c.Tables.LibCalls {
		p.libCalls[plan.Key{Op: call.Op, Types: call.Types}] = call.Name
	}
	bySize := slices.SortedStableFunc(slices.Values(p.types), func(a, b prim.Type) int { return a.Bits() - b.Bits() })
	p.planner = plan.New(p, c.infos, bySize, c.Tables.Pointer)
	return p
}

// infosOf describes the operations as the runtime does, but a Meaning only says that there is one.
func infosOf(ops []*model.Op) []opdef.Info {
	infos := make([]opdef.Info, len(ops))
	for _, o := range ops[1:] {
		infos[o.Code] = o.Info
		if o.Body != nil {
			infos[o.Code].Meaning = func(opdef.Builder, prim.Type, []opdef.Value) opdef.Value { return 0 }
		}
	}
	return infos
}

var expand = target.Action{How: target.Expand}

// Action and LibCall are the planner's tables.
func (p *processor) Action(code opdef.Code, first, second prim.Type) *target.Action {
	if a := p.actions[plan.Key{Op: code, Types: [2]prim.Type{first, second}}]; a != nil {
		return a
	}
	return &expand
}

func (p *processor) LibCall(code opdef.Code, first, second prim.Type) string {
	return p.libCalls[plan.Key{Op: code, Types: [2]prim.Type{first, second}}]
}

func (p *processor) action(k key) *target.Action { return p.Action(k.op.Code, k.types[0], k.types[1]) }

func (p *processor) selects(k key) bool { return p.action(k).How == target.Legal }

// holds reports whether a type needs no legalizing.
func (p *processor) holds(t prim.Type) bool {
	return t == prim.Void || t.Kind() == prim.FlagsKind || p.classes[t] != 0
}

// holdsOperands reports whether all of an operation's values are in registers.
func (p *processor) holdsOperands(k key) bool {
	return p.holds(k.types[0]) && (k.op.Narrowing || p.holds(k.types[1]))
}

// ShiftsByOne serves package plan.
func (p *processor) ShiftsByOne(code opdef.Code, t prim.Type) bool {
	return p.tables.LongestStep(p.Features, code, t, 1) == 1
}
