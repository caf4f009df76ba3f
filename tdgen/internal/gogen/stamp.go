package gogen

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/targets"
)

// Generated code is only good for the runtime of its own generator. So the generator hashes
// itself, and writes the hash into a type, both in the runtime and in each target's package:
//
//	var Generator struct{ Stale bool `fix:"run go generate" stamp:"1a2b"` }     // the runtime
//	var _ struct{ Stale bool `fix:"run go generate" stamp:"9f8e"` } = stamp.Generator
//
// Where the hashes differ the assignment does not compile, and the error quotes the remedy.

const stampPath = opPath + "/stamp"

// stampFile sorts before all others, since the compiler gives up after ten errors.
const stampFile = "0_stamp.go"

//go:embed *.go
var ownSource embed.FS

// stamp hashes this package, the prelude and the shape of the tables.
var stamp = sync.OnceValue(func() string {
	hash := sha256.New()
	writeSources(hash, ownSource, "*.go")
	writeSources(hash, targets.FS, "prelude/*.td")
	writeShape(hash, reflect.TypeFor[target.Description]())
	return fmt.Sprintf("%.8x", hash.Sum(nil))
})

func writeSources(w io.Writer, embedded fs.FS, pattern string) {
	names, _ := fs.Glob(embedded, pattern) // embedded files cannot fail
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			text, _ := fs.ReadFile(embedded, name)
			w.Write(bytes.ReplaceAll(text, []byte("\r"), nil))
		}
	}
}

func writeShape(w io.Writer, t reflect.Type) {
	fmt.Fprintln(w, t, t.Kind())
	switch t.Kind() {
	case reflect.Slice, reflect.Array:
		writeShape(w, t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			fmt.Fprintln(w, field.Name)
			writeShape(w, field.Type)
		}
	}
}

func stampType() jen.Code {
	return jen.Struct(jen.Id("Stale").Bool().Tag(map[string]string{"fix": "run go generate", "stamp": stamp()}))
}

func declareStamp(f *jen.File) {
	f.PackageComment("Package stamp keeps code from compiling that another version of tdgen generated.")
	f.Comment("Generator has a type that differs from version to version. Only generated code uses it.")
	f.Var().Id("Generator").Add(stampType())
}

func requireStamp(f *jen.File) {
	f.Comment("If this does not compile, another version of tdgen wrote this package: run go generate.")
	f.Var().Id("_").Add(stampType()).Op("=").Qual(stampPath, "Generator")
}
