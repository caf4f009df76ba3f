package witness

import (
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
)

// maker makes one candidate. Its terms all have concrete types, and a constant is an immediate with values.
type maker struct {
	*search
	random   *rand.Rand
	features target.FeatureSet
	// plain is set for a first attempt, which should be the one that is easiest to read.
	plain bool
	// loads is set where the goal has a load, which operands of the rules that lead to it may have to supply.
	loads  bool
	values map[*model.Term][]prim.Scalar
	// soft holds the constants that were chosen freely.
	soft   map[*model.Term]bool
	lifted map[*model.Term]*model.Term
	steps  int
	// called names the operations that this candidate spells as intrinsics.
	called map[*model.Op]string
}

const (
	maxTypings = 600
	maxGuesses = 200 // at the constants of one instance
)

func (k *maker) chance(oneIn int) bool { return k.random.IntN(oneIn) == 0 }

func pick[T any](k *maker, from []T) T { return from[k.random.IntN(len(from))] }

func typeOf(t *model.Term) prim.Type   { return t.Type.Type }
func memoryOf(t *model.Term) prim.Type { return t.Memory }

func variable(name string, t prim.Type) *model.Term {
	return &model.Term{Kind: model.Variable, Name: name, Type: &model.TypeExpr{Type: t}}
}

func apply(o *model.Op, t prim.Type, args ...*model.Term) *model.Term {
	return &model.Term{Kind: model.Apply, Op: o, Args: args, Type: &model.TypeExpr{Type: t}}
}

func (k *maker) constant(v meaning.Value) *model.Term {
	t := variable("", v.Type)
	t.Immediate = &model.Immediate{}
	k.values[t] = v.Lanes
	return t
}

func (k *maker) uniform(t prim.Type, lane prim.Scalar) *model.Term {
	return k.constant(meaning.Uniform(t, lane))
}

// varied returns a constant whose lanes differ.
func (k *maker) varied(t prim.Type) *model.Term {
	v := meaning.Value{Type: t}
	bound := pick(k, []int{t.Width(), t.Lanes(), 2 * t.Lanes()})
	for range t.Lanes() {
		lane := prim.Number(t, int64(k.random.IntN(bound)))
		if t.IsVector() {
			v.Lanes = append(v.Lanes, lane)
		} else {
			v.Lanes = append(v.Lanes, k.number(t, nil))
		}
	}
	c := k.constant(v)
	k.soft[c] = true
	return c
}

func (s *search) typingsOf(rule *model.Rule) []prove.Typing {
	if _, ok := s.typings[rule]; !ok {
		s.typings[rule] = slices.DeleteFunc(prove.Typings(s.Model, rule, s.types, maxTypings), func(typing prove.Typing) bool {
			// The lanes of a vector of addresses are pointers.
			return slices.ContainsFunc(rule.Matched, func(t *model.Term) bool {
				return t.Kind == model.Apply && t.Address() != nil && typing.Of(t.Address()).IsVector() && typing.Of(t.Address()).Elem() != s.Tables.Pointer
			})
		})
	}
	return s.typings[rule]
}

// source returns a term in the operations of IR that may make a rule fire, or nil.
func (k *maker) source(rule *model.Rule) *model.Term {
	typings := k.typingsOf(rule)
	if len(typings) == 0 {
		return nil
	}
	typing := typings[0]
	if !k.plain {
		// The earlier typings are the more usual ones.
		typing = pick(k, typings[:1+k.random.IntN(len(typings))])
	}
	k.loads = slices.ContainsFunc(rule.Matched[1:], func(t *model.Term) bool { return t.Kind == model.Apply && t.Address() != nil })
	if root := k.instance(rule, typing, nil); root != nil {
		return k.inContext(k.lift(root, true))
	}
	return nil
}

// instance copies a rule's source, with the given terms in the place of some of its variables.
// It returns nil if it finds no constants that meet the conditions.
func (k *maker) instance(rule *model.Rule, typing prove.Typing, given map[*model.Term]*model.Term) *model.Term {
	scope := k.solve(rule, typing, given)
	if scope == nil {
		return nil
	}
	copies := map[*model.Term]*model.Term{}
	var copyOf func(t *model.Term, static bool) *model.Term
	copyOf = func(t *model.Term, static bool) *model.Term {
		if copies[t] != nil {
			return copies[t]
		}
		typ, c := typing.Of(t), given[t]
		switch {
		case t.Kind == model.Literal:
			c = k.uniform(typ, prim.Number(typ, t.Value))
		case t.Immediate != nil:
			c = k.constant(scope[t])
			k.soft[c] = given[t] == nil || k.soft[given[t]]
		case c != nil:
		case t.Kind == model.Variable && static && (typ.IsVector() || !k.chance(4)):
			c = k.uniform(typ, prim.Number(typ, int64(k.random.IntN(5))))
			if typ.IsVector() {
				c = k.varied(typ)
			}
		case t.Kind == model.Variable:
			c = variable(t.Name, typ)
			loadable := !rule.IsAddress(t) && typ.Width() >= 8 && typ.Kind() != prim.FlagsKind
			if given != nil && k.loads && loadable && k.chance(2) {
				c = apply(k.Op("load"), typ, variable("p", k.Tables.Pointer))
			}
			// A mask that is passed as a vector arrives through a comparison, which another rule may take.
			if typ.IsVector() && typ.Width() == 1 && !k.plain && k.chance(2) {
				c = apply(k.Op("bitcast"), typ, variable(t.Name, prim.Int(typ.Lanes())))
			}
		case t.Op.Name == "const" && scope[t].Lanes != nil:
			c = k.suitableLanes(rule, typing, t, scope[t])
		case t.Op.Name == "const":
			c = k.varied(typ)
		default:
			c = apply(t.Op, typ)
			c.Flags = t.Flags
			if t.Op.Narrowing {
				c.Memory = typing.MemoryOf(t)
			}
			for i, a := range t.Args {
				c.Args = append(c.Args, copyOf(a, t.Op.Static>>i&1 != 0))
			}
		}
		if t.Kind == model.Variable && t.Immediate == nil {
			c = k.withFacts(k.withKnownBits(c, t, scope), t, scope)
		}
		copies[t] = c
		return c
	}
	root := copyOf(rule.Source, false)
	if rule.Also != nil {
		return k.after(copyOf(rule.Also.Source, false), root)
	}
	return root
}

// withKnownBits makes what the conditions were told about a variable true of its copy.
func (k *maker) withKnownBits(c, of *model.Term, scope meaning.Scope) *model.Term {
	typ := typeOf(c)
	zeros := prim.Scalar{}
	signs := 1
	for t, v := range scope {
		if t.Kind == model.KnownZeros && t.Args[0] == of {
			zeros = v.Lanes[0]
		} else if t.Kind == model.SignBits && t.Args[0] == of {
			signs = int(v.Lanes[0].Bits())
		}
	}
	narrow := typ.Width() - signs + 1
	isUsualWidth := narrow >= 8 && narrow&(narrow-1) == 0
	if signs > 1 && isUsualWidth && k.chance(2) {
		c = apply(k.Op("sext"), typ, variable(of.Name, typ.WithElem(prim.Int(narrow))))
	} else if signs > 1 {
		c = apply(k.Op("ashr"), typ, c, k.uniform(typ, prim.Number(typ, int64(signs-1))))
	}
	if zeros.Type == prim.Void || zeros.Is(0) {
		return c
	}
	kept := prim.Xor.Of(zeros, prim.Number(typ, -1))
	width := kept.Big().BitLen()
	switch isLow := prim.And.Of(kept, prim.Add.Of(kept, prim.Number(typ, 1))).Is(0) && width > 0; {
	case isLow && width&(width-1) == 0 && k.chance(2):
		return apply(k.Op("zext"), typ, variable(of.Name, typ.WithElem(prim.Int(width))))
	case isLow && k.chance(2):
		return apply(k.Op("lshr"), typ, c, k.uniform(typ, prim.Number(typ, int64(typ.Width()-width))))
	}
	return apply(k.Op("and"), typ, c, k.uniform(typ, kept))
}

// solve guesses the immediates of a rule, and what is known of its values, until its conditions hold.
func (k *maker) solve(rule *model.Rule, typing prove.Typing, given map[*model.Term]*model.Term) meaning.Scope {
	eval := meaning.Evaluator{BigEndian: k.Tables.BigEndian}
	var asked []*model.Term
	for _, condition := range rule.Conditions {
		condition.Walk(func(t *model.Term) {
			if t.Kind.IsFact() {
				asked = append(asked, t)
			}
		})
	}
	tested := rule.TestedConstants()
	guesses := maxGuesses
	if len(asked)+len(tested) == 0 && !slices.ContainsFunc(rule.Matched, func(t *model.Term) bool { return t.Immediate != nil }) {
		guesses = 1
	}
	for guess := range guesses {
		scope := meaning.Scope{}
		for _, t := range rule.Matched {
			typ := typing.Of(t)
			if t.Immediate != nil && guess < maxGuesses/2 && k.values[given[t]] != nil {
				scope[t] = meaning.Uniform(typ, k.values[given[t]][0])
			} else if t.Immediate != nil || slices.Contains(tested, t) || rule.AnyLanes && t.Is("const") {
				scope[t] = meaning.Uniform(typ, k.guess(rule, t, typ))
			}
		}
		k.guessKnown(asked, typing, scope)
		for _, c := range rule.Conditions {
			// An immediate that must equal something is computed.
			for i := 0; c.Kind == model.Apply && c.Op.Prim == prim.Eq && i < 2; i++ {
				if x := model.WithoutBitcasts(c.Args); x[i].Immediate != nil {
					scope[x[i]] = eval.Eval(x[1-i], maps.Clone(scope), typing.Of)
					break
				}
			}
		}
		computed := maps.Clone(scope)
		if !slices.ContainsFunc(rule.Conditions, func(c *model.Term) bool { return !eval.Eval(c, computed, typing.Of).Lanes[0].True() }) {
			return scope
		}
	}
	return nil
}

func (k *maker) guessKnown(asked []*model.Term, typing prove.Typing, scope meaning.Scope) {
	for i, t := range asked {
		typ := typing.Of(t)
		width := typing.Of(t.Args[0]).Width()
		free := pick(k, []int{1, 8, width/2 - 1, width / 2, width - 1, k.random.IntN(width)})
		free = min(max(free, 1), width)
		lane := prim.Number(typ, int64(width-free+1))
		if t.Kind == model.KnownZeros {
			lane = prim.FromBig(typ, new(big.Int).Lsh(big.NewInt(-1), uint(free)))
			if k.chance(3) {
				lane = k.number(typ, nil)
			}
		}
		if t.Kind == model.KnownOnes {
			lane = k.number(typ, nil)
		} else if t.Kind > model.KnownOnes {
			lane = prim.Bool(!k.chance(8))
		}
		scope[t] = meaning.Uniform(typ, lane)
		for _, same := range asked[:i] {
			if same.Kind == t.Kind && same.Args[0] == t.Args[0] && typing.Of(same) == typ {
				scope[t] = scope[same]
			}
		}
	}
}

// number returns a lane of the sort that rules care about, in the range of an immediate if one is given.
func (k *maker) number(t prim.Type, imm *model.Immediate) prim.Scalar {
	r, width := k.random, t.Width()
	if t.IsFloat() {
		f := pick(k, []float64{1.5, 2, 0.25, -3, 1, -1, 0, math.Copysign(0, -1), math.Inf(1), math.NaN()})
		return prim.Float(t, f)
	}
	power := int64(1) << r.IntN(min(width, 64))
	n := pick(k, []int64{r.Int64N(4), r.Int64N(8), r.Int64N(int64(width)), r.Int64N(int64(width)), r.Int64N(256), -r.Int64N(9),
		power, power - 1, -power, ^power, int64(width - 1), 1<<(8<<r.IntN(3)) - 1, r.Int64() >> r.IntN(64), -1 << (min(width, 64) - 1), 1<<(min(width, 64)-1) - 1})
	if k.plain {
		n = pick(k, []int64{n, 3, 5, 16})
	}
	if imm.Excludes(n) {
		n = imm.Min + int64(r.Uint64N(max(uint64(imm.Max-imm.Min), uint64(imm.Max-imm.Min)+1)))
	}
	return prim.Number(t, n)
}
