package tdlang_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/tdlang"
)

var update = flag.Bool("update", false, "rewrite testdata/*.records")

func samples(t testing.TB) []string {
	t.Helper()
	paths := testtool.Glob(t, "testdata/*.td")
	return paths
}

func TestRecords(t *testing.T) {
	for _, path := range samples(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			d, err := tdlang.Config{}.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			got, golden := printed(t, d), strings.TrimSuffix(path, ".td")+".records"
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(golden)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, string(want), got)
		})
	}
}

func TestRecordsMatchLLVM(t *testing.T) {
	oracle, headers := tblgen(t), llvmHeaders(t)
	large := filepath.Join(t.TempDir(), "large.td")
	if err := os.WriteFile(large, []byte(largeTarget(1)), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, path := range append(samples(t), large, filepath.Join(headers, "llvm/Frontend/OpenMP/OMP.td")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			d, err := tdlang.Config{IncludeDirs: []string{headers}}.Load(path)
			if err != nil {
				t.Fatal(err)
			}
			equal(t, testtool.Run(t, oracle, "-I", headers, path), printed(t, d))
			var dump bytes.Buffer
			if err := d.WriteJSON(&dump); err != nil {
				t.Fatal(err)
			}
			equal(t, canonical(t, testtool.Run(t, oracle, "--dump-json", "-I", headers, path)), canonical(t, dump.String()))
		})
	}
}

// canonical respells JSON with sorted keys, so that only its data counts.
func canonical(t *testing.T, text string) string {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var data any
	if err := decoder.Decode(&data); err != nil {
		t.Fatal(err)
	}
	sorted, err := json.MarshalIndent(data, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(sorted)
}

func TestJSONEscapesAnyBytes(t *testing.T) {
	var dump bytes.Buffer
	if err := mustRead(t, "def a { dag D = (a [{\"\\\x01\xFF\né}]); }").WriteJSON(&dump); err != nil {
		t.Fatal(err)
	}
	var got struct {
		A struct {
			D struct {
				Args      [][]string
				Printable string
			}
		}
	}
	if err := json.Unmarshal(dump.Bytes(), &got); err != nil {
		t.Fatal(err)
	}
	const text = "\"\\\x01\uFFFD\né"
	equal(t, [][]string{{text, ""}}, got.A.D.Args)
	equal(t, "(a [{"+text+"}])", got.A.D.Printable)
}

func TestWritingReportsAFailedWriter(t *testing.T) {
	closed, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	closed.Close()
	d := mustRead(t, largeTarget(1))
	if d.WriteText(closed) == nil || d.WriteJSON(closed) == nil {
		t.Error("writing to a closed file succeeded")
	}
}
