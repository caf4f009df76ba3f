package lsp

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

const (
	plainMain = `// A part of a machine.
class Part<int width> {
  // How many bits.
  int Width = width;
  Part Next = ?;
}
multiclass Pair<int width> {
  def _lo : Part<width>;
  def _hi : Part<width>;
}
include "parts/Parts.td"
`
	plainParts = `foreach n = [8, 16] in
  defm R#n : Pair<n>;
def Last : Part<R8_lo.Width> { let Next = R16_hi; }
def : Part<width = 1> { let Next = !cast<Part>("R16_hi"); }
`
	parts = "parts/Parts.td"
)

func plainEditor(t testing.TB) *editor {
	e := newEditor(t, map[string]string{"Main.td": plainMain, parts: plainParts}, "")
	e.open(parts)
	return e
}

func TestIncludedFileIsCheckedInItsDescription(t *testing.T) {
	e := plainEditor(t)
	e.expect("as saved", e.diagnostics(parts))
	e.edit(parts, plainParts+"def Bad : Prat<1>;\n")
	e.expect("with a mistake", e.diagnostics(parts), "4:10-14 there is no class named 'Prat'; did you mean 'Part'?")
	e.edit(parts, plainParts)
	e.expect("mended", e.diagnostics(parts))
}

func TestUnsavedEditReachesOtherFiles(t *testing.T) {
	e := newEditor(t, map[string]string{"Main.td": plainMain, parts: plainParts}, "")
	e.open("Main.td")
	e.edit("Main.td", strings.Replace(plainMain, "_lo", "_low", 1))
	e.expect("in the closed file", e.diagnostics(parts), "2:16-21 'R8_lo' is not defined; did you mean 'R8_low'?")
	e.must(e.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id("Main.td")}))
	e.await(parts, func(found []string) bool { return len(found) == 0 })
}

func TestDefinitions(t *testing.T) {
	e := plainEditor(t)
	for excerpt, want := range map[string][]string{
		"Last : Pa‸rt": {"Main.td:1:6-10"},
		"Pair‸<n>":     {"Main.td:6:11-15"},
		"Pair<‸n>":     {"Parts.td:0:8-9"},
		"R#‸n":         {"Parts.td:0:8-9"},
		"R8_‸lo":       {"Main.td:7:6-9", "Parts.td:1:13-17"},
		`"R16‸_hi"`:    {"Main.td:8:6-9", "Parts.td:1:13-17"},
		".Wid‸th":      {"Main.td:3:6-11"},
		"let ‸Next":    {"Main.td:4:7-11"},
		"<wid‸th = 1":  {"Main.td:1:15-20"},
		"[8, 1‸6]":     nil,
	} {
		e.expect(excerpt, places(e.definition(parts, excerpt)), want...)
	}
	e.open("Main.td")
	e.expect("include", places(e.definition("Main.td", "parts/‸Parts")), "Parts.td:0:0-0")
}

func TestReferences(t *testing.T) {
	e := plainEditor(t)
	e.open("Main.td")
	e.expect("a field", e.references(parts, "let ‸Next"), "Parts.td:2:35-39", "Parts.td:3:28-32")
	e.expect("one record", e.references(parts, "R8_‸lo"), "Parts.td:2:16-21")
	e.expect("a def in a multiclass", e.references("Main.td", "def _‸hi"), "Parts.td:2:42-48", "Parts.td:3:48-54")
	e.expect("a defm", e.references(parts, "defm ‸R"), "Parts.td:2:16-21", "Parts.td:2:42-48", "Parts.td:3:48-54")
	e.expect("an argument", e.references("Main.td", "Pair<int ‸width"), "Main.td:7:17-22", "Main.td:8:17-22")
}

func TestSymbols(t *testing.T) {
	e := plainEditor(t)
	e.open("Main.td")
	var got []string
	for _, s := range append(e.outline("Main.td"), e.outline(parts)...) {
		got = append(got, fmt.Sprintf("%s %d-%d has %d", s.Name, s.Range.Start.Line, s.Range.End.Line, len(s.Children)))
	}
	e.expect("outline", got, "Part 1-5 has 3", "Pair 6-9 has 3", "R#n 1-1 has 0", "Last 2-2 has 0", "(anonymous) 3-3 has 0")

	result, err := e.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{Query: "r16"})
	e.must(err)
	text, err := protocol.Marshal(result)
	e.must(err)
	e.expectIn(string(text), `"R16_hi"`, `"R16_lo"`)
}

func TestCompletion(t *testing.T) {
	e := plainEditor(t)
	e.diagnostics(parts)
	for typed, want := range map[string][]string{
		"def X : ‸":                              {"Part"},
		"defm X : Pa‸":                           {"Pair"},
		"def X : Part<R16‸":                      {"R16_hi", "R16_lo"},
		"def X : Part<1> { let ‸":                {"Next", "Width"},
		"def X : Part<{1, 0}> { let W‸":          {"Width"},
		"let Next = ?, W‸":                       {"Width"},
		"def X : Part<Last.N‸":                   {"Next"},
		"class C<Part whole> : Part<whole.‸":     {"Next", "Width"},
		"class C<int amount> { int X = amo‸":     {"amount"},
		"foreach size = [1] in { def : Part<si‸": {"size"},
		"defvar d = (a $left, $right, $l‸":       {"$left"},
		"defvar n = !listr‸":                     {"!listremove"},
		"multic‸":                                {"multiclass"},
		"// Pa‸":                                 nil,
		`defvar s = "Pa‸`:                        nil,
	} {
		e.edit(parts, plainParts+"\n"+strings.Replace(typed, "‸", "", 1))
		e.expect(typed, e.complete(parts, "\n\n"+typed), want...)
	}
}

func TestHalfWrittenText(t *testing.T) {
	e := plainEditor(t)
	e.diagnostics(parts)
	e.edit(parts, "def Half : Part<\n"+plainParts)
	if found := e.diagnostics(parts); len(found) != 1 {
		t.Errorf("one mistake gives %q", found)
	}
	e.expect("in the broken statement", places(e.definition(parts, "Half : Pa‸rt")), "Main.td:1:6-10")
	e.expect("after it", places(e.definition(parts, ".Wid‸th")), "Main.td:3:6-11")

	e.open("Main.td")
	e.edit("Main.td", strings.Replace(plainMain, "= width;", "= ", 1))
	e.expectIn(e.hover(parts, "Last : Pa‸rt"), "A part of a machine.")
}

// Every request must be answered at every stage of typing, and faultLog sees any panic.
func TestEveryPrefix(t *testing.T) {
	e := plainEditor(t)
	e.open("Main.td")
	for name, whole := range map[string]string{"Main.td": plainMain, parts: plainParts} {
		for end := range len(whole) + 1 {
			e.edit(name, whole[:end])
			cursor := whole[:end] + "‸"
			e.hover(name, cursor)
			e.definition(name, cursor)
			e.references(name, cursor)
			e.complete(name, cursor)
			e.outline(name)
			e.format(name)
		}
	}
	e.expect("in the end", e.diagnostics(parts))
}

func TestEncodings(t *testing.T) {
	const text = "\uFEFFclass A; def B : A;\r\ndef C { string s = \"é😀\"; A a  = B; int n = Nope; }\r\n"
	e := newEditor(t, map[string]string{"a b#é.td": text}, "")
	const name = "a b#é.td"
	e.open(name)
	e.expect("after wide characters", e.diagnostics(name), "1:44-48 'Nope' is not defined")
	e.expect("to the line of the mark", places(e.definition(name, "= ‸B;")), name+":0:14-15")
	e.expect("from it", places(e.definition(name, ": ‸A;")), name+":0:7-8")
	edits := e.format(name)
	if len(edits) != 1 || edits[0].Range.End != (protocol.Position{Line: 2}) {
		t.Fatalf("the edits are %v", edits)
	}
	formatted := edits[0].NewText
	if !strings.HasPrefix(formatted, "\uFEFFclass") || strings.Count(formatted, "\n") != strings.Count(formatted, "\r\n") || strings.Contains(formatted, "a  =") {
		t.Errorf("formatting gives %q", formatted)
	}
	e.edit(name, formatted)
	if edits := e.format(name); len(edits) > 0 {
		t.Errorf("formatting again gives %v", edits)
	}
}

func TestHugeRecord(t *testing.T) {
	e := newEditor(t, map[string]string{"a.td": "def Huge { list<list<int>> All = !listsplat(!listsplat(0, 10000), 10000); }"}, "")
	e.open("a.td")
	e.expectIn(e.hover("a.td", "‸Huge"), "MB; `tdgen records` prints them")
}

func TestTextInNoFile(t *testing.T) {
	e := newEditor(t, nil, "")
	e.texts["untitled:1"] = "def A : B;"
	e.open("untitled:1")
	e.expect("diagnostics", e.diagnostics("untitled:1"), "0:8-9 there is no class named 'B'")
	if _, err := e.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.at("closed.td", "‸")}); err == nil {
		t.Error("a file that is not open has a hover")
	}
}

func TestIncludeFolders(t *testing.T) {
	files := map[string]string{
		"include/lib/Base.td": "class Base;\n",
		"src/Main.td":         "include \"lib/Base.td\"\ninclude \"Defs.td\"\n",
		"src/Defs.td":         "#ifdef ON\ndef A : Base { int x = Missing; }\n#endif\n",
	}
	const missing = "1:23-30 'Missing' is not defined"
	t.Run("settings", func(t *testing.T) {
		e := newEditor(t, files, `{"defines": ["ON"]}`)
		e.open("src/Defs.td")
		e.expectIn(strings.Join(e.diagnostics("src/Main.td"), "\n"), "cannot find the included file 'lib/Base.td'")
		settings := protocol.LSPAny(`{"tdgen": {"includeDirs": ["include"], "defines": ["ON"]}}`)
		e.must(e.DidChangeConfiguration(t.Context(), &protocol.DidChangeConfigurationParams{Settings: settings}))
		e.expect("then", e.await("src/Defs.td", func(found []string) bool { return len(found) > 0 }), missing)
	})
	t.Run("database", func(t *testing.T) {
		files["build/"+databaseName] = "--- !FileInfo:\n  filepath: \"../src/Other.td\"\n  includes: \"\"\n" +
			"--- !FileInfo:\n  filepath: \"../src/Main.td\"\n  includes: \"../src;../include\"\n"
		e := newEditor(t, files, `{"defines": ["ON"]}`)
		e.open("src/Defs.td")
		e.expect("diagnostics", e.diagnostics("src/Defs.td"), missing)
		e.expect("definition", places(e.definition("src/Defs.td", "‸Base")), "Base.td:0:6-10")
	})
}

func TestTarget(t *testing.T) {
	const rules = `// Doubling is a shift.
def double : Combine<(add $x, $x), (shl $x, 1)>, When<(ugt (width $x), 1)>;
def : Pat<(sub i64:$a, (neg $b)), (ADD $a, $b)>;
`
	e := newEditor(t, map[string]string{"Mine.td": "include \"RISCV.td\"\ninclude \"Rules.td\"\n", "Rules.td": rules}, "")
	e.open("Rules.td")
	e.expectIn(e.hover("Rules.td", "‸ADD"), "add $d, $a, $b", "|0000000|b{4-0}|a{4-0}| 000 |d{4-0}|0110011|", "Verdict: **proved**")
	e.expectIn(e.hover("Rules.td", "‸double"), "Doubling is a shift.", "`$x` any integer type", "combines for `add`", "dag Result = (shl $x, 1);")
	e.expectIn(e.hover("Rules.td", "‸def :"), "Rank: 1 of", "patterns for `sub` at i64")
	e.expectIn(e.hover("Rules.td", "neg $‸b"), "`$b`: i64")
	e.expectIn(e.hover("Rules.td", "‸shl"), "A shift by the width or more gives poison.")

	// The editor can open a built-in file, and go on from there.
	location := e.definition("Rules.td", "‸Combine")[0]
	path := location.URI.FsPath()
	text, err := os.ReadFile(path)
	e.must(err)
	e.expectIn(strings.Split(string(text), "\n")[location.Range.Start.Line], "class Combine<")
	e.texts[path] = string(text)
	e.open(path)
	e.expectIn(strings.Join(e.references(path, "class ‸Combine<"), " "), "Rules.td:1:13-20")

	e.edit("Rules.td", "def : Pat<(sub i64:$a, $b), (SUB $a, $c)>;\n")
	e.expectIn(strings.Join(e.diagnostics("Rules.td"), "\n"), "0:0-3 ", "$c")

	e.edit("Rules.td", "def wrong : Combine<(mul $x, 3), (shl $x, 1)>;\n")
	refuted := e.await("Rules.td", func(found []string) bool { return len(found) > 0 })
	e.expectIn(strings.Join(refuted, "\n"), "0:4-9 wrong is wrong: ", "for example\n", "$x = ")
	e.expectIn(e.hover("Rules.td", "‸wrong"), "Verdict: **refuted**")
}

// BenchmarkEdit times the way from a key to the findings of check, in the largest description.
func BenchmarkEdit(b *testing.B) {
	path := testtool.Path(b, "targets/X86/Arithmetic.td")
	text, err := os.ReadFile(path)
	e := newEditor(b, nil, "")
	e.must(err)
	e.texts[path] = string(text)
	e.open(path)
	e.expect("as saved", e.diagnostics(path))
	for b.Loop() {
		e.edit(path, e.texts[path]+"\n")
		e.diagnostics(path)
	}
}
