package finish

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/codegen/flow"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/emit"
	"github.com/tdgen/tdgen/internal/mc/printer"
	. "github.com/tdgen/tdgen/internal/test/mirtest"
)

type graph = [][]mir.BlockID

// listing finishes a function and returns its body on one line. Blocks that fill leaves open get a terminator.
func listing(t *testing.T, style Style, succs graph, fill func(Builder)) string {
	b := NewBuilder(New(style), succs)
	b.Slots = []module.Slot{{Size: 8, Align: 8}, {Size: 8, Align: 8}, {Size: 64, Align: 8}}
	fill(b)
	for _, id := range b.Order {
		if b.Terminator(&b.Blocks[id]) == nil {
			b.End(id, A)
		}
	}
	new(flow.Flow).Prepare(b.Function, true)
	new(Finisher).Run(b.Function, true)
	if err := b.Verify(true); err != nil {
		t.Fatal(err)
	}
	p := printer.New(b.Machine.Description, b.Scope.Module)
	new(emit.Emitter).Function(p, b.Function)
	_, text, _ := strings.Cut(string(p.Text), "f:\n")
	text, _, _ = strings.Cut(text, "\n\t.size")
	return strings.NewReplacer("\n\t", "; ", "\n", "; ", "\t", " ", ".LBB0_", "L").Replace(strings.TrimSpace(text))
}

func TestListings(t *testing.T) {
	pushes := Styles[0]
	links := Style{}
	single := graph{{}}
	for _, c := range []struct {
		name  string
		style Style
		succs graph
		fill  func(Builder)
		want  string
	}{
		{"red zone", pushes, single, func(b Builder) { b.Add(0, Store, A, 0) }, "store a, -8[stack]; return"},
		{"pushes", pushes, single, func(b Builder) { b.Add(0, mir.Copy, E, A); b.Add(0, Call) }, "push e; move e, a; call; pop e; return"},
		{"link", links, single, func(b Builder) { b.Add(0, Call) },
			"offset stack, stack, -16; store link, 8[stack]; call; load link, 8[stack]; offset stack, stack, 16; return"},
		{"frame pointer", links, single, func(b Builder) { b.UsesFramePointer = true },
			"offset stack, stack, -16; store link, 8[stack]; store h, [stack]; move h, stack; " +
				"load link, 8[stack]; load h, [stack]; offset stack, stack, 16; return"},
		{"small slots near the base", links, single, func(b Builder) { b.Add(0, Store, A, 0); b.Add(0, Store, B, 2) },
			"offset stack, stack, -80; store a, 8[stack]; store b, 16[stack]; offset stack, stack, 80; return"},
		{"tail call", pushes, single, func(b Builder) { b.Add(0, Const, E, 1); b.Add(0, TailCall, E) },
			"push e; const e, $1; move a, e; pop e; tail a"},
		{"needless moves", pushes, single, func(b Builder) {
			b.Add(0, mir.Copy, A, A)
			b.Add(0, mir.Copy, B, A)
			b.Add(0, mir.Copy, A, B)
			b.Add(0, Store, A, 0)
			b.Add(0, Load, B, 0)
		}, "move b, a; store a, -8[stack]; return"},
		{"shorter forms", pushes, single, func(b Builder) {
			b.Add(0, Add, A, B, A)
			b.Add(0, Compare, A, B)
			b.Add(0, Add, C, C, B)
			b.Add(0, SetIf, D, Less)
			b.Add(0, Compare, A, B)
			b.Add(0, SetIf, C, NotLess)
		}, "addto a, b; compare a, b; add c, c, b; set d, less; set c, notless; return"},
		{"cleanup", pushes, single, func(b Builder) { b.Add(0, Dirty, W) }, "dirty w; clean; return"},
		{"rotated loop", pushes, graph{{1}, {2, 3}, {1}, {}}, func(b Builder) {
			for range maxBranchTail {
				b.Add(1, Print, A)
			}
			b.Add(2, Print, B)
		}, "jump L1; .p2align 4; L2:; print b; L1:; print a; print a; print a; print a; ifodd a, L2; return"},
		{"cold block last", pushes, graph{{2, 1}, {}, {}}, func(b Builder) { b.Add(1, Print, B); b.Add(1, mir.Unreachable) },
			"ifeven a, L1; return; L1:; print b"},
		{"no opposite", pushes, graph{{2, 1}, {}, {}}, func(b Builder) { b.Add(0, BranchRarely, A); b.Add(1, Print, B); b.Add(1, mir.Unreachable) },
			"rarely a, L2; print b; L2:; return"},
		{"frameless path", pushes, graph{{1, 2}, {2}, {}}, func(b Builder) { b.Add(1, Const, E, 1); b.Add(1, Call) },
			"ifodd a, L1; return; L1:; push e; const e, $1; call; pop e; return"},
		{"copied dispatch", pushes, graph{{1}, {2, 3, 4}, {1}, {1}, {}}, func(b Builder) { b.Add(2, Print, B); b.Add(3, Print, C) },
			"dispatch a; L2:; print b; dispatch a; L3:; print c; dispatch a; L4:; return"},
	} {
		if diff := cmp.Diff(c.want, listing(t, c.style, c.succs, c.fill)); diff != "" {
			t.Errorf("%s: (-want +got)\n%s", c.name, diff)
		}
	}
}

func TestShortDispatchIsAlignedTwiceAsFar(t *testing.T) {
	interpreter := graph{{1}, {2, 3}, {4, 5, 6, 7, 8}, {}, {1}, {1}, {1}, {1}, {1}}
	for length, want := range map[int]string{maxBranchTail: ".p2align 5; L1:", tinyLoop: ".p2align 4; L1:"} {
		got := listing(t, Styles[0], interpreter, func(b Builder) {
			for range length {
				b.Add(1, Print, A)
			}
			for handler := mir.BlockID(4); handler <= 8; handler++ {
				b.Add(handler, Const, B, mir.Reg(handler))
			}
		})
		if !strings.Contains(got, want) {
			t.Errorf("with %d instructions before the check, %q lacks %q", length, got, want)
		}
	}
}

func TestFrameBeyondReach(t *testing.T) {
	defer func() {
		want := &module.Error{Message: "a stack frame of more than 2047 bytes is not supported"}
		if got, _ := recover().(*module.Error); !cmp.Equal(want, got) {
			t.Errorf("got %v, want %v", got, want)
		}
	}()
	listing(t, Style{}, graph{{}}, func(b Builder) { b.Slots[0].Size = MaxDisplacement; b.Add(0, Store, A, 0) })
}

func TestLabelsSurvive(t *testing.T) {
	got := listing(t, Styles[0], graph{{1, 2}, {3}, {3}, {}}, func(b Builder) {
		b.Add(0, Dispatch, A)
		for i, name := range []string{"one", "two"} {
			b.Scope.Module.Symbols = append(b.Scope.Module.Symbols, module.Symbol{Name: name, Linkage: module.Private})
			b.Blocks[1+i].Label = module.SymbolID(2 + i)
		}
	})
	if diff := cmp.Diff("dispatch a; .Ltwo:; .Lone:; return", got); diff != "" {
		t.Error(diff)
	}
}
