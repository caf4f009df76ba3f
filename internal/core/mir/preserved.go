package mir

import "github.com/tdgen/tdgen/runtime/target"

// TooNarrow reports whether a call in f may preserve r, but less of it than a value of the class takes.
func (f *Function) TooNarrow(r target.Reg, class target.ClassID) bool {
	m := f.Machine
	for i := range m.Conventions {
		part := m.Conventions[i].PartOf(r)
		if part != 0 && m.Classes[part].Bytes < m.Classes[class].Bytes {
			return len(f.Calls) > 0
		}
	}
	return false
}
