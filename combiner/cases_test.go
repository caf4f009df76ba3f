package combiner_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/dagtest"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

var update = flag.Bool("update", false, "write the results into testdata")

var (
	expectation = regexp.MustCompile(`(?m)^;>.*\n`)
	machineLine = regexp.MustCompile(`(?m)^; ON (\S+)( legalized)?$`)
	declaration = regexp.MustCompile(`(?m)^(declare |@).*$`)
	defined     = regexp.MustCompile(`(?m)^define .*?@(\w+)`)
)

// The files of testdata hold functions, each followed by what it combines to in lines that
// start with ";>". A line "; ON MACHINE" names the machine for the rest of the file. With
// "legalized" after it, the result is that of the second combine.
func TestCases(t *testing.T) {
	benches := map[string]*bench{
		"x86-64":           x86Bench(t, "x86-64"),
		"x86-64-v3":        x86Bench(t, "x86-64-v3"),
		"showcase":         showcaseBench(),
		"small":            smallBench(t, 0),
		"small-big-endian": smallBench(t, 0, "BigEndian = false", "BigEndian = true"),
		"small-wide-loads": smallBench(t, 0, "Through<i32>", "Legal"),
	}
	files := testtool.Glob(t, "testdata/*.ll")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		declarations := strings.Join(declaration.FindAllString(string(text), -1), "\n")
		paragraphs := strings.Split(strings.TrimSpace(string(text)), "\n\n")
		var on []string
		for i := range paragraphs {
			paragraphs[i] += "\n"
			if line := machineLine.FindStringSubmatch(paragraphs[i]); line != nil {
				on = line
			}
			name := defined.FindStringSubmatch(paragraphs[i])
			if name == nil {
				continue
			}
			t.Run(filepath.Base(file)+"/"+name[1], func(t *testing.T) {
				source := expectation.ReplaceAllString(paragraphs[i], "")
				got := source + benches[on[1]].result(t, source+declarations, on[2] != "")
				if diff := cmp.Diff(paragraphs[i], got); diff != "" && !*update {
					t.Errorf("(-want +got):\n%s", diff)
				}
				paragraphs[i] = got
			})
		}
		if *update {
			if err := os.WriteFile(file, []byte(strings.Join(paragraphs, "\n")), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	t.Run("each rule of the showcase applies", func(t *testing.T) {
		b := benches["showcase"]
		for _, rule := range b.Machine.Rules {
			if strings.Contains(rule.Place, "Notation.td") && b.applied[rule.Name] == 0 {
				t.Errorf("%s (%s) never applies", rule.Name, rule.Place)
			}
		}
	})
}

func (b *bench) result(t *testing.T, source string, legalized bool) (lines string) {
	b.read(t, source)
	b.combine(t)
	if legalized {
		b.legalize(t)
		b.combine(t)
		if node := b.illegal(); node != "" {
			t.Errorf("%s is not legal", node)
		}
	}
	for line := range strings.Lines(strings.TrimPrefix(dagtest.Listing(b.Graph), "b1:\n")) {
		lines += ";> " + strings.TrimSpace(line) + "\n"
	}
	return lines
}
