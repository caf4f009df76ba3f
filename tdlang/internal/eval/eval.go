// Package eval carries out statements: it looks up names, checks types, and
// has package record build and fold the values.
//
// Each statement is evaluated once, even inside a loop or a multiclass. There
// it leaves entries that mention variables, which expand.go copies for every
// pass or instance.
package eval

import (
	"iter"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

type evaluator struct {
	*record.World
	log     *source.Log
	options Options

	globals      map[string]*record.Value // Of defvar and defset.
	aliases      map[string]*record.Type
	multiclasses map[string]*multiclass

	unused map[*record.Slot]bool // Template arguments that nothing has named yet.

	surroundings
	passes int // Through the outermost running foreach.

	// What earlier errors left undefined. Uses of these are not reported.
	lostNames    map[string]bool
	lostPrefixes []string
}

// surroundings are what the enclosing statements contribute.
type surroundings struct {
	scope      *scope         // nil at the top level.
	current    *record.Record // Whose values are being evaluated, if any.
	iterators  []string       // Of the enclosing !foreach, !filter and !foldl.
	multiclass *multiclass
	loop       *loop
	lets       []override
	defsets    []*defset
}

// Options adjust a Run.
type Options struct {
	Limits     record.Limits
	WarnUnused bool // Of template arguments.
}

// Run evaluates a description, and logs what is wrong with it.
func Run(statements iter.Seq[syntax.Statement], options Options, log *source.Log) *record.World {
	e := &evaluator{
		World:        record.NewWorld(options.Limits, log),
		options:      options,
		unused:       map[*record.Slot]bool{},
		log:          log,
		globals:      map[string]*record.Value{},
		aliases:      map[string]*record.Type{},
		multiclasses: map[string]*multiclass{},
		lostNames:    map[string]bool{},
	}
	e.IsLost = e.isLost
	for s := range statements {
		e.statement(s)
		if e.GaveUp() {
			break
		}
	}
	return e.World
}

// try is Try that also restores the surroundings.
func (e *evaluator) try(step func()) (finished bool) {
	outer := e.surroundings
	finished = !e.GaveUp() && e.Try(step)
	e.surroundings = outer
	return finished
}

func (e *evaluator) isLost(name string) bool {
	return e.lostNames[name] || slices.ContainsFunc(e.lostPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// undefined fails because of a name that does not exist.
func (e *evaluator) undefined(name string, pos source.Pos, format string, args ...any) {
	if e.isLost(name) {
		e.FailQuietly()
	}
	e.FailAt(pos, format, args...)
}

// failWithNote is FailAt for an error that involves a second place.
func (e *evaluator) failWithNote(pos source.Pos, note source.Note, format string, args ...any) {
	d := e.Diagnose(pos, format, args...)
	d.Notes = append(d.Notes, note)
	panic(d)
}

func (e *evaluator) statements(list []syntax.Statement) {
	for _, s := range list {
		e.statement(s)
	}
}

func (e *evaluator) statement(s syntax.Statement) {
	if e.try(func() { e.dispatch(s) }) {
		return
	}
	if e.multiclass != nil {
		e.multiclass.Broken = true
	}
	e.loseNamesOf(s)
}

func (e *evaluator) dispatch(s syntax.Statement) {
	e.At = s.Start()
	switch s := s.(type) {
	case *syntax.Def:
		e.def(s)
	case *syntax.Class:
		e.class(s)
	case *syntax.Defm:
		e.defm(s)
	case *syntax.Multiclass:
		e.defineMulticlass(s)
	case *syntax.Let:
		e.let(s)
	case *syntax.Foreach:
		e.foreach(s)
	case *syntax.If:
		e.conditional(s)
	case *syntax.Defset:
		e.defset(s)
	case *syntax.Deftype:
		e.deftype(s)
	case *syntax.Defvar:
		e.defvar(s)
	case *syntax.Assert:
		e.add(entry{check: new(e.assert(s))})
	case *syntax.Dump:
		e.add(entry{check: new(e.dump(s))})
	}
}

// loseNamesOf notes what a failed statement might have defined.
func (e *evaluator) loseNamesOf(s syntax.Statement) {
	var body []syntax.Statement
	switch s := s.(type) {
	case *syntax.Def:
		if name, ok := s.Name.Value.(*syntax.Name); ok && e.loop == nil {
			e.lostNames[name.Text] = true
		} else {
			e.losePrefix(s.Name.Value)
		}
	case *syntax.Defm:
		e.losePrefix(s.Name.Value)
	case *syntax.Class:
		e.lostNames[s.Name.Text] = true
	case *syntax.Multiclass:
		e.lostNames[s.Name.Text] = true
	case *syntax.Deftype:
		e.lostNames[s.Name.Text] = true
	case *syntax.Defvar:
		e.lostNames[s.Name.Text] = true
	case *syntax.Defset:
		e.lostNames[s.Name.Text] = true
		body = s.Body
	case *syntax.Let:
		body = s.Body.Statements
	case *syntax.Foreach:
		body = s.Body.Statements
	case *syntax.If:
		body = s.Then.Statements
		if s.Else != nil {
			body = slices.Concat(body, s.Else.Statements)
		}
	}
	for _, inner := range body {
		e.loseNamesOf(inner)
	}
}

// losePrefix gives up on the records whose names start as name does.
func (e *evaluator) losePrefix(name syntax.Expr) {
	const enough = 1000 // Keeps isLost quick.
	if e.multiclass != nil || len(e.lostPrefixes) >= enough {
		return
	}
	switch name := name.(type) {
	case *syntax.Name:
		e.lostPrefixes = append(e.lostPrefixes, name.Text)
	case *syntax.String:
		e.lostPrefixes = append(e.lostPrefixes, name.Text)
	case *syntax.Paste:
		e.losePrefix(name.Left)
	}
}
