package emit_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestRefusalHasItsPlace(t *testing.T) {
	_, err := driver.Compile("a.ll", []byte("@a = global i8 0\n@\"a\\0Ab\" = global i8 0\n"), driver.Options{}, x86.Backend)
	if fault, ok := errors.AsType[*driver.Error](err); !ok || fault.Line != 2 {
		t.Errorf("got %v, want an error on line 2", err)
	}
}

// TestPrograms links and runs our assembly, and compares with what clang makes of the same source.
func TestPrograms(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the programs run on x86-64 Linux")
	}
	clang, gcc := testtool.Need(t, "clang"), testtool.Need(t, "gcc")
	for _, files := range [][]string{{"frames.c"}, {"symbols.c"}, {"left.cc", "right.cc"}} {
		t.Run(files[0], func(t *testing.T) {
			dir := t.TempDir()
			program, common := filepath.Join(dir, "program"), []string{"-w", "-fno-exceptions", "-fno-threadsafe-statics", "-fcommon"}
			for i := range files {
				files[i] = filepath.Join("testdata", files[i])
			}
			testtool.Run(t, clang, slices.Concat(common, files, []string{"-o", program})...)
			want := testtool.Run(t, program)
			for _, c := range []struct {
				flags   []string
				link    string
				options driver.Options
			}{
				{[]string{"-O0"}, "-pie", driver.Options{Verify: true, Unoptimized: true}},
				{[]string{"-O2"}, "-pie", driver.Options{Verify: true}},
				{[]string{"-O2", "-fPIC", "-fno-omit-frame-pointer"}, "-pie", driver.Options{Verify: true}},
				{[]string{"-Os", "-fno-pic"}, "-no-pie", driver.Options{Verify: true, Static: true}},
			} {
				link := []string{c.link, "-Wa,--fatal-warnings", "-Wl,--fatal-warnings", "-o", program}
				for _, file := range files {
					source := testtool.Run(t, clang, slices.Concat(common, c.flags, []string{"-S", "-emit-llvm", file, "-o", "-"})...)
					text, err := driver.Compile(file, []byte(source), c.options, x86.Backend)
					if err != nil {
						t.Fatal(c.flags, err)
					}
					link = append(link, filepath.Join(dir, filepath.Base(file)+".s"))
					if err := os.WriteFile(link[len(link)-1], text, 0o666); err != nil {
						t.Fatal(err)
					}
				}
				testtool.Run(t, gcc, link...)
				if diff := cmp.Diff(want, testtool.Run(t, program)); diff != "" {
					t.Errorf("%v: (-clang +ours)\n%s", c.flags, diff)
				}
			}
		})
	}
}
