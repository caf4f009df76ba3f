// Package syntax turns text into statements: a lexer, the preprocessor, a
// participle grammar for statements and a hand-written parser for values.
package syntax

import (
	"errors"
	"io"
	"iter"
	"slices"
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
}

// Parse yields the top-level statements of the input, and adds the files it
// reads to files. After an error it yields no more, but reads on to log others.
//
// It works ahead of its consumer on a goroutine of its own, so files and log
// are not to be touched until the iteration has ended.
func Parse(input Input, files *source.Set, log *source.Log) iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		const lead = 4096
		statements := make(chan Statement, lead)
		var stopped atomic.Bool
		go func() {
			defer close(statements)
			parse(input, files, log, func(s Statement) bool {
				statements <- s
				return !stopped.Load()
			})
		}()
		for s := range statements {
			if !stopped.Load() && !yield(s) {
				stopped.Store(true)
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
	p := &parser{log: log}
	p.grammar = newGrammar(p)
	for batch := (&batcher{stream: stream, ahead: stream.next()}); !batch.ahead.EOF() && !log.Full(); {
		tokens := batch.take()
		for !tokens.Peek().EOF() && !log.Full() {
			if s := p.statement(tokens); len(log.Errors) == 0 && !yield(s) {
				return
			}
		}
	}
}

// A batcher cuts the tokens into top-level statements. participle holds all of
// its input at 64 bytes a token, which is too much for a whole description.
type batcher struct {
	stream *preprocessor
	ahead  lexer.Token
	braces int
	ended  bool // The previous token could end a top-level statement.
}

func (b *batcher) take() *lexer.PeekingLexer {
	b.ended = false
	tokens, _ := lexer.Upgrade(b) // Next never fails.
	return tokens
}

// Next implements lexer.Lexer.
func (b *batcher) Next() (lexer.Token, error) {
	t := b.ahead
	if b.ended && startsStatement(&t) {
		// The text lets an error say what really comes next.
		return lexer.Token{Type: lexer.EOF, Pos: lexer.Position{Offset: t.Pos.Offset, Filename: t.Value}}, nil
	}
	b.ahead = b.stream.next()
	switch t.Value {
	case "{":
		b.braces++
	case "}":
		b.braces = max(b.braces-1, 0)
	}
	b.ended = b.braces == 0 && (t.Value == ";" || t.Value == "}")
	return t, nil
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
	grammar *participle.Parser[root]
	log     *source.Log
	depth   int
}

// root is the grammar's start. Statement itself is the production that guards
// depth and recovers from errors, so the choice among statements needs a name
// of its own.
type root struct {
	Statement anyStatement `parser:"@@"`
}

type anyStatement interface{ Statement }

// newGrammar builds a grammar whose nested statements call back into p.
func newGrammar(p *parser) *participle.Parser[root] {
	return participle.MustBuild[root](
		participle.Lexer(tokenDefinition{}),
		participle.UseLookahead(0),
		participle.ParseTypeWith(parseExpr),
		participle.ParseTypeWith(p.nestedStatement),
		// The commonest come first.
		participle.Union[anyStatement](&Def{}, &Defm{}, &Let{}, &Class{}, &Defvar{}, &Foreach{}, &Multiclass{},
			&If{}, &Defset{}, &Assert{}, &Deftype{}, &Dump{}),
		participle.Union[Item](&Override{}, &Defvar{}, &Assert{}, &Dump{}, &Field{}),
	)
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
		var parsed *root
		p.depth++
		parsed, err = p.grammar.ParseFromLexer(tokens, participle.AllowTrailing(true))
		p.depth--
		if err == nil {
			return parsed.Statement
		}
	}
	if d := explain(err, tokens); d != nil {
		p.log.Add(d)
	}
	if p.depth >= maxNesting || p.log.Full() {
		for !tokens.Next().EOF() {
		}
	} else {
		resynchronize(tokens, start)
	}
	return &Node{}
}

// resynchronize moves from an error in the statement at start to the next
// statement, or to the brace that closes the enclosing block.
func resynchronize(tokens *lexer.PeekingLexer, start lexer.Checkpoint) {
	failedAt := max(tokens.Cursor(), start.Cursor()+1)
	tokens.LoadCheckpoint(start)
	isRecord := tokens.Peek().Value == "def" || tokens.Peek().Value == "class"
	braces, previous := 0, ""
	for t := tokens.Peek(); !t.EOF(); t = tokens.Peek() {
		if tokens.Cursor() >= failedAt {
			plausible := startsStatement(t) && (t.Pos.Column == 1 || previous == ";" || previous == "}")
			// These cannot be in a record, whose closing brace must be missing.
			outsideRecord := isRecord && (t.Value == "def" || t.Value == "defm" || t.Value == "class" || t.Value == "multiclass")
			if plausible && (braces == 0 || outsideRecord) || t.Value == "}" && braces == 0 && (previous == ";" || t.Pos.Column == 1) {
				return
			}
		}
		switch previous = tokens.Next().Value; previous {
		case "{":
			braces++
		case "}":
			braces = max(braces-1, 0)
		}
	}
}
