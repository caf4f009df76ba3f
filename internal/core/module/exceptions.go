package module

import "slices"

// Exceptions is what a function's personality routine needs to know about its landing pads.
type Exceptions struct {
	Handlers []Handler
	// Types holds the symbols that describe types, with zero for any type. A TypeID counts them from 1.
	Types []SymbolID
}

// HandlerID is 1 + an index into Exceptions.Handlers, or zero for none.
type HandlerID int32

// TypeID is the selector with which a landing pad is entered for a type that it catches.
type TypeID int32

// Handler says for which exceptions a landing pad is entered.
type Handler struct {
	Clauses []Clause
	Cleanup bool // it is entered for all others too
}

// Clause catches its one type or, if it is a filter, all but its types.
type Clause struct {
	Types    []TypeID
	IsFilter bool
}

// NewHandler adds a handler without clauses.
func (e *Exceptions) NewHandler() HandlerID {
	e.Handlers = append(e.Handlers, Handler{})
	return HandlerID(len(e.Handlers))
}

// Handler returns one that NewHandler has added.
func (e *Exceptions) Handler(id HandlerID) *Handler { return &e.Handlers[id-1] }

// TypeID returns the number of a type, which it adds if it is new.
func (e *Exceptions) TypeID(description SymbolID) TypeID {
	at := slices.Index(e.Types, description)
	if at < 0 {
		at = len(e.Types)
		e.Types = append(e.Types, description)
	}
	return TypeID(at + 1)
}
