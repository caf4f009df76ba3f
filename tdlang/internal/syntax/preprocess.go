package syntax

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// An IncludeFunc finds an included file. The chain is the paths of the files that led to it,
// from the one that includes it to the main file.
type IncludeFunc func(name string, chain []string) (path, text string, err error)

// A preprocessor yields the tokens of a file and of all that it includes, less
// the regions that #ifdef and #ifndef turn off.
type preprocessor struct {
	files   *source.Set
	log     *source.Log
	include IncludeFunc
	macros  map[string]bool
	open    []*scanner // The chain of includes, innermost last.
	bytes   int        // Entered so far.
	skipped int        // Of those, turned off.
	end     source.Pos // Just past the latest token.
}

// A condition is an #ifdef or #ifndef whose #endif is still to come.
type condition struct {
	offset  int
	taken   bool
	hasElse bool
}

// IsMacroName reports whether #define would take name.
func IsMacroName(name string) bool {
	s := scanner{text: name}
	return isNameStart(s.at(0)) && s.span(0, isNamePart) == len(name)
}

func (p *preprocessor) enter(name, text string, includedAt source.Pos) {
	if encoding, wide := source.WideEncoding(text); wide {
		file := p.files.Add(name, "", includedAt)
		p.abandon(source.Errorf(file.Base, "this file is encoded as %s; save it as UTF-8", encoding))
		return
	}
	p.bytes += len(text)
	file := p.files.Add(name, text, includedAt)
	p.open = append(p.open, &scanner{file: file, text: text, lineStart: true, log: p.log, macrosAtTop: len(p.macros)})
}

// abandon reports an error after which reading on is pointless.
func (p *preprocessor) abandon(d *source.Diagnostic) {
	p.log.Add(d)
	p.open = nil
}

func (p *preprocessor) next() lexer.Token {
	for len(p.open) > 0 && !p.log.Full() {
		s := p.open[len(p.open)-1]
		s.skipSpace()
		if s.done() {
			if n := len(s.conditions); n > 0 {
				s.errorf(s.conditions[n-1].offset, "this conditional has no #endif in its file")
			}
			p.open = p.open[:len(p.open)-1]
			continue
		}
		if word := s.directive(); word != "" {
			p.obey(s, word)
			continue
		}
		token := s.scan()
		if token.Value == "include" {
			p.includeFile(s)
			continue
		}
		p.end = s.pos(s.offset)
		return token
	}
	return lexer.EOFToken(lexer.Position{Offset: int(p.end)})
}

func (p *preprocessor) includeFile(s *scanner) {
	afterKeyword := s.offset
	s.skipSpace()
	if s.at(s.offset) != '"' {
		s.errorf(afterKeyword, "expected a file name in double quotes after 'include'")
		s.offset = afterKeyword
		s.skipLine()
		return
	}
	token := s.scan()
	if token.Type == tokenInvalid {
		return
	}
	pos := posOf(&token)
	var chain []string
	for _, outer := range slices.Backward(p.open) {
		chain = append(chain, outer.file.Name)
	}
	path, text, err := p.include(unquote(token.Value), chain)
	if err != nil {
		p.log.Add(source.Errorf(pos, "%v", err))
	} else if err := p.mayEnter(path, text); err != nil {
		p.abandon(source.Errorf(pos, "%v", err))
	} else {
		p.enter(path, text, pos)
	}
}

// maxInclusions stops files that each include the next twice.
const maxInclusions = 50_000

func (p *preprocessor) mayEnter(path, text string) error {
	for _, outer := range p.open {
		// Macros are only ever added, so with no new one the file would do
		// exactly what it did before. With one, it may be guarded.
		if outer.macrosAtTop == len(p.macros) && filepath.Clean(outer.file.Name) == filepath.Clean(path) {
			return fmt.Errorf("include cycle: '%s' includes itself", path)
		}
	}
	if len(p.open) > maxNesting {
		return fmt.Errorf("includes are %s", tooDeep)
	}
	if p.files.Len() > maxInclusions {
		return errors.New("files are included more often than the limit of 50,000 times")
	}
	if p.bytes-p.skipped+len(text) > source.MaxBytes {
		return source.ErrTooLarge
	}
	if p.bytes+len(text) > 1<<30 { // Positions have 32 bits.
		return errors.New("with the regions that are turned off, the source is larger than the limit of 1 GB")
	}
	return nil
}

// directive returns the word after '#' if a directive starts at offset.
func (s *scanner) directive() string {
	if !s.lineStart || s.at(s.offset) != '#' {
		return ""
	}
	end := s.span(s.offset+1, isNamePart)
	switch word := s.text[s.offset+1 : end]; word {
	case "define", "ifdef", "ifndef", "else", "endif":
		rest := s.text[end:]
		beforeSpace := rest == "" || strings.IndexByte(" \t\n", rest[0]) >= 0
		beforeComment := strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*")
		if beforeSpace || beforeComment {
			return word
		}
	}
	return ""
}

// obey carries out a directive, and passes the region that it turns off.
func (p *preprocessor) obey(s *scanner, word string) {
	p.applyDirective(s, word)
	// Only the outermost condition of a dead region can bring it back to life.
	depth := len(s.conditions)
	from := s.offset
	turnedOff := func() bool { return depth > 0 && len(s.conditions) >= depth && !s.conditions[depth-1].taken }
	for turnedOff() && !s.done() {
		s.skipLine()
		s.skipSpace()
		if word := s.directive(); word != "" && word != "define" {
			p.applyDirective(s, word)
		}
	}
	p.skipped += s.offset - from
}

func (p *preprocessor) applyDirective(s *scanner, word string) {
	start := s.offset
	s.offset += 1 + len(word)
	last := len(s.conditions) - 1
	switch {
	case word == "define":
		p.macros[s.macroName(word)] = true
	case word == "ifdef" || word == "ifndef":
		taken := p.macros[s.macroName(word)]
		if word == "ifndef" {
			taken = !taken
		}
		s.conditions = append(s.conditions, condition{offset: start, taken: taken})
	case last < 0:
		s.errorf(start, "#%s without #ifdef or #ifndef", word)
	case word == "endif":
		s.conditions = s.conditions[:last]
	case s.conditions[last].hasElse:
		s.errorf(start, "this conditional already has an #else")
	default:
		s.conditions[last].hasElse = true
		s.conditions[last].taken = !s.conditions[last].taken
	}
	s.skipBlanks()
	if !s.done() && s.at(s.offset) != '\n' {
		s.errorf(s.offset, "only a comment may follow #%s on its line", word)
		s.skipLine()
	}
}

func (s *scanner) macroName(directive string) string {
	start := s.span(s.offset, func(c byte) bool { return c == ' ' || c == '\t' })
	if !isNameStart(s.at(start)) {
		s.errorf(start, "expected a macro name after #%s", directive)
		s.skipLine()
		return ""
	}
	s.offset = s.span(start, isNamePart)
	return s.text[start:s.offset]
}
