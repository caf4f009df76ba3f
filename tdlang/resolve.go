package tdlang

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/tdlang/internal/source"
	"github.com/tdgen/tdgen/tdlang/internal/syntax"
)

// A resolver finds what each name in the syntax stands for. It runs after evaluation and apart
// from it, so that evaluation pays nothing, and a statement that fails there still has its names.
type resolver struct {
	*Index
	made   map[source.Pos][]*Record // By the place of a def, or of a multiclass in a defm.
	fields map[string][]*Symbol     // Of all classes and defs.
	scope  *scope
	owner  *Symbol
	lets   []*syntax.Name // Of the enclosing lets, those for which no record has had a field yet.
}

// A scope holds the names that a block or a record adds. It is nil at the top level.
type scope struct {
	outer  *scope
	names  map[string]*Symbol
	record *Symbol // Lends its fields.
}

func (x *Index) resolve(statements []syntax.Statement) {
	r := &resolver{Index: x, made: map[source.Pos][]*Record{}, fields: map[string][]*Symbol{}}
	for _, def := range x.Defs() {
		r.made[def.def.Pos] = append(r.made[def.def.Pos], def)
		for origin := def.def.Origin; origin != nil; origin = origin.Inner {
			if origin.Multiclass != nil {
				r.made[origin.Pos] = append(r.made[origin.Pos], def)
			}
		}
	}
	for _, file := range x.files.All() {
		x.Files[file.Name] = file.Text
		if file.IncludedAt != 0 {
			at := x.pos(file.IncludedAt)
			quoted := Tokens(at.Text[at.Column-1:])[0]
			r.refer(file.IncludedAt, len(quoted.Text), r.symbol(FileSymbol, file.Name, file.Base, file.Base, file.Base), nil)
		}
	}
	r.statements(statements)
}

func (r *resolver) refer(pos source.Pos, length int, s *Symbol, def *Record) {
	if s != nil {
		r.References = append(r.References, Reference{r.pos(pos), length, s, def})
	}
}

func (r *resolver) symbol(kind SymbolKind, name string, pos, start, end source.Pos) *Symbol {
	file := r.files.File(pos)
	// A statement may begin or end in another file.
	start = min(max(start, file.Base), pos)
	end = max(min(end, file.Base+source.Pos(len(file.Text))), pos)
	return &Symbol{
		Kind: kind, Name: name, Pos: r.pos(pos), Start: r.pos(start), End: r.pos(end),
		Owner: r.owner, file: file, start: int(start - file.Base), end: int(end - file.Base),
	}
}

// declare adds the symbol of a statement.
func (r *resolver) declare(kind SymbolKind, name syntax.Name, s syntax.Statement) *Symbol {
	return r.add(r.symbol(kind, name.Text, name.Where(), s.Start(), s.End()+1), name.Where())
}

func (r *resolver) add(s *Symbol, pos source.Pos) *Symbol {
	if s.Name != "" {
		r.refer(pos, len(s.Name), s, nil)
	}
	if r.owner != nil {
		r.owner.Members = append(r.owner.Members, s)
	} else {
		r.Symbols = append(r.Symbols, s)
	}
	return s
}

// bind makes a symbol visible in the innermost scope.
func (r *resolver) bind(s *Symbol) {
	if r.scope == nil {
		r.publish(s)
	} else {
		r.scope.names[s.Name] = s
	}
}

func (r *resolver) publish(s *Symbol) { r.byName[s.Name] = append(r.byName[s.Name], s) }

func (r *resolver) global(name string, kinds ...SymbolKind) *Symbol {
	for _, s := range r.byName[name] {
		if slices.Contains(kinds, s.Kind) {
			return s
		}
	}
	return nil
}

// within runs walk in a scope of its own. The owner, if any, gets what is declared there.
func (r *resolver) within(owner *Symbol, walk func()) {
	outerScope, outerOwner := r.scope, r.owner
	r.scope = &scope{outer: r.scope, names: map[string]*Symbol{}, record: owner}
	if owner != nil {
		r.owner = owner
	}
	walk()
	r.scope, r.owner = outerScope, outerOwner
}

func (r *resolver) statements(list []syntax.Statement) {
	for _, s := range list {
		r.statement(s)
	}
}

func (r *resolver) block(b syntax.Block) { r.within(nil, func() { r.statements(b.Statements) }) }

func (r *resolver) statement(s syntax.Statement) {
	switch s := s.(type) {
	case *syntax.Class:
		r.class(s)
	case *syntax.Multiclass:
		m := r.declare(MulticlassSymbol, s.Name, s)
		r.publish(m)
		r.within(m, func() {
			r.params(s.Params)
			r.parents(m, s.Parents, MulticlassSymbol)
			r.statements(s.Body)
		})
	case *syntax.Def:
		r.def(s)
	case *syntax.Defm:
		r.defm(s)
	case *syntax.Let:
		r.let(s)
	case *syntax.Foreach:
		r.foreach(s)
	case *syntax.If:
		r.value(s.Condition)
		r.block(s.Then)
		if s.Else != nil {
			r.block(*s.Else)
		}
	case *syntax.Defset:
		set := r.declare(VariableSymbol, s.Name, s)
		r.setType(set, &s.Type)
		r.statements(s.Body)
		r.publish(set)
	case *syntax.Deftype:
		r.typ(&s.Type)
		r.publish(r.declare(TypeSymbol, s.Name, s))
	case *syntax.Defvar:
		variable := r.declare(VariableSymbol, s.Name, s)
		variable.holders = r.value(s.Value)
		r.bind(variable)
	case *syntax.Assert:
		r.value(s.Condition)
		r.value(s.Message)
	case *syntax.Dump:
		r.value(s.Message)
	case *syntax.Field:
		r.field(s)
	case *syntax.Override:
		r.use(s.Name, fieldIn(r.owner.holders, s.Name.Text))
		r.ranges(s.Bits)
		r.value(s.Value)
	}
}

func (r *resolver) use(name syntax.Name, s *Symbol) { r.refer(name.Where(), len(name.Text), s, nil) }

func (r *resolver) class(s *syntax.Class) {
	class := r.global(s.Name.Text, ClassSymbol)
	if isDeclared := class != nil && len(class.Members)+len(class.Parents) == 0; isDeclared {
		// Its uses so far mean this definition.
		*class = *r.symbol(ClassSymbol, s.Name.Text, s.Name.Where(), s.Start(), s.End()+1)
		r.use(s.Name, class)
	} else {
		class = r.declare(ClassSymbol, s.Name, s)
		r.publish(class)
	}
	class.fields = map[string]*Symbol{}
	class.holders = []*Symbol{class}
	r.within(class, func() {
		r.params(s.Params)
		r.parents(class, s.Parents, ClassSymbol)
		for _, parent := range slices.Backward(class.Parents) {
			maps.Copy(class.fields, parent.fields)
		}
		r.body(s.Body)
	})
}

// declareRecords adds the symbol of a def or a defm.
func (r *resolver) declareRecords(kind SymbolKind, name syntax.RecordName, s syntax.Statement) *Symbol {
	if name.Value == nil {
		return r.declare(kind, syntax.Name{At: syntax.At(s.Start())}, s)
	}
	pos := syntax.Leftmost(name.Value).Where()
	file := r.files.File(pos)
	written := file.Text[pos-file.Base:]
	if end := strings.IndexAny(written, ":;{\n"); end >= 0 {
		written = written[:end]
	}
	symbol := r.declare(kind, syntax.Name{At: syntax.At(pos), Text: strings.TrimSpace(written)}, s)
	r.name(name.Value)
	return symbol
}

func (r *resolver) def(s *syntax.Def) {
	def := r.declareRecords(DefSymbol, s.Name, s)
	def.Records = r.made[s.Start()]
	if def.Records == nil && s.Name.Value != nil {
		def.Records = r.made[syntax.Leftmost(s.Name.Value).Where()]
	}
	for _, record := range def.Records {
		r.byRecord[record] = def
	}
	if _, isPlain := s.Name.Value.(*syntax.Name); isPlain && r.owner == nil {
		r.publish(def)
	}
	r.within(def, func() {
		r.parents(def, s.Parents, ClassSymbol)
		def.holders = append(def.holders, def)
		r.body(s.Body)
	})
}

func (r *resolver) defm(s *syntax.Defm) {
	defm := r.declareRecords(DefmSymbol, s.Name, s)
	r.parents(defm, s.Parents, MulticlassSymbol)
	for _, parent := range s.Parents {
		defm.Records = append(defm.Records, r.made[parent.Where()]...)
	}
}

func (r *resolver) params(params []*syntax.Param) {
	for _, p := range params {
		pos := p.Name.Where()
		argument := r.add(r.symbol(ArgumentSymbol, p.Name.Text, pos, p.Type.Where(), pos+source.Pos(len(p.Name.Text))), pos)
		r.setType(argument, &p.Type)
		r.value(p.Default)
		r.bind(argument)
	}
}

func (r *resolver) parents(heir *Symbol, calls []*syntax.Call, kind SymbolKind) {
	for _, call := range calls {
		if parent := r.call(call, kind); parent != nil {
			heir.Parents = append(heir.Parents, parent)
			heir.holders = append(heir.holders, parent)
		}
	}
}

// body resolves the items of the owner, and the enclosing lets that set its fields.
func (r *resolver) body(items []syntax.Item) {
	r.lets = slices.DeleteFunc(r.lets, func(name *syntax.Name) bool {
		field := fieldIn(r.owner.holders, name.Text)
		r.use(*name, field)
		return field != nil
	})
	for _, item := range items {
		r.statement(item)
	}
}

func (r *resolver) field(s *syntax.Field) {
	field := r.declare(FieldSymbol, s.Name, s)
	r.setType(field, &s.Type)
	if r.owner.fields == nil {
		r.owner.fields = map[string]*Symbol{}
	}
	if r.owner.fields[field.Name] == nil {
		r.owner.fields[field.Name] = field
	}
	r.fields[field.Name] = append(r.fields[field.Name], field)
	r.value(s.Value)
}

// soleField serves where no class is known.
func (r *resolver) soleField(name string) *Symbol {
	if fields := r.fields[name]; len(fields) == 1 {
		return fields[0]
	}
	return nil
}

func (r *resolver) let(s *syntax.Let) {
	for _, b := range s.Bindings {
		r.lets = append(r.lets, &b.Name)
		r.ranges(b.Bits)
		r.value(b.Value)
	}
	r.block(s.Body)
	for _, b := range s.Bindings {
		if at := slices.Index(r.lets, &b.Name); at >= 0 {
			r.lets = slices.Delete(r.lets, at, at+1)
			r.use(b.Name, r.soleField(b.Name.Text))
		}
	}
}

func (r *resolver) foreach(s *syntax.Foreach) {
	var holders []*Symbol
	r.ranges(s.Ranges)
	if s.Over != nil {
		holders = r.value(s.Over.First)
		r.value(s.Over.Last)
	}
	r.within(nil, func() {
		r.iterator(&s.Name, holders)
		r.statements(s.Body.Statements)
	})
}

func (r *resolver) iterator(x syntax.Expr, holders []*Symbol) {
	if name, ok := x.(*syntax.Name); ok {
		pos := name.Where()
		s := r.symbol(IteratorSymbol, name.Text, pos, pos, pos+source.Pos(len(name.Text)))
		s.holders = holders
		r.use(*name, s)
		r.bind(s)
	}
}

func (r *resolver) setType(s *Symbol, t *syntax.Type) {
	s.Type = typeText(t)
	s.holders = r.typ(t)
}

func typeText(t *syntax.Type) string {
	switch t.Name {
	case "list":
		return "list<" + typeText(t.Element) + ">"
	case "bits":
		return fmt.Sprintf("bits<%d>", t.Width)
	}
	return t.Name
}
