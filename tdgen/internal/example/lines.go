package example

import (
	"regexp"
	"strings"
)

// wildcard stands for any lines where it is alone, and for any text within a line.
const wildcard = "..."

// linesOf evens out the spacing, and drops empty lines.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func matcherOf(line string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(strings.ReplaceAll(line, ", ", ","), "\uFFFD"))
	return regexp.MustCompile("^" + strings.ReplaceAll(quoted, regexp.QuoteMeta(wildcard), ".*") + "$")
}

// compare returns a shortest diff. It is that of a longest common subsequence, in which a wildcard takes lines for free.
func compare(wanted, code []string) (diff string, differs bool) {
	type step struct {
		cost         int
		wanted, code int // how many lines of each it takes
		mark         string
	}
	// best[i][j] starts the cheapest way through wanted[i:] and code[j:].
	best := make([][]step, len(wanted)+1)
	for i := len(wanted); i >= 0; i-- {
		best[i] = make([]step, len(code)+1)
		var matcher *regexp.Regexp
		if i < len(wanted) {
			matcher = matcherOf(wanted[i])
		}
		for j := len(code); j >= 0; j-- {
			offer := func(s step) {
				s.cost += best[i+s.wanted][j+s.code].cost
				if best[i][j].mark == "" || s.cost < best[i][j].cost {
					best[i][j] = s
				}
			}
			switch {
			case i == len(wanted):
			case wanted[i] == wildcard:
				offer(step{0, 1, 0, "  "})
				if j < len(code) {
					offer(step{0, 0, 1, "  "})
				}
			case j < len(code) && matcher.MatchString(strings.ReplaceAll(code[j], ", ", ",")):
				offer(step{0, 1, 1, "  "})
				fallthrough
			default:
				offer(step{1, 1, 0, "- "})
			}
			if j < len(code) {
				offer(step{1, 0, 1, "+ "})
			}
		}
	}
	var lines []string
	for i, j := 0, 0; i < len(wanted) || j < len(code); {
		s := best[i][j]
		if s.code > 0 {
			lines = append(lines, s.mark+code[j])
		} else if s.mark == "- " {
			lines = append(lines, s.mark+wanted[i])
		}
		i += s.wanted
		j += s.code
	}
	return strings.Join(lines, "\n"), best[0][0].cost > 0
}
