package tdlang

import (
	"io"
	"slices"
	"sync"

	"github.com/tdgen/tdgen/tdlang/internal/record"
	"github.com/tdgen/tdgen/tdlang/internal/source"
)

// A Description is the records of a file and of all that it includes. It never
// changes, so several goroutines may use it at once.
type Description struct {
	world    *record.World
	files    source.Set
	defs     []Record // In step with world.Order.
	includes []string
	dumps    []*source.Diagnostic
	warnings []*source.Diagnostic

	heirsOnce sync.Once
	heirs     map[*record.Record][]*Record // By class.
}

// Defs returns all defs, anonymous ones too, in the order they were completed.
func (d *Description) Defs() []*Record {
	defs := make([]*Record, len(d.defs))
	for i := range defs {
		defs[i] = &d.defs[i]
	}
	return defs
}

// DerivedFrom returns the defs that derive from a class, directly or not, in
// the order of Defs. It returns none if there is no such class.
func (d *Description) DerivedFrom(class string) []*Record {
	d.heirsOnce.Do(d.findHeirs)
	return slices.Clone(d.heirs[d.world.Classes[class]])
}

func (d *Description) findHeirs() {
	d.heirs = map[*record.Record][]*Record{}
	for i, def := range d.world.Order {
		for class := range def.Superclasses {
			// A class may be inherited twice.
			if heirs := d.heirs[class]; len(heirs) == 0 || heirs[len(heirs)-1] != &d.defs[i] {
				d.heirs[class] = append(heirs, &d.defs[i])
			}
		}
	}
}

// Def returns the def of a name, or nil.
func (d *Description) Def(name string) *Record {
	if def := d.world.Def(name); def != nil {
		return &d.defs[def.Index]
	}
	return nil
}

// HasClass reports whether a class of the name is declared.
func (d *Description) HasClass(name string) bool { return d.world.Classes[name] != nil }

// Includes returns the sorted paths of the included files, less those that
// came from [Config].Fallbacks.
func (d *Description) Includes() []string { return slices.Clone(d.includes) }

// Dumps returns the messages of the dump statements, each a [Remark].
func (d *Description) Dumps() []*Diagnostic { return d.diagnostics(Remark, d.dumps) }

// Warnings returns what is suspect in the description but not an error.
func (d *Description) Warnings() []*Diagnostic { return d.diagnostics(Warning, d.warnings) }

// WriteText writes the classes and defs as llvm-tblgen --print-records does.
func (d *Description) WriteText(w io.Writer) error { return d.world.WriteText(w) }

// WriteJSON streams the defs in the format of llvm-tblgen --dump-json.
func (d *Description) WriteJSON(w io.Writer) error { return d.world.WriteJSON(w, &d.files) }
