// Package syntax turns text into statements: a lexer, the preprocessor, a
// participle grammar for statements and a hand-written parser for values.
package syntax

import (
	"errors"
	"io"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// Input is a description's main file and its surroundings.
type Input struct {
	Name, Text string
	Macros     []string
	Include    IncludeFunc
	// Tolerant also yields the statements after an error, with a bare *Node for each that has one.
	Tolerant bool
}

// Parse yields the top-level statements of the input, and adds the files it
// reads to files. After an error it yields no more, but reads on to log others.
//
// It works ahead of its consumer on a goroutine of its own, so files and log
// are not to be touched until the iteration has ended.
func Parse(input Input, files *source.Set, log *source.Log) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		// Waking the consumer for every statement would cost as much as parsing it.
		const groupSize, lead = 32, 256
		groups := make(chan []Statement, lead)
		var stopped atomic.Bool
		go func() {
			defer close(groups)
			var group []Statement
			parse(input, files, log, func(s Statement) bool {
				group = append(group, s)
				if len(group) == groupSize {
					groups <- group
					group = nil
				}
				return !stopped.Load()
			})
			groups <- group
		}()
		for group := range groups {
			for _, s := range group {
				if !stopped.Load() && !yield(s) {
					stopped.Store(true)
				}
			}
		}
	}
}

func parse(input Input, files *source.Set, log *source.Log, yield func(Statement) bool) {
	stream := &preprocessor{files: files, log: log, include: input.Include, macros: map[string]bool{}}
	for _, macro := range input.Macros {
		stream.macros[macro] = true
	}
	stream.enter(input.Name, input.Text, 0)
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.log, p.depth, p.gaveUp = log, 0, false
	batch := &batcher{stream: stream, ahead: stream.next()}
	for !batch.done() && !p.gaveUp {
		tokens := batch.take()
		for !tokens.Peek().EOF() && !p.gaveUp {
			s := p.statement(tokens)
			wanted := input.Tolerant || len(log.Errors) == 0
			if wanted && !yield(s) {
				return
			}
		}
	}
}

func startsStatement(t *lexer.Token) bool {
	return t.Type == tokenKeyword && slices.Contains(statementKeywords, t.Value)
}

// tokenDefinition tells participle of our tokens. The grammar matches them all
// by their text, and is only ever run on a batch.
type tokenDefinition struct{}

func (tokenDefinition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF}
}

func (tokenDefinition) Lex(string, io.Reader) (lexer.Lexer, error) {
	return nil, errors.New("tokens come from the preprocessor")
}

type parser struct {
	productions     map[string]production // Of statements, by keyword.
	field, override production
	log             *source.Log
	depth           int
	gaveUp          bool
}

// A production parses one kind of statement or item.
type production func(*lexer.PeekingLexer) (Statement, error)

// root only gathers the productions for participle to build.
type root struct {
	Any anyProduction `parser:"@@"`
}

type anyProduction interface{ Statement }

// parsers keeps the grammars, as building one takes longer than parsing most files.
var parsers = sync.Pool{New: func() any { return newParser() }}

// newParser builds a grammar whose nested statements and items call back into
// the parser. That guards depth, recovers from errors, and picks a production
// by its keyword, where participle would try each in turn.
func newParser() *parser {
	p := &parser{}
	grammar := participle.MustBuild[root](
		participle.Lexer(tokenDefinition{}),
		participle.UseLookahead(0),
		participle.ParseTypeWith(parseExpr),
		participle.ParseTypeWith(p.nestedStatement),
		participle.ParseTypeWith(p.item),
		participle.Union[anyProduction](&Assert{}, &Class{}, &Def{}, &Defm{}, &Defset{}, &Deftype{}, &Defvar{}, &Dump{},
			&Foreach{}, &If{}, &Let{}, &Multiclass{}, &Field{}, &Override{}),
	)
	p.productions = map[string]production{
		"assert":     productionOf[Assert](grammar),
		"class":      productionOf[Class](grammar),
		"def":        productionOf[Def](grammar),
		"defm":       productionOf[Defm](grammar),
		"defset":     productionOf[Defset](grammar),
		"deftype":    productionOf[Deftype](grammar),
		"defvar":     productionOf[Defvar](grammar),
		"dump":       productionOf[Dump](grammar),
		"foreach":    productionOf[Foreach](grammar),
		"if":         productionOf[If](grammar),
		"let":        productionOf[Let](grammar),
		"multiclass": productionOf[Multiclass](grammar),
	}
	p.field = productionOf[Field](grammar)
	p.override = productionOf[Override](grammar)
	return p
}

func productionOf[T any, P interface {
	*T
	Statement
	place(start, end source.Pos)
}](grammar *participle.Parser[root]) production {
	parser, err := participle.ParserForProduction[T](grammar)
	if err != nil {
		panic(err) // The grammar is fixed, so no input gets here.
	}
	options := []participle.ParseOption{participle.AllowTrailing(true)}
	return func(tokens *lexer.PeekingLexer) (Statement, error) {
		start := posOf(tokens.Peek())
		parsed, err := parser.ParseFromLexer(tokens, options...)
		if err != nil {
			return nil, err
		}
		last := tokens.Range(tokens.RawCursor()-1, tokens.RawCursor())
		P(parsed).place(start, posOf(&last[0]))
		return P(parsed), nil
	}
}

func (p *parser) item(tokens *lexer.PeekingLexer) (Item, error) {
	switch next := tokens.Peek(); {
	case next.Value == "let":
		return p.override(tokens)
	case next.Value == "defvar", next.Value == "assert", next.Value == "dump":
		return p.productions[next.Value](tokens)
	case next.Value == "field", startsType(next):
		return p.field(tokens)
	}
	return nil, participle.NextMatch
}

func (p *parser) nestedStatement(tokens *lexer.PeekingLexer) (Statement, error) {
	if next := tokens.Peek(); next.EOF() || next.Value == "}" {
		return nil, participle.NextMatch
	}
	return p.statement(tokens), nil
}

// statement parses one statement, or logs an error and passes over it.
func (p *parser) statement(tokens *lexer.PeekingLexer) Statement {
	start := tokens.MakeCheckpoint()
	var err error
	switch first := tokens.Peek(); {
	case !startsStatement(first):
		err = &expectation{aStatement}
	case p.depth >= maxNesting:
		err = source.Errorf(posOf(first), "statements are %s", tooDeep)
	default:
		var parsed Statement
		p.depth++
		parsed, err = p.productions[first.Value](tokens)
		p.depth--
		if err == nil {
			return parsed
		}
	}
	if p.gaveUp {
		return &Node{}
	}
	if d := explain(err, tokens); d != nil {
		p.log.Add(d)
	}
	p.gaveUp = p.depth >= maxNesting || p.log.Full()
	if p.gaveUp {
		skipAll(tokens)
	} else {
		resynchronize(tokens, start)
	}
	return &Node{}
}

// resynchronize moves from an error in the statement at start to the next
// statement, or to the brace that closes the enclosing block (panic-mode recovery).
// It reads again from start to count the braces. Here it stops at the second def:
//
//	def A { int X = ; let Y = 1; }
//	def B;
func resynchronize(tokens *lexer.PeekingLexer, start lexer.Checkpoint) {
	failedAt := max(tokens.Cursor(), start.Cursor()+1)
	tokens.LoadCheckpoint(start)
	isRecord := tokens.Peek().Value == "def" || tokens.Peek().Value == "class"
	braces := 0
	previous := ""
	for t := tokens.Peek(); !t.EOF(); t = tokens.Peek() {
		if tokens.Cursor() >= failedAt {
			plausible := startsStatement(t) && (startsLine(t) || previous == ";" || previous == "}")
			// These cannot be in a record, whose closing brace must be missing.
			outsideRecord := isRecord && (t.Value == "def" || t.Value == "defm" || t.Value == "class" || t.Value == "multiclass")
			nextStatement := plausible && (braces == 0 || outsideRecord)
			endOfBlock := t.Value == "}" && braces == 0 && (previous == ";" || startsLine(t))
			if nextStatement || endOfBlock {
				return
			}
		}
		previous = tokens.Next().Value
		switch previous {
		case "{":
			braces++
		case "}":
			braces = max(braces-1, 0)
		}
	}
}
