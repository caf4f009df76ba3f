package api

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite api.txt")

// publicPackages loads those that another module can import, except the generated back ends and their stamp.
func publicPackages(t *testing.T) (packages []*types.Package) {
	t.Helper()
	var paths []string
	for _, p := range goList(t, modulePath+"...") {
		isGenerated := within(folder(p.ImportPath), "gen", "runtime/op/stamp")
		if p.Name != "main" && !isInternal(p.ImportPath) && !isGenerated {
			paths = append(paths, p.ImportPath)
		}
	}
	files := map[string]string{}
	for _, p := range goList(t, append([]string{"-export"}, paths...)...) {
		files[p.ImportPath] = p.Export
	}
	loader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[path])
	})
	for _, path := range paths {
		p, err := loader.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
	return packages
}

func exported(p *types.Package) (objects []types.Object) {
	for _, name := range p.Scope().Names() {
		if token.IsExported(name) {
			objects = append(objects, p.Scope().Lookup(name))
		}
	}
	return objects
}

// listing has a line for each thing that a program can name in a package.
type listing struct {
	pkg   *types.Package
	lines []string
}

func (l *listing) add(format string, args ...any) {
	l.lines = append(l.lines, "pkg "+folder(l.pkg.Path())+", "+fmt.Sprintf(format, args...))
}

func (l *listing) spell(t types.Type) string {
	return types.TypeString(t, func(other *types.Package) string {
		if other == l.pkg {
			return ""
		}
		return other.Name()
	})
}

// signature leaves out the names of parameters, which no caller depends on.
func (l *listing) signature(f *types.Func) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for v := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", v.Type()))
		}
		return types.NewTuple(variables...)
	}
	s := f.Signature()
	bare := types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	return strings.TrimPrefix(l.spell(bare), "func")
}

func (l *listing) addObject(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		if folder(l.pkg.Path()) != "runtime/op" { // the prelude lists the operations
			l.add("const %s %s", object.Name(), l.spell(object.Type()))
		}
	case *types.Var:
		l.add("var %s %s", object.Name(), l.spell(object.Type()))
	case *types.Func:
		l.add("func %s%s", object.Name(), l.signature(object))
	case *types.TypeName:
		l.addType(object)
	}
}

func (l *listing) addType(object *types.TypeName) {
	name, t := object.Name(), types.Unalias(object.Type())
	if object.IsAlias() {
		l.add("type %s = %s", name, l.spell(t))
		return
	}
	if structure, ok := t.Underlying().(*types.Struct); ok {
		l.add("type %s struct", name)
		for field := range structure.Fields() {
			if field.Exported() {
				l.add("type %s struct, %s %s", name, field.Name(), l.spell(field.Type()))
			}
		}
	} else {
		l.add("type %s %s", name, l.spell(t.Underlying()))
	}
	ofValue := types.NewMethodSet(t)
	for selection := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		method := selection.Obj().(*types.Func)
		if !method.Exported() {
			continue
		}
		receiver := name
		if ofValue.Lookup(nil, method.Name()) == nil {
			receiver = "*" + name
		}
		l.add("method (%s) %s%s", receiver, method.Name(), l.signature(method))
	}
}

func TestAPI(t *testing.T) {
	var got []string
	for _, p := range publicPackages(t) {
		l := listing{pkg: p}
		for _, object := range exported(p) {
			l.addObject(object)
		}
		got = append(got, l.lines...)
	}
	slices.Sort(got)
	if *update {
		if err := os.WriteFile("api.txt", []byte(strings.Join(got, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Split(strings.TrimSpace(string(text)), "\n")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the API has changed; if that is meant, run go test ./api -update (-api.txt +code):\n%s", diff)
	}
}

// go doc shows neither the fields nor the methods behind an alias, and a user cannot look up an internal package.
func TestNoAliasHidesAnInternalType(t *testing.T) {
	for _, p := range publicPackages(t) {
		if folder(p.Path()) == "runtime/match" { // only generated code names its aliases
			continue
		}
		for _, object := range exported(p) {
			name, isType := object.(*types.TypeName)
			if !isType || !name.IsAlias() {
				continue
			}
			named, isNamed := types.Unalias(name.Type()).(*types.Named)
			if isNamed && named.Obj().Pkg() != nil && isInternal(named.Obj().Pkg().Path()) {
				t.Errorf("%s.%s is an alias of %s", folder(p.Path()), name.Name(), named)
			}
		}
	}
}
