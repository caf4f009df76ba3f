package endtoend

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/driver/compilation"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// eachOutput is eachLevel with one more subtest, which gets an object.
func eachOutput(t *testing.T, p testtool.Processor, ir string, check func(t *testing.T, file string)) {
	eachLevel(t, p, ir, check)
	t.Run("object", func(t *testing.T) {
		object := filepath.Join(t.TempDir(), "a.o")
		if err := os.WriteFile(object, compileFile(t, ir, driver.Options{Triple: p.Triple, FileType: compilation.Object}), 0o666); err != nil {
			t.Fatal(err)
		}
		check(t, object)
	})
}

func TestExceptionsOfCPlusPlus(t *testing.T) {
	source := testtool.Path(t, "testdata/exceptions/unwind.cpp")
	object := filepath.Join(t.TempDir(), "clang.o")
	testtool.NeedFeatures(t)
	testtool.X86.Clang(t, "-std=c++14", "-c", source, "-o", object)
	want := testtool.X86.Execute(t, object, "-lstdc++")
	for _, p := range append([]testtool.Processor{testtool.X86}, testtool.Emulated...) {
		for _, level := range []string{"-O0", "-O2"} {
			t.Run(p.Name+"/clang"+level, func(t *testing.T) {
				t.Parallel()
				ir := filepath.Join(t.TempDir(), "a.ll")
				p.Clang(t, level, "-std=c++14", "-ffp-contract=off", "-S", "-emit-llvm", source, "-o", ir)
				eachOutput(t, p, ir, func(t *testing.T, file string) {
					checkOutput(t, want, p.Execute(t, file, "-lstdc++"))
				})
			})
		}
	}
}

func TestPanicsOfRust(t *testing.T) {
	testtool.NeedFeatures(t)
	rustc := testtool.Need(t, "rustc")
	libraries := strings.TrimSpace(testtool.Run(t, rustc, "--print=target-libdir"))
	standard := testtool.Glob(t, filepath.Join(libraries, "libstd-*.so"))[0]
	for _, level := range []string{"0", "2"} {
		t.Run("opt-level="+level, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			testtool.Run(t, rustc, "--edition=2021", "-Cprefer-dynamic", "-Crpath", "-Ccodegen-units=1", "-Copt-level="+level,
				"--emit=llvm-ir,link", "--out-dir", dir, testtool.Path(t, "testdata/exceptions/panic.rs"))
			want := testtool.Run(t, filepath.Join(dir, "panic"))
			eachOutput(t, testtool.X86, filepath.Join(dir, "panic.ll"), func(t *testing.T, file string) {
				checkOutput(t, want, testtool.X86.Execute(t, file, standard, "-Wl,-rpath,"+libraries))
			})
		})
	}
}
