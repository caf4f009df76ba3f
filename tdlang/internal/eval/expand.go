package eval

import (
	"slices"

	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// The body of a loop or multiclass is evaluated once, to entries that mention its variables.
// Expanding copies those entries with the variables bound:
//
//	multiclass Loads<list<int> sizes> { foreach size = sizes in def _#size : Load<size>; }
//	defm LD : Loads<[8, 16]>;
//
// The foreach cannot run while sizes is unknown, so Loads holds one entry: a loop around the def
// NAME#_#size. The defm binds NAME and sizes, which lets the loop run and make LD_8 and LD_16.
// Inside another loop or multiclass, the copies become entries of that one in turn.

// An entry is one of a def, a check or a loop that may still have variables.
type entry struct {
	def    *record.Record
	loop   *loop
	check  *record.Check
	origin *record.Origin // Of a check or loop.
}

// entryBytes is about what an entry costs, with its check or loop and the slack in its slice.
const entryBytes = 96

// A loop is a foreach or, with no variable, a branch of an if.
type loop struct {
	pos      source.Pos
	variable *record.Value // Its name.
	list     *record.Value
	entries  []entry
	outer    *loop // While its body is read.
}

func eachDef(entries []entry, visit func(*record.Record)) {
	for _, entry := range entries {
		if entry.def != nil {
			visit(entry.def)
		} else if entry.loop != nil {
			eachDef(entry.loop.entries, visit)
		}
	}
}

// add hands an entry to the enclosing loop or multiclass, or else carries it out.
func (e *evaluator) add(item entry) {
	var x expansion
	switch {
	case e.loop != nil:
		x.into = &e.loop.entries
	case e.multiclass != nil:
		x.into = &e.multiclass.entries
	default:
		x.final = true
	}
	if item.loop != nil && e.loop == nil {
		e.passes = 0
		passes, defs := countUnrolled([]entry{item})
		e.At = item.loop.pos
		e.CheckPasses(passes)
		e.CheckRecords(len(e.Order) + defs)
		e.expandLoop(item, x)
	} else {
		e.emit(item, x.into)
	}
}

// countUnrolled counts the passes and defs that loops over known lists will come to,
// so that too many are refused before any is made.
func countUnrolled(entries []entry) (passes, defs int) {
	const plenty = 1 << 30 // Past the limits, yet safe to multiply.
	for _, item := range entries {
		switch l := item.loop; {
		case item.def != nil:
			defs++
		case l != nil && l.list.Kind == record.List:
			innerPasses, innerDefs := countUnrolled(l.entries)
			if l.variable != nil {
				innerPasses++
			}
			passes = min(passes+len(l.list.Args)*innerPasses, plenty)
			defs = min(defs+len(l.list.Args)*innerDefs, plenty)
		}
	}
	return passes, defs
}

func (e *evaluator) emit(item entry, into *[]entry) {
	switch {
	case into != nil:
		e.Occupy(entryBytes)
		*into = append(*into, item)
	case item.check != nil:
		e.RunCheck(*item.check, item.origin)
	default:
		e.define(item.def)
	}
}

func (e *evaluator) define(def *record.Record) {
	e.Define(def)
	e.collect(def)
}

// An expansion is one copying of entries.
type expansion struct {
	bindings []record.Binding
	origins  []record.Origin // Outermost first.
	final    bool            // Every loop must run now.
	into     *[]entry        // nil to carry the copies out.
	depth    int
}

// wrap returns inner, as copied once more by x.
func (e *evaluator) wrap(x expansion, inner *record.Origin) *record.Origin {
	for _, origin := range slices.Backward(x.origins) {
		inner = e.NewOrigin(origin, inner)
	}
	return inner
}

func (e *evaluator) expand(entries []entry, x expansion) {
	for _, item := range entries {
		if e.GaveUp() {
			e.FailQuietly()
		}
		switch {
		case item.loop != nil:
			e.expandLoop(item, x)
		case item.check != nil:
			origin := e.wrap(x, item.origin)
			e.Under(origin, func() { item.check = new(e.ExpandCheck(*item.check, x.bindings)) })
			e.emit(entry{check: item.check, origin: origin}, x.into)
		default:
			def := e.Expand(item.def, x.bindings, e.wrap(x, item.def.Origin))
			e.emit(entry{def: def}, x.into)
		}
	}
}

func (e *evaluator) expandLoop(item entry, x expansion) {
	l := item.loop
	x.depth++
	e.At = l.pos
	e.CheckRecursion(x.depth, "the nesting of loops")
	var list *record.Value
	origin := e.wrap(x, item.origin)
	e.Under(origin, func() { list = e.loopList(l, x) })

	// llvm-tblgen leaves a defm out of the locations of what its loops make.
	x.origins = slices.Clone(x.origins)
	for i := range x.origins {
		x.origins[i].Listed = false
	}
	if list.Kind != record.List {
		waiting := &loop{pos: l.pos, variable: l.variable, list: list}
		e.emit(entry{loop: waiting, origin: origin}, x.into)
		x.into = &waiting.entries
		e.expand(l.entries, x)
		return
	}
	if l.variable != nil {
		e.passes += len(list.Args)
		e.CheckPasses(e.passes)
		x.bindings = append(slices.Clip(x.bindings), record.Binding{Name: l.variable})
		x.origins = append(x.origins, record.Origin{Pos: l.pos})
	}
	for _, element := range list.Args {
		if l.variable != nil {
			x.bindings[len(x.bindings)-1].Value = element
			x.origins[len(x.origins)-1].Variable = record.Binding{Name: l.variable, Value: element}
		}
		e.Spend(1)
		e.expand(l.entries, x)
	}
}

// loopList returns what a loop runs through, which is a list if x is final.
func (e *evaluator) loopList(l *loop, x expansion) *record.Value {
	list := e.Substitute(l.list, x.bindings, false)
	if !x.final {
		return list
	}
	if list.Kind == record.If {
		// Only the condition is settled: the elements may still name later records.
		condition := e.Substitute(list.Args[0], x.bindings, true)
		list = e.Apply(nil, record.If, list.Type, condition, list.Args[1], list.Args[2])
		if list.Kind == record.If {
			e.FailAt(l.pos, "a condition must be a known bit, bits or int, not %s", condition.Typed())
		}
	}
	if list.Kind != record.List {
		e.FailAt(l.pos, "foreach needs a known list, not %s", list.Brief())
	}
	return list
}
