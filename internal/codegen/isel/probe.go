package isel

import "github.com/tdgen/tdgen/internal/core/mir"

// These serve explanations. They are no methods, because generated code has no use for them.

// Probe runs tests of patterns that emit nothing, and forgets what they noted.
func Probe(s *Selector, tests func()) {
	repeated := s.repeated
	tests()
	s.repeated = repeated
}

// Emitted returns the instructions so far, which end with those of the current root, and their function.
func Emitted(s *Selector) ([]mir.Inst, *mir.Function) { return s.code, s.f }
