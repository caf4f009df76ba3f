package prove

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const sketchFile = "testdata/natives.txt"

// A sketch is the body of a function, with choices left open. The head of sketchFile has the notation.
type sketch []string

// readSketches returns those of each native combine.
func readSketches(t *testing.T) map[string][]sketch {
	text, err := os.ReadFile(sketchFile)
	if err != nil {
		t.Fatal(err)
	}
	sketches := map[string][]sketch{}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		if name, ok := strings.CutPrefix(lines[0], "for "); ok {
			sketches[name] = append(sketches[name], lines[1:])
		}
	}
	return sketches
}

var (
	alternatives  = regexp.MustCompile(`\{([^{}]*)\}`)
	sketchName    = regexp.MustCompile(`\$\w+`)
	offsetPointer = regexp.MustCompile(`(%[abos])\.(\d+)`)
	plainAccess   = regexp.MustCompile(`(load|store) .*ptr %[\w.]+$`)
)

// disturbances are the accesses that may come between others.
var disturbances = []string{
	"",
	"store {i8 %c|i32 %k}, ptr {%b|%b|%a.1|%a.4}",
	"%seen$line = load {|||volatile} i16, ptr {%b|%a|%a.2}\nstore i16 %seen$line, ptr %o.1$line0",
}

const sketchFrame = `declare i32 @memcmp(ptr, ptr, i64)
declare i32 @bcmp(ptr, ptr, i64)
define void @f(ptr %%a, ptr %%b, ptr noalias %%o, i64 %%x, i64 %%y, i32 %%k, <4 x i32> %%u, <4 x i32> %%v, <4 x i32> %%w) {
entry:
%%s = alloca [16 x i8]
%%c = trunc i64 %%x to i8
%%d = trunc i64 %%y to i8
%s%sret void
}
`

// fill makes the choices, and returns a module.
func (s sketch) fill(random *rand.Rand) string {
	names := map[string]string{}
	choose := func(text string) string {
		options := strings.Split(strings.Trim(text, "{}"), "|")
		return options[random.IntN(len(options))]
	}
	var body, addresses string
	for number, line := range s {
		if line == "~" {
			line = strings.ReplaceAll(disturbances[random.IntN(len(disturbances))], "$line", fmt.Sprint(number))
		}
		for alternatives.MatchString(line) {
			line = alternatives.ReplaceAllStringFunc(line, choose)
		}
		if left, right, binds := strings.Cut(line, " := "); binds {
			for i, text := range strings.Split(right, ";") {
				names[strings.Fields(left)[i]] = strings.TrimSpace(text)
			}
			continue
		}
		line = sketchName.ReplaceAllStringFunc(line, func(name string) string { return names[name] })
		for instruction := range strings.SplitSeq(line, "\n") {
			if plainAccess.MatchString(instruction) {
				instruction += ", align 1"
			}
			body += instruction + "\n"
		}
	}
	for _, m := range offsetPointer.FindAllStringSubmatch(body, -1) {
		if line := fmt.Sprintf("%s = getelementptr i8, ptr %s, i64 %s\n", m[0], m[1], m[2]); !strings.Contains(addresses, line) {
			addresses += line
		}
	}
	return fmt.Sprintf(sketchFrame, addresses, body)
}

// layoutsOf returns values for %a, %b and %o. %a is aligned to four bytes and no more, and %b may overlap it.
func layoutsOf(source string) (layouts [][]uint64) {
	const a, apart, o = 0x1004, 0x2001, 0x4001
	choices := []uint64{apart}
	if strings.Count(source, "ptr %b") > 1 {
		choices = slices.Concat(choices, []uint64{a, a + 1, a + 4, a - 3})
	}
	for _, b := range choices {
		layouts = append(layouts, []uint64{a, b, o})
	}
	return layouts
}
