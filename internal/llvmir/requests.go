package llvmir

// Some attributes and module flags ask the code generator for what it cannot give. Those that change what a
// correct program does are refused. Those that only harden it against its own faults get a warning.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/dag"
)

// changesBehaviour reports whether a definition cannot be compiled without heeding an attribute in quotes.
func changesBehaviour(key, value string) bool {
	switch key {
	case "interrupt", "no_caller_saved_registers", "stackrealign", "split-stack", "xray-instruction-threshold", "patchable-function",
		"instrument-function-entry", "instrument-function-entry-inlined", "instrument-function-exit", "instrument-function-exit-inlined",
		"bss-section", "data-section", "rodata-section", "relro-section":
		return true
	case "fentry-call", "use-soft-float":
		return value == "true"
	case "patchable-function-entry", "patchable-function-prefix":
		return value != "0"
	case "function-instrument":
		return value == "xray-always"
	}
	return false
}

// noteRequest looks at an attribute in quotes that has no effect on the graph.
func (p *parser) noteRequest(a *functionAttributes, key, value string, at int) {
	switch {
	case changesBehaviour(key, value):
		a.refusedAt = at
	case key == "zero-call-used-regs" && value != "skip":
		p.ignoreHardening(key, at)
	}
}

// ignoreHardening warns once for each kind. Bodies are read side by side, and harden nothing.
func (p *parser) ignoreHardening(name string, at int) {
	if p.function != nil {
		return
	}
	u, message := p.unit, "'"+name+"' is ignored, so the code lacks the checks that it asks for"
	if !slices.ContainsFunc(u.Warnings, func(w dag.Error) bool { return w.Message == message }) {
		u.Warnings = append(u.Warnings, dag.Error{Pos: dag.Pos(at + 1), Message: message})
	}
}

// probeInterval returns how far a function's stack may grow untouched, or zero for any distance.
func (m *moduleParser) probeInterval(a *functionAttributes, at int) int64 {
	const page = 4096
	if a.flags&probesStack == 0 || m.unit.options.Wave != nil {
		return 0
	}
	if a.probeSize == "" {
		return page
	}
	size, err := strconv.ParseInt(a.probeSize, 0, 32)
	if err != nil || size <= 0 {
		m.fail(at, "'stack-probe-size' must be a positive number below 2^31")
	}
	return size
}

// checkRequests looks at the attributes of a definition.
func (m *moduleParser) checkRequests(a *functionAttributes, at int) {
	if a.refusedAt != 0 {
		m.unsupported(at, "the attribute '"+strings.Trim(m.spellingAt(a.refusedAt), `"`)+"'")
	}
	if a.features == m.checkedFeatures {
		return
	}
	m.checkedFeatures = a.features
	for feature := range strings.SplitSeq(a.features, ",") {
		switch {
		case feature == "+soft-float", strings.HasPrefix(feature, "+reserve-"):
			m.unsupported(at, "the feature '"+feature+"'")
		case strings.HasPrefix(feature, "+retpoline"):
			m.ignoreHardening("retpoline", at)
		}
	}
}
