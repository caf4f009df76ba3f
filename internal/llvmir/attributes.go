package llvmir

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/target"
)

type paramFlags uint8

const (
	zeroExtended paramFlags = 1 << iota
	signExtended
	noAlias
	byValue
	structReturn
	byReference
	inRegister
	staticChain
)

// paramAttributes belong to an argument, a parameter or a result.
type paramAttributes struct {
	flags     paramFlags
	at        int32  // the offset of byval
	refusedAt int32  // the offset of an attribute that does not pass
	align     int    // 0 if not given
	pointee   irType // of byval
	// stackAlign is that of alignstack, or 0. Only an array may have it without refusal.
	stackAlign, stackAlignAt int32
}

// hasPlaces reports whether the attributes hold offsets into the source.
func (a *paramAttributes) hasPlaces() bool { return a.at|a.refusedAt|a.stackAlignAt != 0 }

type functionFlags uint32

const (
	noReturn functionFlags = 1 << iota
	returnsTwice
	noImplicitFloat
	noRedZone
	noJumpTables
	noTailCalls
	keepFramePointer
	framePointerIfCalls
	optimizeForSize
	noBuiltin
	noBuiltinCalls
	forbidsCalls
	warnsOfCalls
	probesStack
	noUnwind
	wantsUnwindTable
	convergent
	protectsArrays
	protectsVariables
	protectsAlways
	naked
	unoptimized
	alsoOnParams // marks keywords that may also describe a parameter
)

type functionAttributes struct {
	flags         functionFlags
	align         int
	cpu, features string
	enabled       target.FeatureSet
	section       string
	trapRoutine   string
	probeSize     string
	// The routines to call on entry and before each return.
	entryHook, exitHook string
	// quoted holds every attribute in quotes, on a machine with waves. A later one overrides an earlier.
	quoted   []quotedAttribute
	callNote string // what to say of a call that is forbidden or warned of
	refused  refusals
}

type quotedAttribute struct {
	key, value string
	at         int
}

func (a *functionAttributes) merge(b *functionAttributes) {
	a.flags |= b.flags
	a.enabled |= b.enabled
	a.align = max(a.align, b.align)
	a.cpu = cmp.Or(b.cpu, a.cpu)
	a.features = cmp.Or(b.features, a.features)
	a.section = cmp.Or(b.section, a.section)
	a.trapRoutine = cmp.Or(b.trapRoutine, a.trapRoutine)
	a.entryHook = cmp.Or(b.entryHook, a.entryHook)
	a.exitHook = cmp.Or(b.exitHook, a.exitHook)
	a.callNote = cmp.Or(b.callNote, a.callNote)
	a.refused.merge(b.refused)
	a.probeSize = cmp.Or(b.probeSize, a.probeSize)
	a.quoted = append(a.quoted, b.quoted...)
}

// alignment reads "align N", "align(N)" or "align=N".
func (p *parser) alignment() int {
	if p.seesText("align ") {
		p.skip(len("align "))
	} else {
		p.expect(tAlign)
	}
	return p.alignmentValue()
}

func (p *parser) alignmentValue() int {
	parenthesized := false
	if !isDigit(p.ahead(0)) && !p.take('=') {
		parenthesized = p.take('(')
	}
	at := p.offset()
	align := p.count()
	if bits.OnesCount64(uint64(align)) > 1 || align > maxAlign {
		p.fail(at, "an alignment must be a power of two, and at most 2^32")
	}
	if parenthesized {
		p.need(')')
	}
	return int(align)
}

// skipAttribute moves past a word and its arguments.
func (p *parser) skipAttribute() {
	p.next()
	if p.sees('(') {
		p.skipBrackets()
	}
}

// paramAttributes reads into a the attributes that follow a parameter's type or precede a result's.
func (p *parser) paramAttributes(a *paramAttributes) {
	var refused refusals
	for c := p.ahead(0); c-'a' < 26 && !(c == 'i' && isDigit(p.ahead(1))) || c == '"'; c = p.ahead(0) {
		switch k := p.peek(); {
		case k == tParamAttribute:
			p.noteKeyword(&refused)
			a.flags |= paramFlags(p.number)
			p.skipKeyword()
			if p.sees('(') {
				p.skipBrackets()
			}
		case k == tAlign:
			a.align = p.alignment()
		case k == tTypeAttribute:
			p.noteKeyword(&refused)
			p.typeAttribute(a)
		case k == tFunctionAttribute && p.spelling() == "alignstack":
			var unlessArray refusals
			p.noteKeyword(&unlessArray)
			a.stackAlignAt = unlessArray.inDefinition
			p.next()
			a.stackAlign = int32(min(p.alignmentValue(), math.MaxInt32/2+1))
		case k == tFunctionAttribute && functionFlags(p.number)&alsoOnParams != 0:
			p.noteKeyword(&refused)
			p.skipAttribute()
		case k == tString:
			at := p.offset()
			key, value := p.stringAttribute()
			p.noteAttribute(&refused, key, value, at)
		default:
			a.refusedAt = refused.inDefinition
			return
		}
	}
	a.refusedAt = refused.inDefinition
}

// typeAttribute reads an attribute such as byval(T). Old IR leaves the type to the pointer.
func (p *parser) typeAttribute(a *paramAttributes) {
	flags := paramFlags(p.number)
	pointee := p.pointee
	if flags == byValue {
		a.at = int32(p.offset())
	}
	p.next()
	if p.take('(') {
		pointee = p.parseType()
		p.need(')')
	}
	if flags == byValue || flags == byReference {
		a.pointee = pointee
	}
	a.flags |= flags
}

// merge adds what a callee declares to what a call says.
func (a *paramAttributes) merge(declared *paramAttributes) {
	if (a.flags|declared.flags)&byValue == 0 && declared.refusedAt|declared.stackAlign|declared.stackAlignAt == 0 {
		a.flags |= declared.flags
		return
	}
	if a.flags&byValue == 0 {
		a.pointee = declared.pointee
	}
	if a.align == 0 {
		a.align = declared.align
	}
	a.flags |= declared.flags
	a.at = cmp.Or(a.at, declared.at)
	a.stackAlign = cmp.Or(a.stackAlign, declared.stackAlign)
	a.stackAlignAt = cmp.Or(a.stackAlignAt, declared.stackAlignAt)
	a.refusedAt = cmp.Or(a.refusedAt, declared.refusedAt)
}

func (l *lexer) stringAttribute() (key, value string) {
	key = l.stringLiteral()
	if l.take('=') {
		value = l.stringLiteral()
	}
	return key, value
}

// functionAttribute reads one attribute of a function or call into a, if one comes next.
func (p *parser) functionAttribute(a *functionAttributes) bool {
	at := p.offset()
	switch p.peek() {
	case tFunctionAttribute:
		p.noteKeyword(&a.refused)
		a.flags |= functionFlags(p.number)
		p.skipAttribute()
	case tAlign:
		a.align = p.alignment()
	case tString:
		key, value := p.stringAttribute()
		a.enabled |= p.noteAttribute(&a.refused, key, value, at)
		a.honour(key, value)
		if p.unit.options.Wave != nil {
			a.quoted = append(a.quoted, quotedAttribute{key, value, at})
		}
	default:
		return false
	}
	return true
}

// honour takes in an attribute in quotes, if it has an effect.
func (a *functionAttributes) honour(key, value string) {
	switch {
	case key == "target-cpu":
		a.cpu = value
	case key == "target-features":
		a.features = value
	case key == "no-jump-tables" && value == "true":
		a.flags |= noJumpTables
	case key == "disable-tail-calls" && value == "true":
		a.flags |= noTailCalls
	case key == "frame-pointer" && value == "non-leaf-no-reserve":
		a.flags |= framePointerIfCalls
	case key == "frame-pointer" && value != "none", strings.HasPrefix(key, "no-frame-pointer-elim") && value != "false":
		a.flags |= keepFramePointer
	case strings.HasPrefix(key, "no-builtin"):
		a.flags |= noBuiltinCalls
	case key == "probe-stack":
		a.flags |= probesStack
	case key == "stack-probe-size":
		a.probeSize = value
	case key == "implicit-section-name":
		a.section = value
	case key == "instrument-function-entry-inlined":
		a.entryHook = value
	case key == "instrument-function-exit-inlined":
		a.exitHook = value
	case key == "trap-func-name":
		a.trapRoutine = value
	case key == "dontcall-error":
		a.flags |= forbidsCalls
		a.callNote = value
	case key == "dontcall-warn":
		a.flags |= warnsOfCalls
		a.callNote = cmp.Or(a.callNote, value)
	}
}

// unknownAttribute moves past a keyword that is no attribute of functions here, and perhaps one of a later version.
func (m *moduleParser) unknownAttribute(a *functionAttributes) {
	m.noteKeyword(&a.refused)
	m.skipAttribute()
}

// convention reads a calling convention, if one comes next. That of C is the empty string.
func (p *parser) convention() string {
	if p.sees('i') && isDigit(p.ahead(1)) || p.peek() != tConvention && p.tok != tWord {
		return ""
	}
	name := p.spelling()
	// Processors have conventions of their own, so they are known by their shape.
	if p.peek() == tWord && !strings.HasPrefix(name, "cc") && !strings.HasSuffix(name, "cc") && !strings.Contains(name, "_") {
		return ""
	}
	p.next()
	switch {
	case name == "cc" && p.peek() == tInteger:
		name += p.spelling()
		p.next()
	case p.peek() == tOpenParen:
		p.skipBrackets()
	}
	if name == "ccc" || name == "cc0" {
		return ""
	}
	return name
}

// appendParams adds to a signature's list a parameter for each leaf of t.
func (p *parser) appendParams(list []module.Param, t irType, a *paramAttributes, at int) []module.Param {
	p.refuseAttribute(a.refusedAt, int(a.refusedAt))
	isArray := t.isComposite() && p.types.at(t).form == arrayForm
	if !isArray {
		p.refuseAttribute(a.stackAlignAt, int(a.stackAlignAt))
	}
	if a.flags&(byValue|structReturn) != 0 && !t.isScalarPointer() {
		p.fail(at, "byval and sret are for pointers, not for %s", p.types.spell(t))
	}
	if !t.isSimple() {
		if t != voidType {
			p.checkAggregate(t, at)
			p.checkGrowth(p.types.leafCount(t))
			leaves := p.leaves(t)
			isUniform := isArray && !slices.ContainsFunc(leaves, func(l leaf) bool { return l.typ.prim() != leaves[0].typ.prim() })
			for _, l := range leaves {
				member := plainParam(l.typ)
				if isUniform {
					member.Elements = int32(len(leaves))
					member.Align = int(a.stackAlign)
				}
				member.IsMember = true
				member.InReg = a.flags&inRegister != 0
				member.Offset = l.offset
				list = append(list, member)
			}
		}
		return list
	}
	param := plainParam(t)
	param.StructReturn = a.flags&structReturn != 0
	param.StaticChain = a.flags&staticChain != 0
	param.InReg = a.flags&inRegister != 0
	param.NoAlias = a.flags&noAlias != 0
	switch {
	case a.flags&byValue != 0:
		size, align := p.sizeOf(a.pointee, int(a.at))
		param.ByValue = true
		param.Size = int(size)
		param.Align = a.align
		if a.align == 0 {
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

func plainParam(t irType) module.Param {
	return module.Param{Type: t.prim(), IsPointer: t.isPointer(), Space: t.space()}
}
