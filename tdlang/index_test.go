package tdlang_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/tdlang"
)

func indexOf(ctx context.Context, text string) (*tdlang.Index, error) {
	return tdlang.Config{FS: fstest.MapFS{"a.td": {Data: []byte(text)}}}.Index(ctx, "a.td")
}

const indexed = `class Later;
class Box<int n> { int n2 = n; list<Later> Items = []; }
class Later { int Size = 0; }
let Size = 1 in def One : Later;
def Broken : Box<;
multiclass M<Box b> { def _x : Box<!foldl(0, b.Items, sum, item, !add(sum, item.Size))>; }
defm A : M<Box<1>>;
foreach One = [1] in def B#One : Box<One> { defvar v = A_x.n2; let n2 = v; }
`

func TestIndexResolvesNames(t *testing.T) {
	index, err := indexOf(t.Context(), indexed)
	if err != nil {
		t.Fatal(err)
	}
	got := map[int]string{}
	for _, ref := range index.References {
		if name := ref.Pos.Text[ref.Pos.Column-1:][:ref.Length]; !ref.Declares() {
			got[ref.Pos.Line] += fmt.Sprintf("%s@%d ", name, ref.Symbol.Pos.Line)
		}
	}
	want := map[int]string{
		1: "Later@3 ",
		2: "n@2 Later@3 ",
		4: "Later@3 Size@3 ",
		6: "Box@2 Box@2 b@6 Items@2 sum@6 item@6 Size@3 ",
		7: "M@6 Box@2 ",
		8: "One@8 Box@2 One@8 A_x@6 n2@2 n2@2 v@8 ",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("uses by line (-want +got):\n%s", diff)
	}
	if len(index.Errors) != 1 || index.Errors[0].Pos.Line != 5 {
		t.Errorf("the errors are:\n%v", index.Errors)
	}
}

func TestIndexGoesOnWhereEvaluationGivesUp(t *testing.T) {
	index, err := indexOf(t.Context(), strings.Repeat("def : Missing;\n", 50)+"// The last.\nclass Last; // Really.\n")
	if err != nil {
		t.Fatal(err)
	}
	if found := index.Lookup("Last"); len(found) != 1 || found[0].Symbol.Comment() != "The last.\nReally." {
		t.Errorf("Last is %v", found)
	}
}

func TestIndexIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := indexOf(ctx, indexed); err != context.Canceled {
		t.Errorf("the error is %v", err)
	}
}

func FuzzIndex(f *testing.F) {
	for cut := range len(indexed) {
		f.Add(indexed[:cut] + indexed[min(cut+3, len(indexed)):])
	}
	f.Fuzz(func(t *testing.T, text string) {
		index, err := indexOf(t.Context(), text)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := (tdlang.Config{FS: fstest.MapFS{"a.td": {Data: []byte(text)}}}).Load("a.td"); (err == nil) != (len(index.Errors) == 0) {
			t.Errorf("Load gives %v, but the index has %v", err, index.Errors)
		}
		for _, ref := range index.References {
			ref.Symbol.Comment()
			if s := ref.Symbol; s.Kind != tdlang.FileSymbol && !strings.Contains(s.Source(), s.Name) {
				t.Errorf("the source of %q is %q", s.Name, s.Source())
			}
		}
	})
}
