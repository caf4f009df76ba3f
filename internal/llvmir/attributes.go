package llvmir

import (
	"cmp"
	"math/bits"
	"strings"

	"github.com/tdgen/tdgen/internal/dag"
	"github.com/tdgen/tdgen/runtime/op"
)

type paramFlags uint8

const (
	zeroExtended paramFlags = 1 << iota
	signExtended
	noAlias
	byValue
	structReturn
	foreignParam // changes the calling convention in a way that signatures cannot state
	byReference
	inRegister
)

// paramAttributes belong to an argument, a parameter or a result.
type paramAttributes struct {
	flags   paramFlags
	at      int32  // the offset of the attribute that set foreignParam or byValue
	align   int    // 0 if not given
	pointee irType // of byval
}

type functionFlags uint32

const (
	noReturn functionFlags = 1 << iota
	returnsTwice
	noImplicitFloat
	noRedZone
	noJumpTables
	noTailCalls
	keepFramePointer
	optimizeForSize
	naked
	noBuiltin
	hardened
	alignsStack
	probesStack
	noUnwind
	wantsUnwindTable
	alsoOnParams // marks keywords that may also describe a parameter
)

type functionAttributes struct {
	flags         functionFlags
	align         int
	cpu, features string
	groupSize     string
	section       string
	trapRoutine   string
	probeSize     string
	// quoted holds every attribute in quotes, on a machine with waves. A later one overrides an earlier.
	quoted    []quotedAttribute
	refusedAt int // the offset of an attribute that no definition may have
}

type quotedAttribute struct {
	key, value string
	at         int
}

func (a *functionAttributes) merge(b *functionAttributes) {
	a.flags, a.align = a.flags|b.flags, max(a.align, b.align)
	a.cpu, a.features, a.groupSize = cmp.Or(b.cpu, a.cpu), cmp.Or(b.features, a.features), cmp.Or(b.groupSize, a.groupSize)
	a.section, a.trapRoutine, a.refusedAt = cmp.Or(b.section, a.section), cmp.Or(b.trapRoutine, a.trapRoutine), cmp.Or(b.refusedAt, a.refusedAt)
	a.probeSize = cmp.Or(b.probeSize, a.probeSize)
	a.quoted = append(a.quoted, b.quoted...)
}

// alignment reads "align N", "align(N)" or "align=N".
func (p *parser) alignment() int {
	p.expect(tAlign)
	parenthesized := false
	if p.tok != tInteger && !p.accept(tEqual) {
		parenthesized = p.accept(tOpenParen)
	}
	at := p.start
	align := p.count()
	if bits.OnesCount64(uint64(align)) > 1 || align > maxAlign {
		p.fail(at, "an alignment must be a power of two, and at most 2^32")
	}
	if parenthesized {
		p.expect(tCloseParen)
	}
	return int(align)
}

// skipAttribute moves past a keyword and its arguments.
func (p *parser) skipAttribute() {
	if p.next(); p.tok == tOpenParen {
		p.skipBrackets()
	}
}

// paramAttributes reads the attributes that follow a parameter's type or precede a result's.
func (p *parser) paramAttributes() (a paramAttributes) {
	for {
		flags := paramFlags(p.number)
		switch p.tok {
		case tParamAttribute:
			a.note(flags, p.start)
			p.skipAttribute()
		case tTypeAttribute:
			a.note(flags, p.start)
			pointee := p.pointee
			if p.next(); p.accept(tOpenParen) {
				pointee = p.parseType()
				p.expect(tCloseParen)
			}
			if flags == byValue || flags == byReference {
				a.pointee = pointee
			}
		case tFunctionAttribute:
			if functionFlags(p.number)&alsoOnParams == 0 {
				return a
			}
			p.skipAttribute()
		case tAlign:
			a.align = p.alignment()
		case tString:
			p.stringAttribute()
		default:
			return a
		}
	}
}

func (a *paramAttributes) note(flags paramFlags, at int) {
	if flags&(foreignParam|byValue) != 0 && a.flags&foreignParam == 0 {
		a.at = int32(at)
	}
	a.flags |= flags
}

// merge adds what a callee declares to what a call says.
func (a *paramAttributes) merge(declared *paramAttributes) {
	if a.flags&byValue == 0 {
		a.pointee = declared.pointee
	}
	if a.align == 0 {
		a.align = declared.align
	}
	a.note(declared.flags, int(declared.at))
}

func (p *parser) stringAttribute() (key, value string) {
	if key = p.stringLiteral(); p.accept(tEqual) {
		value = p.stringLiteral()
	}
	return key, value
}

// functionAttribute reads one attribute of a function or call into a, if one comes next.
func (p *parser) functionAttribute(a *functionAttributes) bool {
	switch at := p.start; p.tok {
	case tFunctionAttribute:
		flags := functionFlags(p.number)
		if a.flags |= flags; flags&hardened != 0 {
			p.ignoreHardening(p.spelling(), at)
		} else if flags&alignsStack != 0 {
			a.refusedAt = at
		}
		p.skipAttribute()
	case tAlign:
		a.align = p.alignment()
	case tString:
		key, value := p.stringAttribute()
		if p.unit.options.Wave != nil {
			a.quoted = append(a.quoted, quotedAttribute{key, value, at})
		}
		switch {
		case key == "target-cpu":
			a.cpu = value
		case p.unit.options.Wave != nil && key == p.unit.options.Wave.Kernels.GroupSizeAttribute:
			a.groupSize = value
		case key == "target-features":
			a.features = value
		case key == "no-jump-tables" && value == "true":
			a.flags |= noJumpTables
		case key == "disable-tail-calls" && value == "true":
			a.flags |= noTailCalls
		case key == "frame-pointer" && value != "none", key == "no-frame-pointer-elim" && value == "true":
			a.flags |= keepFramePointer
		case key == "probe-stack":
			a.flags |= probesStack
		case key == "stack-probe-size":
			a.probeSize = value
		case key == "implicit-section-name":
			a.section = value
		case key == "trap-func-name":
			a.trapRoutine = value
		default:
			p.noteRequest(a, key, value, at)
		}
	default:
		return false
	}
	return true
}

// group adds the attributes of a group, if the module defines it.
func (u *Unit) group(n name, a *functionAttributes) {
	if index := u.groupNames.get(n); index != 0 {
		a.merge(&u.groups[index-1])
	}
}

func (m *moduleParser) attributeGroup() {
	u := m.unit
	if m.next(); m.tok != tGroup {
		m.expected("the number of an attribute group")
	}
	n := m.name()
	if u.groupNames.get(n) == 0 {
		u.groups = append(u.groups, functionAttributes{})
		u.groupNames.add(n, int32(len(u.groups)))
	}
	a := &u.groups[u.groupNames.get(n)-1]
	m.next()
	m.expect(tEqual)
	m.expect(tOpenBrace)
	for !m.accept(tCloseBrace) {
		switch {
		case m.functionAttribute(a):
		case m.accept(tEqual):
			m.count()
		case m.tok == tWord || m.tok == tParamAttribute || m.tok == tTypeAttribute:
			m.skipAttribute() // perhaps of a later version
		default:
			m.expected("an attribute")
		}
	}
}

// convention reads a calling convention, if one comes next. That of C is the empty string.
func (p *parser) convention() string {
	if p.tok != tConvention && p.tok != tWord {
		return ""
	}
	name := p.spelling()
	// Processors have conventions of their own, so they are known by their shape.
	if p.tok == tWord && !strings.HasPrefix(name, "cc") && !strings.HasSuffix(name, "cc") && !strings.Contains(name, "_") {
		return ""
	}
	switch p.next(); {
	case name == "cc" && p.tok == tInteger:
		name += p.spelling()
		p.next()
	case p.tok == tOpenParen:
		p.skipBrackets()
	}
	if name == "ccc" || name == "cc0" {
		return ""
	}
	return name
}

// appendParams adds to a signature's list a parameter for each leaf of t.
func (p *parser) appendParams(list []dag.Param, t irType, a *paramAttributes, at int) []dag.Param {
	if a.flags&foreignParam != 0 {
		p.unsupported(int(a.at), "the attribute '"+p.spellingAt(int(a.at))+"'")
	}
	p.checkWaveParam(a, at)
	if a.flags&(byValue|structReturn) != 0 && !t.isScalarPointer() {
		p.fail(at, "byval and sret are for pointers, not for %s", p.types.spell(t))
	}
	if !t.isSimple() {
		if t != voidType {
			p.checkAggregate(t, at)
			p.checkGrowth(p.types.leafCount(t))
			for _, l := range p.leaves(t) {
				list = append(list, plainParam(l.typ))
			}
		}
		return list
	}
	param := plainParam(t)
	param.StructReturn, param.NoAlias = a.flags&structReturn != 0, a.flags&noAlias != 0
	switch {
	case a.flags&byValue != 0:
		size, align := p.sizeOf(a.pointee, int(a.at))
		if param.ByValue, param.Size, param.Align = true, int(size), a.align; a.align == 0 {
			param.Align = int(align)
		}
	case !t.isInt():
	case a.flags&signExtended != 0:
		param.Extension = op.SignBits
	case a.flags&zeroExtended != 0:
		param.Extension = op.ZeroBits
	}
	return append(list, param)
}

func plainParam(t irType) dag.Param {
	return dag.Param{Type: t.prim(), IsPointer: t.isPointer(), Space: t.space()}
}
