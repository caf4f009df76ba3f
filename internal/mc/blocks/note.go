package blocks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"github.com/tinylib/msgp/msgp"
)

// DocumentError is a fault in a YAML document. Its lines and columns count from 1.
type DocumentError struct {
	Line, Column int
	Message      string
}

func (e *DocumentError) Error() string { return e.Message }

func faultAt(at *token.Token, format string, args ...any) *DocumentError {
	fault := &DocumentError{1, 1, fmt.Sprintf(format, args...)}
	if at != nil {
		fault.Line = at.Position.Line
		fault.Column = at.Position.Column
	}
	return fault
}

// syntaxError is what the parser's errors have. It keeps their types to itself.
type syntaxError interface {
	error
	GetToken() *token.Token
	GetMessage() string
}

// Pack returns a YAML document as MessagePack, with the keys of each map in order.
func Pack(document string) ([]byte, *DocumentError) {
	// The parser would quietly replace such bytes.
	if !utf8.ValidString(document) {
		return nil, faultAt(nil, "the document is not UTF-8")
	}
	tokens := lexer.Tokenize(document)
	if fault := checkLimits(tokens); fault != nil {
		return nil, fault
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[syntaxError](err); ok {
		return nil, faultAt(syntax.GetToken(), "%.200s", syntax.GetMessage())
	}
	if err != nil {
		return nil, faultAt(nil, "%.200s", err)
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil })
	if len(documents) != 1 {
		return nil, faultAt(nil, "expected one YAML document, but found %d", len(documents))
	}
	return appendNode(nil, documents[0].Body)
}

func appendNode(out []byte, node ast.Node) ([]byte, *DocumentError) {
	switch n := node.(type) {
	case *ast.MappingNode:
		return appendMap(out, n.Values)
	case *ast.SequenceNode:
		return appendList(out, n.Values)
	case *ast.StringNode:
		return msgp.AppendString(out, n.Value), nil
	case *ast.BoolNode:
		return msgp.AppendBool(out, n.Value), nil
	case *ast.IntegerNode:
		switch value := n.Value.(type) {
		case uint64:
			return msgp.AppendUint64(out, value), nil
		case int64:
			return msgp.AppendInt64(out, value), nil
		}
	case *ast.TagNode:
		if text, ok := n.Value.(*ast.StringNode); ok && n.Start.Value == "!str" {
			return appendNode(out, text)
		}
	}
	return nil, faultAt(node.GetToken(), "expected a map, a list, a string, an integer or a boolean")
}

func appendList(out []byte, elements []ast.Node) ([]byte, *DocumentError) {
	out = msgp.AppendArrayHeader(out, uint32(len(elements)))
	for _, element := range elements {
		var fault *DocumentError
		out, fault = appendNode(out, element)
		if fault != nil {
			return nil, fault
		}
	}
	return out, nil
}

func appendMap(out []byte, pairs []*ast.MappingValueNode) ([]byte, *DocumentError) {
	for _, pair := range pairs {
		if pair.Key.Type() != ast.StringType {
			return nil, faultAt(pair.Key.GetToken(), "expected a string as the key")
		}
	}
	key := func(pair *ast.MappingValueNode) string { return pair.Key.(*ast.StringNode).Value }
	slices.SortFunc(pairs, func(a, b *ast.MappingValueNode) int { return cmp.Compare(key(a), key(b)) })
	out = msgp.AppendMapHeader(out, uint32(len(pairs)))
	for _, pair := range pairs {
		var fault *DocumentError
		out, fault = appendNode(msgp.AppendString(out, key(pair)), pair.Value)
		if fault != nil {
			return nil, fault
		}
	}
	return out, nil
}
