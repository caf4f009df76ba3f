package alias_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/core/alias"
	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/test/dagtest"
)

const addresses = `
@a = global [4 x i32] zeroinitializer, align 16
@b = global i32 0
define void @f(ptr %p, ptr %q, ptr noalias %own, i64 %i, i32 %n) {
  %slot = alloca i64
  %integer = inttoptr i64 %i to ptr
  %p2 = getelementptr i8, ptr %p, i64 2
  %p4 = getelementptr i8, ptr %p, i64 4
  %j = add i64 %i, 1
  %pi = getelementptr i32, ptr %p, i64 %i
  %pj = getelementptr i32, ptr %p, i64 %j
  %ai = getelementptr i32, ptr @a, i64 %i
  %exact = add nsw i32 %n, 1
  %wraps = add i32 %n, 2
  %pn = getelementptr i32, ptr %p, i32 %n
  %pexact = getelementptr i32, ptr %p, i32 %exact
  %pwraps = getelementptr i32, ptr %p, i32 %wraps
`

func TestRelations(t *testing.T) {
	type relation struct{ MayOverlap, Contains bool }
	apart := relation{}
	mayOverlap := relation{MayOverlap: true}
	contains := relation{MayOverlap: true, Contains: true}
	for _, c := range []struct {
		first, second string
		want          relation
	}{
		{"i32 0, ptr %p", "i32 0, ptr %p4", apart},
		{"i32 0, ptr %p", "i32 0, ptr %p2", mayOverlap},
		{"i32 0, ptr %p", "i16 0, ptr %p2", contains},
		{"i32 0, ptr %p", "i32 0, ptr %q", mayOverlap},
		{"i32 0, ptr %p", "i32 0, ptr %own", apart},
		{"i32 0, ptr %p", "i32 0, ptr %slot", apart},
		{"i32 0, ptr %slot", "i32 0, ptr %integer", mayOverlap},
		{"i32 0, ptr @a", "i32 0, ptr @b", apart},
		{"i32 0, ptr %ai", "i32 0, ptr @b", mayOverlap},
		{"i32 0, ptr %pi", "i32 0, ptr %pj", apart},
		{"i64 0, ptr %pi", "i32 0, ptr %pj", contains},
		{"i32 0, ptr %pn", "i32 0, ptr %pexact", apart},
		{"i32 0, ptr %pn", "i32 0, ptr %pwraps", mayOverlap},
	} {
		g := dagtest.Read(t, addresses+"store "+c.first+"\nstore "+c.second+"\nret void\n}")
		var stores []alias.Location
		for v := g.First(g.Entry); !g.IsHead(v); v = g.Nodes[v].Next {
			if dag.IsStore(g.Code(v)) {
				stores = append(stores, alias.Of(g, v))
			}
		}
		got := relation{stores[0].MayOverlap(&stores[1]), stores[0].Contains(&stores[1])}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s and %s (-want +got):\n%s", c.first, c.second, diff)
		}
	}
}
