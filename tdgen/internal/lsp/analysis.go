package lsp

import (
	"context"
	"maps"
	"os/exec"
	"slices"
	"sync"
	"time"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/tdgen/internal/check"
	"github.com/tdgen/tdgen/tdgen/internal/doc"
	"github.com/tdgen/tdgen/tdgen/internal/generate"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdlang"
)

// An analysis is what is known of a project at one snapshot. Each part is computed once, by whoever needs it first.
type analysis struct {
	server  *server
	project *project
	files   snapshot
	ctx     context.Context // ends with the next edit
	cancel  context.CancelFunc

	evaluate func() error
	// evaluate sets these. A file has several names if it is included in several ways.
	index *tdlang.Index
	names map[string][]string // by path

	model func() (*model.Model, error) // nil for plain TableGen, where the index has errors, and once it is outdated
	book  func() *doc.Book
}

const (
	// typingPause lets a burst of keys pass before anything is evaluated.
	typingPause = 20 * time.Millisecond
	// restingPause keeps the slow checks and the proofs from competing with the next key.
	restingPause = 300 * time.Millisecond
	// proofsAtOnce bounds the work that goes on after an edit, as a proof cannot be interrupted.
	proofsAtOnce = 4
)

// analyse replaces a project's analysis. The server's lock is held.
func (s *server) analyse(p *project) {
	p.cancel()
	a := &analysis{server: s, project: p, files: maps.Clone(s.documents)}
	a.ctx, a.cancel = context.WithCancel(s.ctx)
	config := generate.Config(p.includeDirs, s.settings.Defines)
	config.FS = a.files
	a.evaluate = sync.OnceValue(func() error { return a.makeIndex(config) })
	a.model = sync.OnceValues(a.makeModel)
	a.book = sync.OnceValue(a.makeBook)
	p.current = a
	time.AfterFunc(typingPause, func() { s.warn(s.try(a.diagnose)) })
}

func (a *analysis) makeIndex(config tdlang.Config) (err error) {
	p := a.project
	p.evaluating.Lock()
	defer p.evaluating.Unlock()
	a.index, err = config.Index(a.ctx, p.main)
	if err != nil {
		return err
	}
	a.names = map[string][]string{}
	for name := range a.index.Files {
		path := a.server.builtIn.path(name)
		a.names[path] = append(a.names[path], name)
	}
	p.indexed.Store(a)
	if len(a.index.Errors) == 0 {
		p.sound.Store(a)
	}
	return nil
}

func (a *analysis) makeModel() (*model.Model, error) {
	a.project.modelling.Lock()
	defer a.project.modelling.Unlock()
	if len(a.index.Errors) > 0 || !doc.UsesPrelude(a.index) || a.ctx.Err() != nil {
		return nil, nil
	}
	return model.Build(a.index.Description, a.project.main)
}

func (a *analysis) makeBook() *doc.Book {
	m, _ := a.model() // its faults are diagnostics
	var store *prove.Store
	if verdicts, err := a.project.verdicts(); err == nil {
		store = verdicts.Store
	}
	return doc.New(a.index, m, store)
}

// diagnose publishes what is quickly found and, once the typing rests, all that tdgen check and tdgen prove find.
func (a *analysis) diagnose() {
	if err := a.evaluate(); err != nil {
		a.report(tdlang.ErrorList{tdlang.Errorf(tdlang.Pos{}, "%v", err)})
		return
	}
	m, findings := a.check()
	a.report(findings)
	if m == nil {
		return
	}
	select {
	case <-a.ctx.Done():
		return
	case <-time.After(restingPause):
	}
	findings = slices.Concat(findings, check.Encodings(m, a.index.Description))
	a.report(findings)
	a.server.warn(a.prove(m, findings))
}

func (a *analysis) check() (*model.Model, tdlang.ErrorList) {
	if a.ctx.Err() != nil {
		return nil, nil
	}
	m, err := a.model()
	findings, err := generate.AsFindings(slices.Concat(a.index.Errors, a.index.Warnings(), a.index.Dumps()), err)
	a.server.warn(err)
	if m != nil && a.ctx.Err() == nil {
		findings = append(findings, check.Rules(m, a.index.Description)...)
	}
	return m, findings
}

// prove judges the rules that have no stored verdict, the user's own first, and reports each finding as it comes.
func (a *analysis) prove(m *model.Model, checked tdlang.ErrorList) error {
	a.project.proving.Lock()
	defer a.project.proving.Unlock()
	verdicts, err := a.project.verdicts()
	if err != nil || a.ctx.Err() != nil {
		return err
	}
	options := prove.Options{Store: verdicts.Store, OnlyStored: true}
	stored, err := prove.Rules(m, prove.All(m), options)
	if err != nil {
		return err
	}
	findings := checked
	add := func(results []prove.Result) {
		if found := prove.Findings(results); len(found) > 0 {
			findings = slices.Concat(findings, found)
			a.report(findings)
		}
	}
	var open []*model.Rule
	add(slices.DeleteFunc(stored, func(r prove.Result) bool {
		// A counterexample is not stored, but is quickly found again.
		isOpen := r.Verdict == prove.Unjudged || r.Verdict == prove.Refuted
		if isOpen {
			open = append(open, r.Rule)
		}
		return isOpen
	}))
	options.OnlyStored = false
	options.Solver, _ = exec.LookPath("z3") // without it, the built-in solver proves what it can
	for rules := range slices.Chunk(open, proofsAtOnce) {
		if a.ctx.Err() != nil {
			break
		}
		results, err := prove.Rules(m, rules, options)
		if err != nil {
			return err
		}
		add(results)
	}
	return nil
}
