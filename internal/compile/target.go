package compile

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/internal/machine"
	"github.com/tdgen/tdgen/internal/suggest"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/target"
)

// otherFormats are the parts of a triple that ask for something other than ELF with the usual ABI.
var otherFormats = []string{"darwin", "macos", "ios", "windows", "win32", "mingw", "cygwin", "uefi", "macho", "coff", "gnux32", "muslx32"}

func (j *Job) chooseBackend(backends []*match.Backend) *match.Backend {
	if len(backends) == 0 {
		panic(optionError("there is no back end to compile with"))
	}
	triple := j.Triple
	if triple == "" {
		triple = llvmir.Triple(j.Source)
	}
	if triple == "" {
		return backends[0]
	}
	parts := strings.Split(triple, "-")
	isELF := !slices.ContainsFunc(parts[1:], func(part string) bool {
		return slices.ContainsFunc(otherFormats, func(prefix string) bool { return strings.HasPrefix(part, prefix) })
	})
	var names, triples []string
	for _, b := range backends {
		if isELF && slices.Contains(b.Description.Architectures, parts[0]) && startsKernelsAlike(b.Description, parts) {
			return b
		}
		names, triples = append(names, b.Description.Architectures...), append(triples, b.Description.Triple)
	}
	message := fmt.Sprintf("the target '%s' is not supported (known: %s)", triple, strings.Join(triples, ", "))
	if isELF {
		message += suggest.Hint(parts[0], slices.Values(names))
	}
	if j.Triple != "" {
		panic(optionError(message))
	}
	panic(&dag.Error{Pos: dag.Pos(bytes.Index(j.Source, []byte(`"`+triple+`"`)) + 1), Message: message})
}

// chooseMachines finds each function's machine, and returns the one that the options alone give.
func (j *Job) chooseMachines() *machine.Machine {
	d := j.backend.Description
	abi := j.chooseABI()
	bySet := j.Machines
	if bySet == nil {
		bySet = map[target.FeatureSet]*machine.Machine{}
	}
	byAttributes := map[[2]string]*machine.Machine{}
	choose := func(f *dag.Function) *machine.Machine {
		attributes := [2]string{f.CPU, f.Features}
		if byAttributes[attributes] == nil {
			set := j.featuresFor(f)
			checkABI(d, abi, set, f)
			if bySet[set] == nil {
				bySet[set] = machine.New(d, set)
			}
			byAttributes[attributes] = bySet[set]
		}
		return byAttributes[attributes]
	}
	base := choose(&dag.Function{})
	for _, f := range j.unit.Module.Functions {
		j.machines = append(j.machines, choose(f))
	}
	return base
}

func (j *Job) chooseABI() (abi target.ABI) {
	d, name := j.backend.Description, cmp.Or(j.ABI, j.unit.Module.ABI)
	var names []string
	for _, abi := range d.ABIs {
		if names = append(names, abi.Name); abi.Name == name || name == "" {
			return abi
		}
	}
	message := fmt.Sprintf("the ABI '%s' is not supported (known: %s)", name, cmp.Or(strings.Join(names, ", "), "only the default"))
	if j.ABI != "" {
		panic(optionError(message))
	} else if name != "" {
		panic(&dag.Error{Pos: dag.Pos(bytes.LastIndex(j.Source, []byte(`"`+name+`"`)) + 1), Message: message})
	}
	return abi
}

func checkABI(d *target.Description, abi target.ABI, set target.FeatureSet, f *dag.Function) {
	if missing := abi.Needs &^ set; missing != 0 {
		message := fmt.Sprintf("the ABI '%s' without the feature '%s' is not supported", abi.Name, d.Features[bits.TrailingZeros64(uint64(missing))].Name)
		if f.Pos == 0 {
			panic(optionError(message))
		}
		panic(&dag.Error{Pos: f.Pos, Message: message})
	}
}

// featuresFor is strict with the options. Attributes may name a processor or features that
// the description has no use for, and those are passed over.
func (j *Job) featuresFor(f *dag.Function) target.FeatureSet {
	d := j.backend.Description
	set := d.CPUs[0].Features
	var names []string
	for _, cpu := range d.CPUs {
		if names = append(names, cpu.Name); cpu.Name == j.CPU || j.CPU == "" && cpu.Name == f.CPU {
			set = cpu.Features
		}
	}
	if j.CPU != "" && !slices.Contains(names, j.CPU) {
		panic(optionError(Unknown("CPU", j.CPU, names)))
	}
	set, _ = applyFeatures(d, set, f.Features)
	set, stranger := applyFeatures(d, set, j.Features)
	if stranger != "" {
		names = nil
		for _, feature := range d.Features {
			names = append(names, feature.Name)
		}
		panic(optionError(Unknown("feature", stranger, names)))
	}
	return set
}

// Unknown words the error for a name that is not among the known ones.
func Unknown(kind, name string, known []string) string {
	hint := suggest.Hint(name, slices.Values(known))
	if hint == "" {
		hint = "; known: " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("the %s '%s' is not supported%s", kind, name, hint)
}

// applyFeatures applies a list such as "+a,-b". It also returns a name that the description lacks, if any.
func applyFeatures(d *target.Description, set target.FeatureSet, list string) (_ target.FeatureSet, stranger string) {
	for item := range strings.SplitSeq(list, ",") {
		name := strings.TrimLeft(strings.TrimSpace(item), "+-")
		at := slices.IndexFunc(d.Features, func(f target.Feature) bool { return f.Name == name })
		switch {
		case name == "":
		case at < 0:
			stranger = name
		case !strings.HasPrefix(strings.TrimSpace(item), "-"):
			set |= d.Features[at].Implies
		default:
			for i, f := range d.Features {
				if f.Implies>>at&1 != 0 {
					set &^= 1 << i
				}
			}
		}
	}
	return set, stranger
}
