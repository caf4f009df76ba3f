package cover

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/tdgen/internal/witness"
)

// FindWitnesses looks for an input for each rule that counts and never fired, and notes why where it finds none.
func (r *Report) FindWitnesses(compiler witness.Compiler) (map[*Rule]*profile.Trial, error) {
	var gaps []*Rule
	var goals []witness.Goal
	for _, rule := range r.Rules {
		if rule.isGap() && !rule.BuiltIn {
			gaps = append(gaps, rule)
			goals = append(goals, rule.goal)
		}
	}
	results, err := witness.Find(r.description.Model, goals, compiler)
	if err != nil {
		return nil, err
	}
	found := map[*Rule]*profile.Trial{}
	for i, result := range results {
		gaps[i].NoWitness = result.Why
		if result.Witness != nil {
			found[gaps[i]] = result.Witness
		}
	}
	return found, nil
}

var notInFileNames = regexp.MustCompile(`[^A-Za-z0-9_]+`)

const maxFileName = 60

// WriteWitnesses gives each witness a file in dir, and lists the rules without one in missing.txt.
// The report gets the text of each, and the code that the compiler makes of it.
func (r *Report) WriteWitnesses(dir string, found map[*Rule]*profile.Trial, compiler witness.Compiler) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var missing []byte
	taken := map[string]int{}
	for _, rule := range r.Rules {
		if rule.NoWitness != "" {
			missing = fmt.Appendf(missing, "%s\n", rule.line())
		}
		if found[rule] == nil {
			continue
		}
		name := strings.Trim(notInFileNames.ReplaceAllString(rule.Name, "-"), "-")
		name = name[:min(len(name), maxFileName)]
		if name != rule.Name {
			name += fmt.Sprintf(".%06x", rule.goal.Key.Hash&0xffffff)
		}
		// Some file systems do not tell capitals apart.
		folded := strings.ToLower(name)
		taken[folded]++
		if taken[folded] > 1 {
			name += fmt.Sprint(".", taken[folded])
		}
		rule.Witness = filepath.Join(dir, name+".ll")
		trial := *found[rule]
		trial.WantsCode = true
		verdict, err := compiler(trial)
		if err != nil {
			return err
		}
		rule.WitnessIR = string(witness.File(rule.Name, rule.Places[0].String(), &trial))
		rule.WitnessCode = verdict.Code
		if err := atomicfile.WriteBytes(rule.Witness, []byte(rule.WitnessIR)); err != nil {
			return err
		}
	}
	return atomicfile.WriteBytes(filepath.Join(dir, "missing.txt"), missing)
}
