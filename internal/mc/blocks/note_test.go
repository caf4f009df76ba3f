package blocks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPack(t *testing.T) {
	for document, want := range map[string]string{
		"---\nb: 1\na: [true, -1, 200, x]\n...\n": "\x82\xa1a\x94\xc3\xff\xcc\xc8\xa1x\xa1b\x01",
		"- .name: !str \"12\"\n":                  "\x91\x81\xa5.name\xa212",
		`a: !str "\x3b\"\\\n\u00e9"`:              "\x81\xa1a\xa6;\"\\\n\u00e9",
		"a: !str true":                            "\x81\xa1a\xa4true",
		`a: !str ""`:                              "\x81\xa1a\xa0",
		"a: []":                                   "\x81\xa1a\x90",
	} {
		got, fault := Pack(document)
		if fault != nil {
			t.Errorf("%q: %v", document, fault)
		} else if diff := cmp.Diff(want, string(got)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", document, diff)
		}
	}
}

func TestPackRefuses(t *testing.T) {
	const otherType = "expected a map, a list, a string, an integer or a boolean"
	for document, want := range map[string]DocumentError{
		"":                {1, 1, "expected one YAML document, but found 0"},
		"a: 1\n---\nb: 2": {1, 1, "expected one YAML document, but found 2"},
		"a: \xff":         {1, 1, "the document is not UTF-8"},
		"a: 1\nb: 1.5":    {2, 4, otherType},
		"a: &b 1":         {1, 4, otherType},
		"1: 2":            {1, 1, "expected a string as the key"},
		"a: 1\na: 2":      {2, 1, `mapping key "a" already defined at [1:1]`},
	} {
		_, got := Pack(document)
		if diff := cmp.Diff(&want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", document, diff)
		}
	}
}

func TestLimits(t *testing.T) {
	keys := func(n int) (text string) {
		for i := range n {
			text += fmt.Sprintf("k%d:\n- a: [1]\n  b: {c: 1}\n", i)
		}
		return text
	}
	for name, c := range map[string]struct {
		limit    int
		document func(n int) string
	}{
		"brackets": {maxDepth, func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }},
		"dashes":   {maxDepth, func(n int) string { return strings.Repeat("- ", n) + "a" }},
		"keys":     {maxKeys, keys},
		"long key": {maxKeyBytes, func(n int) string { return strings.Repeat("k", n) + ": 1" }},
	} {
		if _, fault := Pack(c.document(c.limit)); fault != nil {
			t.Errorf("%s: %v", name, fault)
		}
		if _, fault := Pack(c.document(c.limit + 1)); fault == nil || !strings.Contains(fault.Message, "at most") {
			t.Errorf("%s: got %v beyond the limit", name, fault)
		}
	}
}

func FuzzPack(f *testing.F) {
	f.Add("---\nk:\n  - .name: !str \"a\\x3b\"\n    .args:\n      - .size: 8\nv: [1, {a: true}]\n...\n")
	f.Fuzz(func(t *testing.T, document string) {
		if packed, fault := Pack(document); (fault == nil) == (len(packed) == 0) {
			t.Errorf("got %q and the fault %v", packed, fault)
		}
	})
}

func BenchmarkPack(b *testing.B) {
	document := "kernels:\n" + strings.Repeat("  - .offset: 8\n    .size: 8\n    .kind: buffer\n", 1000)
	b.SetBytes(int64(len(document)))
	for b.Loop() {
		if _, fault := Pack(document); fault != nil {
			b.Fatal(fault)
		}
	}
}
