package llvmir

// Attributes, module flags and metadata ask things of the compiler. The target's table of requests says which of
// them may pass; see targets/prelude/Requests.td.

import (
	"cmp"
	"strconv"

	"github.com/tdgen/tdgen/runtime/target"
)

// request returns the row for a request. Without a table, as in tests of the reader alone, all pass.
func (u *Unit) request(kind target.RequestKind, name, value string) target.Request {
	if u.options.Requests == nil {
		return target.Request{Treatment: target.Harmless}
	}
	return u.options.Requests.Find(kind, name, value)
}

// judge refuses a request on the spot, unless it passes. It returns the features that the request gives.
func (p *parser) judge(kind target.RequestKind, name, value string, at int) target.FeatureSet {
	row := p.unit.request(kind, name, value)
	if !row.Passes() {
		p.fail(at, "%s", row.Refusal(name))
	}
	return row.Implies
}

// refusals holds the offsets of attributes that are refused once it is known what carries them, or zero.
// A declaration that nothing calls may have any attribute.
type refusals struct{ inDefinition, inCall, withStackVariables int32 }

func (r *refusals) merge(other refusals) {
	r.inDefinition = cmp.Or(r.inDefinition, other.inDefinition)
	r.inCall = cmp.Or(r.inCall, other.inCall)
	r.withStackVariables = cmp.Or(r.withStackVariables, other.withStackVariables)
}

// passingAttribute is one that has been looked up.
type passingAttribute struct {
	name, value string
	implies     target.FeatureSet
}

// noteAttribute records an attribute that does not pass. It returns the features that the attribute gives.
func (p *parser) noteAttribute(r *refusals, name, value string, at int) target.FeatureSet {
	// Groups repeat most of their attributes.
	known := &p.passingAttributes[(len(name)+3*len(value))%len(p.passingAttributes)]
	if known.name == name && known.value == value && name != "" {
		return known.implies
	}
	row := p.unit.request(target.AttributeRequest, name, value)
	switch {
	case row.Passes():
		*known = passingAttribute{name, value, row.Implies}
	case row.Treatment == target.RefusedWithStackVariables:
		r.merge(refusals{withStackVariables: int32(at)})
	case row.Treatment == target.RefusedInDefinitions:
		r.merge(refusals{inDefinition: int32(at)})
	default:
		r.merge(refusals{inDefinition: int32(at), inCall: int32(at)})
	}
	return row.Implies
}

// noteKeyword is noteAttribute for the word that peek has found. Keywords abound, so one that passes is looked up once.
func (p *parser) noteKeyword(r *refusals) {
	if !p.passingKeywords[uint8(p.number>>serialShift)] {
		p.judgeKeyword(r)
	}
}

func (p *parser) judgeKeyword(r *refusals) {
	var found refusals
	p.noteAttribute(&found, p.spelling(), "", p.offset())
	r.merge(found)
	if p.tok.isAttribute() {
		p.passingKeywords[uint8(p.number>>serialShift)] = found == refusals{}
	}
}

// refuseAttribute fails at a place with the refusal of the attribute at an offset, unless that is zero.
func (p *parser) refuseAttribute(attribute int32, at int) {
	if attribute != 0 {
		p.refuse(attribute, at)
	}
}

func (p *parser) refuse(attribute int32, at int) {
	l := lexerAt(p.src, int(attribute))
	name, value := l.spelling(), ""
	if l.peek() == tString {
		name, value = l.stringAttribute()
	}
	p.fail(at, "%s", p.unit.request(target.AttributeRequest, name, value).Refusal(name))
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
