package syntax

import "github.com/alecthomas/participle/v2/lexer"

// A batcher cuts the tokens into top-level statements. participle holds all of
// its input at 64 bytes a token, which is too much for a whole description.
type batcher struct {
	stream *preprocessor
	ahead  lexer.Token
	braces int
	ended  bool // The previous token could end a top-level statement.

	tokens *lexer.PeekingLexer
	start  lexer.Checkpoint
	buffer []lexer.Token // The inside of tokens, which each batch overwrites.
	replay []lexer.Token // The start of a batch that outgrew buffer.
}

func (b *batcher) done() bool { return b.ahead.EOF() }

// take returns the next batch, which lasts until the following call.
func (b *batcher) take() *lexer.PeekingLexer {
	b.ended = false
	for i := range b.buffer {
		b.buffer[i] = b.next()
		if b.buffer[i].EOF() {
			b.tokens.LoadCheckpoint(b.start)
			return b.tokens
		}
	}
	b.replay = b.buffer
	b.tokens = nil
	b.buffer = nil
	b.tokens, _ = lexer.Upgrade(b) // Next never fails.
	b.start = b.tokens.MakeCheckpoint()
	skipAll(b.tokens)
	b.buffer = b.tokens.Range(0, b.tokens.RawCursor()+1)
	b.tokens.LoadCheckpoint(b.start)
	return b.tokens
}

func skipAll(tokens *lexer.PeekingLexer) {
	for !tokens.Next().EOF() {
	}
}

// Next implements lexer.Lexer.
func (b *batcher) Next() (lexer.Token, error) {
	if len(b.replay) == 0 {
		b.replay = nil
		return b.next(), nil
	}
	t := b.replay[0]
	b.replay = b.replay[1:]
	return t, nil
}

func (b *batcher) next() lexer.Token {
	t := b.ahead
	if b.ended && startsStatement(&t) {
		// The text lets an error say what really comes next.
		return lexer.EOFToken(lexer.Position{Offset: t.Pos.Offset, Filename: t.Value})
	}
	b.ahead = b.stream.next()
	switch t.Value {
	case "{":
		b.braces++
	case "}":
		b.braces = max(b.braces-1, 0)
	}
	b.ended = b.braces == 0 && (t.Value == ";" || t.Value == "}")
	return t
}
