package tdlang

import "github.com/tdgen/tdgen/tdlang/internal/syntax"

// The methods here resolve the names in a value or a type. They return the classes or defs that
// have its fields, where the text shows those. A list counts as its elements.

func (r *resolver) typ(t *syntax.Type) []*Symbol {
	switch {
	case t == nil:
		return nil
	case t.Element != nil:
		return r.typ(t.Element)
	}
	named := r.global(t.Name, ClassSymbol, TypeSymbol)
	r.refer(t.Where(), len(t.Name), named, nil)
	return holdersOf(named)
}

func holdersOf(s *Symbol) []*Symbol {
	if s == nil {
		return nil
	}
	return s.holders
}

func (r *resolver) value(x syntax.Expr) (holders []*Symbol) {
	switch x := x.(type) {
	case *syntax.Name:
		return r.identifier(x)
	case *syntax.Bits:
		r.values(x.Elements)
	case *syntax.List:
		holders = r.values(x.Elements)
		if x.Type != nil {
			return r.typ(x.Type)
		}
	case *syntax.Dag:
		r.value(x.Operator.Value)
		for _, arg := range x.Args {
			r.value(arg.Value)
		}
	case *syntax.Call:
		return holdersOf(r.call(x, ClassSymbol))
	case *syntax.Operation:
		return r.operation(x)
	case *syntax.BitSelect:
		r.value(x.Value)
		r.ranges(x.Ranges)
	case *syntax.Index:
		holders = r.value(x.Value)
		r.ranges(x.Ranges)
	case *syntax.FieldSelect:
		field := fieldIn(r.value(x.Value), x.Field)
		if field == nil {
			field = r.soleField(x.Field)
		}
		r.refer(x.Where(), len(x.Field), field, nil)
		return holdersOf(field)
	case *syntax.Paste:
		holders = r.value(x.Left)
		r.name(x.Right)
	}
	return holders
}

// values returns the holders of the last value that has any.
func (r *resolver) values(list []syntax.Expr) (holders []*Symbol) {
	for _, x := range list {
		if own := r.value(x); own != nil {
			holders = own
		}
	}
	return holders
}

func (r *resolver) ranges(ranges []syntax.Range) {
	for _, span := range ranges {
		r.value(span.First)
		r.value(span.Last)
	}
}

// name is value for a part of a record's name or of a paste, where a word that no scope has is its own text.
func (r *resolver) name(x syntax.Expr) {
	switch x := x.(type) {
	case *syntax.Name:
		r.use(*x, r.local(x.Text))
	case *syntax.Paste:
		r.name(x.Left)
		r.name(x.Right)
	default:
		r.value(x)
	}
}

func (r *resolver) local(name string) *Symbol {
	for s := r.scope; s != nil; s = s.outer {
		if found := s.names[name]; found != nil && found.Kind != ArgumentSymbol {
			return found
		}
		if field := fieldIn(holdersOf(s.record), name); field != nil {
			return field
		}
		if argument := s.names[name]; argument != nil {
			return argument
		}
	}
	return nil
}

func (r *resolver) identifier(name *syntax.Name) []*Symbol {
	s := r.local(name.Text)
	if s == nil && r.byRecord[r.Def(name.Text)] != nil {
		return r.useDef(name.At, name.Text)
	}
	if s == nil {
		s = r.global(name.Text, VariableSymbol, DefSymbol)
	}
	r.use(*name, s)
	return holdersOf(s)
}

func (r *resolver) useDef(at syntax.At, name string) []*Symbol {
	def := r.Def(name)
	r.refer(at.Where(), len(name), r.byRecord[def], def)
	return holdersOf(r.byRecord[def])
}

func (r *resolver) call(call *syntax.Call, kind SymbolKind) *Symbol {
	callee := r.global(call.Class, kind)
	if callee == nil {
		// A defm may end in classes.
		callee = r.global(call.Class, ClassSymbol)
	}
	r.refer(call.Where(), len(call.Class), callee, nil)
	for _, arg := range call.Args {
		if arg.Label != "" && callee != nil {
			for _, argument := range callee.arguments() {
				if argument.Name == arg.Label {
					r.refer(arg.LabelAt.Where(), len(arg.Label), argument, nil)
				}
			}
		}
		r.value(arg.Value)
	}
	return callee
}

func (r *resolver) operation(x *syntax.Operation) (holders []*Symbol) {
	args := x.Args
	switch {
	case (x.Name == "!foreach" || x.Name == "!filter") && len(args) == 3:
		elements := r.value(args[1])
		r.within(nil, func() {
			r.iterator(args[0], elements)
			holders = r.value(args[2])
		})
		if x.Name == "!filter" {
			return elements
		}
	case x.Name == "!foldl" && len(args) == 5:
		holders = r.value(args[0])
		elements := r.value(args[1])
		r.within(nil, func() {
			r.iterator(args[2], holders)
			r.iterator(args[3], elements)
			r.value(args[4])
		})
	default:
		holders = r.values(args)
	}
	if x.Name == "!cast" && len(args) == 1 {
		if quoted, ok := args[0].(*syntax.String); ok && !quoted.Code {
			r.useDef(quoted.At+1, quoted.Text)
		}
	}
	if x.Type != nil {
		return r.typ(x.Type)
	}
	return holders
}
