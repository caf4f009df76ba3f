package robust

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

const producers = "testdata/producers/"

// checkOutput compiles the modules with and without optimization, links them with the libraries, and runs them.
func checkOutput(t *testing.T, want string, modules []string, libraries ...string) {
	t.Helper()
	for _, unoptimized := range []bool{false, true} {
		var objects []string
		for _, module := range modules {
			source, err := os.ReadFile(module)
			if err != nil {
				t.Fatal(err)
			}
			objects = append(objects, assemble(t, string(source), driver.Options{Unoptimized: unoptimized}))
		}
		program := filepath.Join(t.TempDir(), "got")
		testtool.Run(t, testtool.Need(t, "gcc"), slices.Concat(objects, libraries, []string{"-lm", "-o", program})...)
		if diff := cmp.Diff(want, testtool.Run(t, program)); diff != "" {
			t.Errorf("unoptimized %v (-want +got):\n%s", unoptimized, diff)
		}
	}
}

func TestOlderSpellings(t *testing.T) {
	testtool.NeedFeatures(t)
	checkOutput(t, "11 3 4 6 1 0\n", []string{producers + "typed_pointers.ll"})
	checkOutput(t, "9 4 40 0 73\n", []string{producers + "opaque_pointers.ll"})
}

// The newest clang is needed. The older ones are tried where they are installed.
func TestClangs(t *testing.T) {
	clangs := []string{testtool.Need(t, "clang")}
	for version := 14; version < 22; version++ {
		if path, err := exec.LookPath(fmt.Sprint("clang-", version)); err == nil {
			clangs = append(clangs, path)
		}
	}
	for _, clang := range clangs {
		for _, c := range []struct{ sources, flags, features string }{
			{"features.c", "-O0 -g -fcommon", ""},
			{"features.c", "-Os -fPIC -ftrapv", ""},
			{"features.c", "-O3 -g -ffast-math -march=x86-64-v3", "avx2"},
			{"simd.c", "-O0", ""},
			{"simd.c", "-O1 -march=x86-64-v3", "avx2"},
			{"classes.cc elsewhere.cc", "-O0 -std=c++20 -fno-exceptions", ""},
		} {
			t.Run(filepath.Base(clang)+" "+c.flags, func(t *testing.T) {
				t.Parallel()
				testtool.NeedFeatures(t, strings.Fields(c.features)...)
				var modules, libraries []string
				for source := range strings.FieldsSeq(c.sources) {
					module := filepath.Join(t.TempDir(), "a.ll")
					testtool.Run(t, clang, append(strings.Fields(c.flags), "-w", "-S", "-emit-llvm", producers+source, "-o", module)...)
					modules = append(modules, module)
					if filepath.Ext(source) == ".cc" {
						libraries = []string{"-lstdc++"}
					}
				}
				reference := filepath.Join(t.TempDir(), "want")
				testtool.Run(t, clang, slices.Concat(modules, libraries, []string{"-w", "-lm", "-o", reference})...)
				checkOutput(t, testtool.Run(t, reference), modules, libraries...)
			})
		}
	}
}

func TestRust(t *testing.T) {
	testtool.NeedFeatures(t)
	rustc := testtool.Need(t, "rustc")
	for _, level := range []string{"0", "s"} {
		t.Run(level, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testtool.Run(t, rustc, "--edition=2021", "-Cpanic=abort", "-Clto", "-Copt-level="+level, "--emit=llvm-ir,link", "--out-dir", dir, producers+"no_std.rs")
			checkOutput(t, testtool.Run(t, filepath.Join(dir, "no_std")), []string{filepath.Join(dir, "no_std.ll")})
		})
	}
}
