package cover

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
)

// WriteJSON writes the whole report.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(r)
}

// WriteText lists the rules that never fired, or all of them, and ends with the sums.
func (r *Report) WriteText(w io.Writer, all bool) error {
	var out bytes.Buffer
	section := func(title string, wanted func(*Rule) bool) {
		for _, rule := range r.Rules {
			if wanted(rule) {
				fmt.Fprintf(&out, "%s%s\n", title, rule.line())
				title = ""
			}
		}
		if title == "" {
			out.WriteByte('\n')
		}
	}
	section("Fired:\n", func(rule *Rule) bool { return all && rule.Applied > 0 })
	section("Ruled out by the target's legality, and not counted:\n", func(rule *Rule) bool { return rule.RuledOut != "" && !rule.BuiltIn })
	section("Never fired:\n", func(rule *Rule) bool { return rule.isGap() && !rule.BuiltIn })
	section("Fired, but not in the base:\n", func(rule *Rule) bool { return rule.Change == Gained })
	section("Fired only in the base:\n", func(rule *Rule) bool { return rule.Change == Lost })
	for i, s := range r.Stale {
		if i == 0 {
			out.WriteString("Stale, and not counted:\n")
		}
		fate := "is gone"
		if s.Changed {
			fate = "has changed"
		}
		fmt.Fprintf(&out, "%s %s %s\n", s.Kind, s.Name, fate)
		if i == len(r.Stale)-1 {
			out.WriteByte('\n')
		}
	}
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for i, groups := range [][]Group{r.Files, r.Features, r.Kinds} {
		fmt.Fprintf(table, "%s\t fired\t rules\t\n", []string{"File", "Feature", "Kind"}[i])
		for _, g := range groups {
			fmt.Fprintf(table, "%s\t%6d\t%6d\t%6s\n", g.Name, g.Fired, g.Rules, g.Share())
		}
		fmt.Fprintln(table, "\t\t\t")
	}
	table.Flush()
	if r.BuiltIn.Rules > 0 {
		fmt.Fprintf(&out, "Built in, and not counted: %d of %d rules fired\n", r.BuiltIn.Fired, r.BuiltIn.Rules)
	}
	if r.Base != nil {
		fmt.Fprintf(&out, "Against the base: %d gained, %d lost\n", r.Base.Gained, r.Base.Lost)
	}
	fmt.Fprintf(&out, "%s: %d of %d rules fired (%s)\n", r.Target, r.Total.Fired, r.Total.Rules, r.Total.Share())
	var trimmed []byte
	for line := range bytes.Lines(out.Bytes()) {
		trimmed = append(append(trimmed, bytes.TrimRight(line, " \n")...), '\n')
	}
	_, err := w.Write(trimmed)
	return err
}

// Share spells the percentage, rounded down so that only all is 100%.
func (g Group) Share() string { return fmt.Sprintf("%.1f%%", math.Floor(g.Percent()*10+1e-9)/10) }

func (r *Rule) line() string {
	text := fmt.Sprintf("%s: %s %s", r.home(), r.Kind, r.Name)
	if len(r.Instance) > 0 {
		text += " [" + strings.Join(r.Instance, ", ") + "]"
	}
	if r.Tried > 0 {
		text += fmt.Sprintf(": tried %d, refused by its condition %d, refused as illegal %d, applied %d", r.Tried, r.RefusedByCondition, r.RefusedAsIllegal, r.Applied)
	}
	if r.RuledOut != "" {
		text += ": " + r.RuledOut
	}
	if r.Reason != "" {
		text += fmt.Sprintf("\n    %s: %s", r.Verdict, r.Reason)
	}
	if len(r.Inputs) > 0 {
		text += "\n    fired by: " + strings.Join(r.Inputs, ", ")
	}
	if r.MoreInputs > 0 {
		text += fmt.Sprintf(" and %d more", r.MoreInputs)
	}
	switch {
	case r.Witness != "":
		text += "\n    witness: " + r.Witness + indented(r.WitnessIR) + "\n    gives:" + indented(r.WitnessCode)
	case r.NoWitness != "":
		text += "\n    no witness: " + r.NoWitness
	}
	return text
}

// indented starts each line that is not empty on a new one.
func indented(text string) (lines string) {
	for line := range strings.Lines(text) {
		if line != "\n" {
			lines += "\n      " + strings.ReplaceAll(strings.Trim(line, "\t\n"), "\t", " ")
		}
	}
	return lines
}

// WriteLCOV writes a line for each def and defm, and a branch for each instance.
// It leaves out the files that are built into tdgen, which other tools could not open.
func (r *Report) WriteLCOV(w io.Writer) error {
	files := map[string]map[int][]*Rule{}
	for _, rule := range r.Rules {
		for _, p := range rule.Places {
			if rule.RuledOut != "" || r.isBuiltIn(p.path) {
				continue
			}
			if files[p.path] == nil {
				files[p.path] = map[int][]*Rule{}
			}
			files[p.path][p.Line] = append(files[p.path][p.Line], rule)
		}
	}
	var out bytes.Buffer
	for _, path := range slices.Sorted(maps.Keys(files)) {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		fmt.Fprintf(&out, "TN:\nSF:%s\n", absolute)
		writeLines(&out, files[path])
	}
	_, err := out.WriteTo(w)
	return err
}

func writeLines(out *bytes.Buffer, lines map[int][]*Rule) {
	var counts bytes.Buffer
	var branches, branchesHit, linesHit uint64
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		var sum uint64
		for i, rule := range lines[line] {
			fmt.Fprintf(out, "BRDA:%d,0,%d,%d\n", line, i, rule.Applied)
			sum += min(rule.Applied, math.MaxUint64-sum)
			branches++
			branchesHit += min(rule.Applied, 1)
		}
		fmt.Fprintf(&counts, "DA:%d,%d\n", line, sum)
		linesHit += min(sum, 1)
	}
	fmt.Fprintf(out, "BRF:%d\nBRH:%d\n%sLF:%d\nLH:%d\nend_of_record\n", branches, branchesHit, &counts, len(lines), linesHit)
}
