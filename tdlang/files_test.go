package tdlang_test

import (
	"encoding/binary"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tdgen/tdgen/tdlang"
)

const cleanFile = `#ifndef GUARD
#define GUARD
// A comment.
class C<int n> {
  int N = n; /* Another. */
  code Body = [{ one
two }];
}
def a : C<1>;
#endif
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := printed(t, mustRead(t, cleanFile))
	for form, text := range map[string]string{
		"byte-order mark":  "\uFEFF" + cleanFile,
		"CRLF":             strings.ReplaceAll(cleanFile, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(cleanFile, "\n", "\r"),
		"tabs":             strings.NewReplacer("  ", "\t", " GUARD", "\tGUARD\t").Replace(cleanFile),
		"UTF-8 comments":   strings.NewReplacer("A comment", "注釈 “é” 🙂", "Another", "\u00A0\u2028").Replace(cleanFile),
		"Latin-1 comments": strings.NewReplacer("A comment", "caf\xE9 \x00", "Another", "\xFF\xFE").Replace(cleanFile),
		"no final newline": strings.TrimSuffix(cleanFile, "\n"),
		"final comment":    cleanFile + "// The end",
	} {
		t.Run(form, func(t *testing.T) {
			equal(t, want, printed(t, mustRead(t, text)))
			d, err := tdlang.Config{FS: files(map[string]string{"main.td": `include "in.td"`, "in.td": text})}.Load("main.td")
			if err != nil {
				t.Fatal(err)
			}
			equal(t, want, printed(t, d))
		})
	}
}

func TestPositionsIgnoreTheMarkAndCR(t *testing.T) {
	_, err := read("\uFEFFdef a : X;\r\ndef b : Y;\r\n")
	list := diagnostics(t, err)
	equal(t, tdlang.Pos{File: "test.td", Line: 1, Column: 9, Text: "def a : X;"}, list[0].Pos)
	equal(t, tdlang.Pos{File: "test.td", Line: 2, Column: 9, Text: "def b : Y;"}, list[1].Pos)
}

func TestUTF16IsNamed(t *testing.T) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		for _, mark := range []string{"", "\uFEFF"} {
			var text []byte
			for _, unit := range utf16.Encode([]rune(mark + cleanFile)) {
				text = order.AppendUint16(text, unit)
			}
			_, err := read(string(text))
			equal(t, []string{"test.td:1:1: this file is encoded as UTF-16; save it as UTF-8"}, summary(t, err))
		}
	}
}

func TestEmptyFile(t *testing.T) {
	equal(t, 0, len(mustRead(t, "").Defs()))
}

func TestIncludeOrder(t *testing.T) {
	fsys := files(map[string]string{
		"src/main.td": `include "a.td" include "b.td" include "c.td" include "lib/d.td"`,
		"a.td":        "def root;", "one/a.td": "def wrong;",
		"one/b.td": "def first;", "two/b.td": "def wrong;", "src/b.td": "def wrong;",
		"src/c.td": "def nearby;",
	})
	library := files(map[string]string{"c.td": "def wrong;", "lib/d.td": `include "e.td"`, "lib/e.td": "def embedded;"})
	config := tdlang.Config{FS: fsys, IncludeDirs: []string{"one", "two"}, Fallbacks: []fs.FS{library}}
	d, err := config.Load("src/main.td")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{"root", "first", "nearby", "embedded"}, names(d.Defs()))
	equal(t, []string{"a.td", "one/b.td", "src/c.td"}, d.Includes())
}

func TestOwnFilesComeBeforeFallbacksAtAnyDepth(t *testing.T) {
	library := files(map[string]string{
		"lib/all.td": `include "lib/a.td" include "b.td"`, "lib/a.td": "def wrong;", "lib/b.td": "def wrong;",
		"cpu/outer.td": "def wrong;", "cpu/inner.td": "def wrong;", "cpu.td": "def wrong;",
	})
	fsys := files(map[string]string{
		"src/main.td": `include "lib/all.td" include "cpu.td"`, "src/lib/a.td": "def a;", "src/lib/b.td": "def b;",
		"src/cpu.td": `include "cpu/outer.td"`, "src/cpu/outer.td": `include "cpu/inner.td"`, "src/cpu/inner.td": "def inner;",
		"src/wrapper.td": `include "copy/cpu.td"`, "src/copy/cpu.td": `include "cpu/outer.td"`,
		"src/copy/cpu/outer.td": `include "cpu/inner.td"`, "src/copy/cpu/inner.td": "def copied;",
	})
	for _, test := range []struct {
		path     string
		noNearby bool
		want     []string
	}{
		{"src/main.td", false, []string{"a", "b", "inner"}},
		{"src/main.td", true, []string{"a", "b", "inner"}},
		{"src/wrapper.td", false, []string{"copied"}},
	} {
		d, err := tdlang.Config{FS: fsys, Fallbacks: []fs.FS{library}, NoNearbyIncludes: test.noNearby}.Load(test.path)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, test.want, names(d.Defs()))
	}
}

func TestIncludesThatDoubleAreRefused(t *testing.T) {
	texts := map[string]string{"0.td": ""}
	for i := range 40 {
		texts[fmt.Sprint(i+1, ".td")] = strings.Repeat(fmt.Sprintf(`include "%d.td" `, i), 2)
	}
	_, err := tdlang.Config{FS: files(texts)}.Load("40.td")
	equal(t, "files are included more often than the limit of 50,000 times", diagnostics(t, err)[0].Message)
}

func TestIncludeMistakes(t *testing.T) {
	fsys := files(map[string]string{
		"cycle.td": `include "back.td"`, "back.td": `include "./cycle.td"`,
		"typo.td":     `include "cycel.td"`,
		"src/main.td": `include "near.td"`, "src/near.td": "",
	})
	for path, want := range map[string][]string{
		"cycle.td":    {"back.td:1:9: include cycle: './cycle.td' includes itself", "  cycle.td:1:9: in the file included here"},
		"typo.td":     {"typo.td:1:9: cannot find the included file 'cycel.td'; did you mean 'cycle.td'?"},
		"src/main.td": {"src/main.td:1:9: cannot find the included file 'near.td'; add 'src' to the include directories (-I)"},
		"absent.td":   {": cannot read 'absent.td': file does not exist"},
		"src":         {": cannot read 'src': it is a folder"},
	} {
		_, err := tdlang.Config{FS: fsys, NoNearbyIncludes: true}.Load(path)
		equal(t, want, summary(t, err))
	}
}

func TestGuardedFilesMayIncludeEachOther(t *testing.T) {
	d, err := tdlang.Config{Defines: []string{"WITH_B"}, FS: files(map[string]string{
		"a.td": "#ifndef A\n#define A\ninclude \"b.td\"\ndef a;\n#endif",
		"b.td": "include \"a.td\"\n#ifdef WITH_B\ndef b;\n#endif",
	})}.Load("a.td")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{"b", "a"}, names(d.Defs()))
}

func TestRepeatedIncludesCountUnlessGuarded(t *testing.T) {
	megabyte := "//" + strings.Repeat("x", 1<<20) + "\n"
	config := tdlang.Config{FS: files(map[string]string{"open.td": megabyte, "guarded.td": "#ifndef G\n#define G\n" + megabyte + "#endif"})}
	if _, err := config.Read("test.td", strings.NewReader(strings.Repeat(`include "guarded.td" `, 70))); err != nil {
		t.Error(err)
	}
	_, err := config.Read("test.td", strings.NewReader(strings.Repeat("include \"open.td\"\n", 70)))
	equal(t, []string{"test.td:64:9: the source is larger than the limit of 64 MB"}, summary(t, err))
}

func TestRunawayInputIsRefused(t *testing.T) {
	for _, test := range []struct{ text, message string }{
		{"class A : A;", "cannot derive from itself"},
		{"class A; class B : A; class A : B;", "cannot derive from itself"},
		{"class A<int i> { int X = A<!add(i, 1)>.X; } def a : A<0>;", "recursion limit of 10,000"},
		{"class A<int i> { A X = A<i>; } def a : A<0>;", "recursion limit of 10,000"},
		{"defvar l = !range(1000000000);", "limit of 10,000,000"},
		{"defvar l = !listsplat(0, 1000000000);", "limit of 10,000,000"},
		{"defvar l = [0]; defvar m = l[0...1000000000];", "limit of 10,000,000"},
		{"def a { bits<1000000000> B; }", "limit of 10,000,000"},
		{"foreach i = 0...1000000000 in def;", "limit of 10,000,000"},
		{"foreach i = 0...9999 in foreach j = 0...9999 in def;", "limit of 10,000,000"},
		{"foreach i = 0...2999 in foreach j = 0...2999 in def;", "limit of 2,000,000"},
		{"defvar l = !range(9999); defvar m = !foreach(i, l, !foreach(j, l, !add(i, j)));", "limit of 10,000,000"},
		{`defvar s = !foldl("x", !range(40), s, i, s # s);`, "limit of 64 MB"},
		{"def op; defvar d = !foldl((op), !range(60), d, i, (op d, d));", "limit of 8 MB"},
		{"class C<int n> { int X = !foldl(n, !range(60), x, i, !add(x, x)); }", "limit of 1024 MB"},
		{"defvar l = " + strings.Repeat("[", 2000), "limit of 1,000"},
		{"def a { " + strings.Repeat("list<", 2000), "limit of 1,000"},
		{strings.Repeat("if 1 then {", 2000), "limit of 1,000"},
		{strings.Repeat(" ", 64<<20+1), "limit of 64 MB"},
	} {
		_, err := read(test.text)
		if list := diagnostics(t, err); len(list) != 1 || !strings.Contains(list[0].Message, test.message) {
			t.Errorf("%.80s\nwant one error with %q, got\n%v", test.text, test.message, err)
		}
	}
}
