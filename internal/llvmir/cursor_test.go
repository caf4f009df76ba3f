package llvmir

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/core/dag"
	di "github.com/tdgen/tdgen/internal/core/debuginfo"
)

// Random blanks defeat the short cuts in turn, and move each token across the edges of the window.
func TestSpacingChangesNothing(t *testing.T) {
	blanks := []string{"  ", "\t", "\n", "\n\n", "\n  ", "\r\n", " /* %0 @f */ ", " ; %0\n", strings.Repeat(" ", 300)}
	random := rand.New(rand.NewPCG(7, 8))
	for _, path := range corpusFiles(t) {
		src := readFile(t, path)
		want := reprint(t, src)
		for range 40 {
			var text strings.Builder
			for line := range strings.Lines(src) {
				hasComment := strings.Contains(line, ";") || strings.Contains(line, "/*")
				for _, token := range tokenPattern.FindAllString(line, -1) {
					isGap := token == " " || token == "," || token == "(" || token == "]"
					if isGap && !hasComment && random.IntN(4) == 0 {
						text.WriteString(blanks[random.IntN(len(blanks))])
					}
					text.WriteString(token)
				}
			}
			checkEqual(t, path, want, reprint(t, text.String()))
		}
	}
}

func TestEveryKeywordIsFound(t *testing.T) {
	for _, group := range keywordGroups {
		for word := range strings.FieldsSeq(group.text) {
			for _, after := range []string{"", " ", ",", "(", "\n"} {
				l := lexerAt(word+after, 0)
				checkEqual(t, word+after, group.kind, l.peek())
				checkEqual(t, word+after, word, l.spelling())
			}
			checkEqual(t, word+"q", tWord, lexerAt(word+"q ", 0).peek())
			checkEqual(t, word+":", tLabel, lexerAt(word+": ", 0).peek())
		}
	}
}

func TestNumbersOfEveryLength(t *testing.T) {
	for number := uint64(9); number < 1e18; number = 10*number + number%7 {
		for _, after := range []string{"", ",", " x"} {
			got, _ := lexerAt(fmt.Sprint(number, after), 0).takeInteger()
			checkEqual(t, "integer", number, got)
			got, _ = lexerAt(fmt.Sprint("-", number, after), 0).takeInteger()
			checkEqual(t, "negative integer", -number, got)
			checkEqual(t, "node", number, lexerAt(fmt.Sprint("!", number, after), 0).takeNumbered())
		}
		src := fmt.Sprintf("define i8 @f(i8 %%a) {\n  %%%d = add i8 %%a, 1\n  ret i8 %%%[1]d\n}", number)
		checkEqual(t, src, true, strings.Contains(reprint(t, src), "add i8 %a, 1"))
	}
}

// A name is the same with and without quotes, whichever way reads it.
func TestNamesOfEveryLength(t *testing.T) {
	for _, letters := range []string{"abc.defG_0123456789", "ab-cdefghi$jklmnopq"} {
		for length := 1; length < len(letters); length++ {
			name, longer := letters[:length], letters[:length+1]
			body := fmt.Sprintf("%%\"%s\" = load i8, ptr %%p\n%%%s = load i16, ptr %%p\nstore i8 %%%[1]s, ptr %%p\nstore i16 %%\"%[2]s\", ptr %%p\nret void", name, longer)
			mustRead(t, inFunction(body), wide, nil)
		}
	}
}

// There are more heads than a table holds, and they differ only in late bytes. Each comes twice.
func TestPhrasesAreToldApart(t *testing.T) {
	var body strings.Builder
	var want []int64
	for count := 1; count <= 3*maxPhrases; count++ {
		for range 2 {
			fmt.Fprintf(&body, "%%a%d = getelementptr inbounds nuw [%d x i8], ptr %%p, i64 1\nstore i8 0, ptr %%a%[1]d\n", len(want), count)
			want = append(want, int64(count))
		}
	}
	var got []int64
	mustRead(t, inFunction(body.String()+"ret void"), wide, func(_ *Unit, g *dag.Graph) {
		for v := g.First(g.Entry); !g.IsHead(v); v = g.Nodes[v].Next {
			if dag.IsStore(g.Code(v)) {
				offset, _ := g.Sint(g.Arg(g.Arg(v, 1), 1))
				got = append(got, offset)
			}
		}
	})
	checkEqual(t, "offsets", want, got)
}

func TestFaultsAfterAKnownPhraseHaveTheirPlace(t *testing.T) {
	padding := strings.Repeat(" ", longestSkip)
	for _, c := range [][2]string{
		{"%a = zext i32 %i to i64\n%b = →zext i32 %i to i8", "zext cannot turn i32 into i8"},
		{"%a = load atomic i64, ptr %p acquire, align 8\n%b = load atomic →i64, ptr %p acquire, align 4", "an atomic operation that is aligned to less than its size is not supported"},
		{"call void (i32, ...) @g(i32 %i, i8 signext 1)\ncall void (i32, ...) @g(→i8 signext 1)", "expected i32, found i8"},
	} {
		checkError(t, inFunction(c[0]+padding), c[1])
	}
}

func TestNodesAreReadAlikeEarlyAndLate(t *testing.T) {
	const function = "define void @f() !dbg !3 { ret void, !dbg !4 }\n"
	const nodes = `!llvm.dbg.cu = !{!0} !llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(file: !2, emissionKind: FullDebug, macros: !5)
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !5), spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !6)
!4 = !DILocation(line: 12345, column: 6, scope: !3)
!5 = !{}
!6 = !{}
`
	options := wide
	options.Debug = true
	for _, src := range []string{function + nodes, nodes + function} {
		mustRead(t, src, options, func(u *Unit, g *dag.Graph) {
			info, location := u.Module.Debug, g.Debug.At(g.Nodes[g.Last(g.Entry)].Pos)
			checkEqual(t, "line", 12345, location.Line)
			checkEqual(t, "file", "a.c", info.Text(info.Node(location.Scope, di.File), di.Name))
			checkEqual(t, "types", di.Tuple, info.Kind(info.Node(info.Node(location.Scope, di.Type), di.Types)))
		})
		for _, c := range [][3]string{
			{"types: !5", "types: →!7", "the metadata '!7' is not defined"},
			{"retainedNodes: !6", "retainedNodes: →!7", "the metadata '!7' is not defined"},
			{"column: 6", "column →6", "expected ':' in the metadata"},
		} {
			marked := strings.Replace(src, c[0], c[1], 1)
			checkErrorWith(t, options, marked, c[2])
			// Debug information of another version is ignored, faults and all.
			mustRead(t, strings.NewReplacer(here, "", "i32 3}", "i32 2}").Replace(marked), options, nil)
		}
	}
}
