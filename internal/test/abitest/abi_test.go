package abitest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the signatures")
	functions = flag.Int("functions", 30, "how many signatures each test has")
)

// workshop is a folder in which programs are built. The flag -artifacts keeps it.
type workshop struct {
	*testing.T
	dir       string
	excused   map[string]bool
	processor testtool.Processor
}

func newWorkshop(t *testing.T, p testtool.Processor) workshop {
	return workshop{T: t, dir: t.ArtifactDir(), excused: map[string]bool{}, processor: p}
}

func (w workshop) write(name, text string) string {
	path := filepath.Join(w.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		w.Fatal(err)
	}
	return path
}

// compile returns the file of assembly that tdc makes of IR.
func (w workshop) compile(name, ir string, options driver.Options) string {
	options.Verify = true
	assembly, err := driver.Compile(name+".ll", []byte(ir), options, x86.Backend)
	if err != nil {
		w.Fatal(err)
	}
	return w.write(name+".s", string(assembly))
}

// run links the files, and returns the lines that the program prints.
func (w workshop) run(files ...string) []string {
	return strings.Split(strings.TrimSpace(w.processor.Execute(w, files...)), "\n")
}

// check runs a program, which must find nothing wrong but in the excused functions.
func (w workshop) check(what string, files ...string) {
	lines := slices.DeleteFunc(w.run(files...), func(line string) bool { return w.excused[functionName.FindString(line)] })
	if diff := cmp.Diff([]string{"done"}, lines); diff != "" {
		w.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

var functionName = regexp.MustCompile(`f\d+`)

// excuse notes the functions that go wrong with the other compiler on both sides.
func (w workshop) excuse(files ...string) {
	for _, line := range w.run(files...) {
		if name := functionName.FindString(line); name != "" {
			w.excused[name] = true
		}
	}
	if len(w.excused) > *functions/5 {
		w.Fatalf("the other compiler disagrees with itself on %d functions", len(w.excused))
	}
}

func TestGeneratedSignatures(t *testing.T) {
	for i, c := range []struct {
		name, other, level string
		flags              []string
		profile
	}{
		{"gcc", "gcc", "-O2", nil, profile{vectorBytes: []int{8, 16}}},
		{"gcc unoptimized", "gcc", "-O0", nil, profile{vectorBytes: []int{8, 16}}},
		{"gcc with AVX2", "gcc", "-O1", []string{"-mavx2"}, profile{vectorBytes: []int{16, 32}}},
		{"clang", "clang", "-O1", nil, profile{vectorBytes: []int{4, 8, 16, 32, 64}, exotic: true}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if slices.Contains(c.flags, "-mavx2") {
				testtool.NeedFeatures(t, "avx2")
			}
			w := newWorkshop(t, testtool.X86)
			clang := testtool.Need(t, "clang")
			other := testtool.Need(t, c.other)
			caller, callee := generate(*seed<<8|uint64(i), *functions, c.profile)
			ours := map[string]string{}
			theirs := map[string]string{}
			for side, text := range map[string]string{"caller": caller, "callee": callee} {
				flags := append([]string{"-w", "-Wno-psabi", w.write(side+".c", text)}, c.flags...)
				ir := testtool.Run(t, clang, append(flags, c.level, "-S", "-emit-llvm", "-o", "-")...)
				ours[side] = w.compile(side, ir, driver.Options{Unoptimized: c.level == "-O0"})
				theirs[side] = filepath.Join(w.dir, side+".o")
				testtool.Run(t, other, append(flags, "-c", "-o", theirs[side])...)
			}
			w.excuse(theirs["caller"], theirs["callee"])
			w.check("calling "+c.other, ours["caller"], theirs["callee"])
			w.check("called by "+c.other, theirs["caller"], ours["callee"])
		})
	}
}
