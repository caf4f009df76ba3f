package target

import (
	"cmp"
	"sort"
	"strings"
)

// RequestKind says where in the IR a request stands.
type RequestKind uint8

// The kinds of request.
const (
	AttributeRequest RequestKind = iota
	ModuleFlagRequest
	MetadataRequest
	FeatureRequest
	ProcessorRequest
	TripleRequest
)

// Treatment says what becomes of a request.
type Treatment uint8

// The treatments. A request without a row is Unlisted, which is refused too.
const (
	Unlisted Treatment = iota
	Honoured
	Harmless
	Refused
	RefusedInDefinitions
	RefusedWithStackVariables
	RefusedWithThreadLocals
)

// Request is a row of the table of what IR may ask for.
type Request struct {
	Kind      RequestKind
	Name      string // or "name=value"
	Treatment Treatment
	Purpose   string     // of one that is refused
	Implies   FeatureSet // of a feature
}

// Requests is that table.
type Requests struct {
	Exact    []Request // in the order of CompareRequests
	Prefixes []Request // longer names first
}

// CompareRequests orders rows by kind and name.
func CompareRequests(a, b Request) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
}

// Find returns the row for a request. The value may be empty.
func (t *Requests) Find(kind RequestKind, name, value string) Request {
	key := Request{Kind: kind, Name: name}
	next := sort.Search(len(t.Exact), func(i int) bool {
		row := &t.Exact[i]
		return row.Kind > kind || row.Kind == kind && row.Name >= name
	})
	found := next < len(t.Exact) && t.Exact[next].Kind == kind && t.Exact[next].Name == name
	// The rows for the name's values follow the name's own.
	for _, row := range t.Exact[next:] {
		rest, isLonger := strings.CutPrefix(row.Name, name)
		if row.Kind != kind || !isLonger {
			break
		}
		if stated, hasValue := strings.CutPrefix(rest, "="); hasValue && stated == value {
			return row
		}
	}
	if found {
		return t.Exact[next]
	}
	for _, row := range t.Prefixes {
		if row.Kind == kind && strings.HasPrefix(name, row.Name) {
			return row
		}
	}
	return key
}

// Passes reports whether the request is never refused.
func (r Request) Passes() bool { return r.Treatment == Honoured || r.Treatment == Harmless }

var requestNouns = [...]string{"attribute", "module flag", "metadata", "feature", "processor", "system"}

// Refusal words the error for a request of this row that is spelt name.
func (r Request) Refusal(name string) string {
	message := "the " + requestNouns[r.Kind] + " '" + name + "' is not supported"
	if r.Purpose == "" {
		return message + ": the description does not say that it is harmless"
	}
	return message + ": it stands for " + r.Purpose
}

// ForeignVectors says that other compilers pass the vectors of more than Above bits in registers of their own.
type ForeignVectors struct {
	Above int
	When  Condition
}
