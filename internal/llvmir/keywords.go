package llvmir

import (
	"strings"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/support/memorder"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// kind classifies tokens. Keywords that are parsed alike share a kind and differ in their value.
type kind uint8

const (
	tInvalid kind = iota
	tWord         // no keyword
	tLocal
	tGlobal
	tComdatName
	tInteger
	tString
	tBang
	tGroup   // #0
	tSummary // ^0

	tComma
	tEqual
	tStar
	tOpenParen
	tCloseParen
	tOpenBracket
	tCloseBracket
	tOpenBrace
	tCloseBrace
	tLess
	tGreater

	tEOF
	tLabel
	tFloat
	tNode         // !0
	tMetadataName // !name
	tAttachment   // , !name
	tRecord       // #dbg_value

	// Types.
	tIntType
	tPlainType // its value is a prim.Type
	tPtr
	tForeignType // its value is the size in bytes
	tLabelType
	tMetadata
	tOpaque
	tEllipsis
	tX
	tVscale
	tAddrspace

	// Constants.
	tBoolean
	tNull
	tZero
	tUndef
	tPoison
	tC
	tSplat
	tBlockAddress
	tSameAddress
	tForeignConstant
	tAsm
	tAsmFlag

	// Instructions.
	tIntBinary
	tFloatBinary
	tFneg
	tIcmp
	tFcmp
	tCast
	tPtrToInt
	tIntToPtr
	tAddrSpaceCast
	tSelect
	tFreeze
	tPhi
	tExtractElement
	tInsertElement
	tShuffleVector
	tExtractValue
	tInsertValue
	tAlloca
	tLoad
	tStore
	tFence
	tCmpxchg
	tAtomicRMW
	tGetElementPtr
	tCall
	tTail
	tVaArg
	tLandingPad
	tRet
	tBr
	tSwitch
	tIndirectBr
	tInvoke
	tCallBr
	tResume
	tUnreachable
	tForeignInstruction

	// Parts of instructions.
	tFlag      // its value is a prim.Flags
	tPredicate // its value holds the integer comparison and, above it, the float comparison
	tInbounds
	tInrange
	tTo
	tAtomic
	tVolatile
	tOrdering
	tSyncScope
	tClause
	tAlign

	// Attributes. The value is a paramFlags or a functionFlags, with a serial number from 1 above serialShift.
	// Whether one may pass is for the table of requests to say.
	tParamAttribute
	tTypeAttribute
	tFunctionAttribute
	tConvention

	// The top level.
	tDefine
	tDeclare
	tTarget
	tSourceFilename
	tModule
	tDeplibs
	tAttributes
	tUseListOrder
	tType
	tVariable
	tAlias
	tLinkage
	tVisibility
	tDSOLocal
	tThreadLocal
	tUnnamedAddr
	tProperty
	tSection
	tComdat
	tStringProperty
	tPersonality
	tForeignProperty
)

const serialShift = 24

func (k kind) isAttribute() bool { return k >= tParamAttribute && k <= tFunctionAttribute }

const fastMath = prim.NoNaNs | prim.NoInfs | prim.NoSignedZeros | prim.Relaxing

// sameSign is a flag that is read and dropped.
const sameSign prim.Flags = 1 << 12

// Values of tTail.
const (
	unmarked = iota
	noTail
	mayTail
	mustTail
)

type keyword struct {
	text  string
	kind  kind
	value uint32
}

func predicate(name string, ints, floats op.Code) keyword {
	return keyword{name, tPredicate, uint32(ints) | uint32(floats)<<16}
}

func operation(name string, k kind, code op.Code) keyword { return keyword{name, k, uint32(code)} }

// keywordGroups lists the keywords. Those that mean the same share a row.
var keywordGroups = []keyword{
	{"void", tPlainType, uint32(prim.Void)}, {"float", tPlainType, uint32(prim.F32)}, {"double", tPlainType, uint32(prim.F64)},
	{"half", tPlainType, uint32(prim.F16)}, {"bfloat", tPlainType, uint32(prim.BF16)},
	{"x86_fp80", tPlainType, uint32(prim.F80)}, {"fp128", tPlainType, uint32(prim.F128)},
	{"x86_mmx", tForeignType, 8}, {"ppc_fp128", tForeignType, 16},
	{"token x86_amx", tForeignType, 0},
	{"ptr", tPtr, 0}, {"label", tLabelType, 0}, {"metadata", tMetadata, 0}, {"opaque", tOpaque, 0},
	{"...", tEllipsis, 0}, {"x", tX, 0}, {"vscale", tVscale, 0}, {"addrspace", tAddrspace, 0},

	{"false", tBoolean, 0}, {"true", tBoolean, 1}, {"null", tNull, 0}, {"zeroinitializer", tZero, 0},
	{"undef", tUndef, 0}, {"poison", tPoison, 0}, {"c", tC, 0}, {"splat", tSplat, 0},
	{"blockaddress", tBlockAddress, 0}, {"dso_local_equivalent no_cfi", tSameAddress, 0}, {"ptrauth", tForeignConstant, 0},
	{"asm", tAsm, 0}, {"sideeffect inteldialect unwind", tAsmFlag, 0},

	operation("add", tIntBinary, op.Add), operation("sub", tIntBinary, op.Sub), operation("mul", tIntBinary, op.Mul),
	operation("udiv", tIntBinary, op.Udiv), operation("sdiv", tIntBinary, op.Sdiv),
	operation("urem", tIntBinary, op.Urem), operation("srem", tIntBinary, op.Srem),
	operation("shl", tIntBinary, op.Shl), operation("lshr", tIntBinary, op.Lshr), operation("ashr", tIntBinary, op.Ashr),
	operation("and", tIntBinary, op.And), operation("or", tIntBinary, op.Or), operation("xor", tIntBinary, op.Xor),
	operation("fadd", tFloatBinary, op.Fadd), operation("fsub", tFloatBinary, op.Fsub), operation("fmul", tFloatBinary, op.Fmul),
	operation("fdiv", tFloatBinary, op.Fdiv), operation("frem", tFloatBinary, op.Frem),
	operation("trunc", tCast, op.Trunc), operation("zext", tCast, op.Zext), operation("sext", tCast, op.Sext),
	operation("fptrunc", tCast, op.Fptrunc), operation("fpext", tCast, op.Fpext),
	operation("fptoui", tCast, op.Fptoui), operation("fptosi", tCast, op.Fptosi),
	operation("uitofp", tCast, op.Uitofp), operation("sitofp", tCast, op.Sitofp), operation("bitcast", tCast, op.Bitcast),
	{"ptrtoint ptrtoaddr", tPtrToInt, 0}, {"inttoptr", tIntToPtr, 0}, {"addrspacecast", tAddrSpaceCast, 0},
	{"fneg", tFneg, 0}, {"icmp", tIcmp, 0}, {"fcmp", tFcmp, 0}, {"select", tSelect, 0}, {"freeze", tFreeze, 0}, {"phi", tPhi, 0},
	{"extractelement", tExtractElement, 0}, {"insertelement", tInsertElement, 0}, {"shufflevector", tShuffleVector, 0},
	{"extractvalue", tExtractValue, 0}, {"insertvalue", tInsertValue, 0},
	{"alloca", tAlloca, 0}, {"load", tLoad, 0}, {"store", tStore, 0}, {"getelementptr", tGetElementPtr, 0},
	{"fence", tFence, 0}, {"cmpxchg", tCmpxchg, 0}, {"atomicrmw", tAtomicRMW, 0},
	{"call", tCall, 0}, {"notail", tTail, noTail}, {"tail", tTail, mayTail}, {"musttail", tTail, mustTail}, {"va_arg", tVaArg, 0},
	{"ret", tRet, 0}, {"br", tBr, 0}, {"switch", tSwitch, 0}, {"indirectbr", tIndirectBr, 0}, {"unreachable", tUnreachable, 0},
	{"invoke", tInvoke, 0}, {"landingpad", tLandingPad, 0}, {"cleanup catch filter", tClause, 0}, {"resume", tResume, 0},
	{"catchswitch catchpad catchret cleanuppad cleanupret", tForeignInstruction, 0}, {"callbr", tCallBr, 0},

	{"nsw", tFlag, uint32(prim.NSW)}, {"nuw", tFlag, uint32(prim.NUW)}, {"exact", tFlag, uint32(prim.Exact)},
	{"disjoint", tFlag, uint32(prim.Disjoint)}, {"nneg", tFlag, uint32(prim.NonNeg)}, {"samesign", tFlag, uint32(sameSign)},
	{"nnan", tFlag, uint32(prim.NoNaNs)}, {"ninf", tFlag, uint32(prim.NoInfs)}, {"nsz", tFlag, uint32(prim.NoSignedZeros)},
	{"contract", tFlag, uint32(prim.Contract)}, {"reassoc", tFlag, uint32(prim.Reassociate)},
	{"arcp", tFlag, uint32(prim.Reciprocal)}, {"afn", tFlag, uint32(prim.Approximate)}, {"fast", tFlag, uint32(fastMath)},
	predicate("eq", op.Eq, 0), predicate("ne", op.Ne, 0),
	predicate("slt", op.Slt, 0), predicate("sle", op.Sle, 0), predicate("sgt", op.Sgt, 0), predicate("sge", op.Sge, 0),
	predicate("ult", op.Ult, op.Fult), predicate("ule", op.Ule, op.Fule),
	predicate("ugt", op.Ugt, op.Fugt), predicate("uge", op.Uge, op.Fuge),
	predicate("oeq", 0, op.Foeq), predicate("one", 0, op.Fone), predicate("ueq", 0, op.Fueq), predicate("une", 0, op.Fune),
	predicate("olt", 0, op.Folt), predicate("ole", 0, op.Fole), predicate("ogt", 0, op.Fogt), predicate("oge", 0, op.Foge),
	predicate("ord", 0, op.Ford), predicate("uno", 0, op.Funo),
	{"inbounds nusw", tInbounds, 0}, {"inrange", tInrange, 0}, {"to", tTo, 0}, {"align", tAlign, 0},
	{"atomic", tAtomic, 0}, {"volatile", tVolatile, 0}, {"syncscope singlethread", tSyncScope, 0},
	{"unordered monotonic", tOrdering, memorder.Relaxed}, {"acquire", tOrdering, memorder.Acquire}, {"release", tOrdering, memorder.Release},
	{"acq_rel", tOrdering, memorder.AcquireRelease}, {"seq_cst", tOrdering, memorder.SequentiallyConsistent},

	{"zeroext", tParamAttribute, uint32(zeroExtended)}, {"signext", tParamAttribute, uint32(signExtended)},
	{"noalias", tParamAttribute, uint32(noAlias)},
	{"nest", tParamAttribute, uint32(staticChain)},
	{`swiftself swiftasync swifterror
	  noundef nonnull nocapture captures dereferenceable dereferenceable_or_null returned immarg noext
	  nofpclass range initializes writable dead_on_unwind dead_on_return allocalign allocptr`, tParamAttribute, 0},
	{"byval", tTypeAttribute, uint32(byValue)}, {"sret", tTypeAttribute, uint32(structReturn)},
	{"inalloca preallocated elementtype", tTypeAttribute, 0},
	{"byref", tTypeAttribute, uint32(byReference)}, {"inreg", tParamAttribute, uint32(inRegister)},
	{"noreturn", tFunctionAttribute, uint32(noReturn)}, {"returns_twice", tFunctionAttribute, uint32(returnsTwice)},
	{"noimplicitfloat", tFunctionAttribute, uint32(noImplicitFloat)}, {"noredzone", tFunctionAttribute, uint32(noRedZone)},
	{"optsize minsize", tFunctionAttribute, uint32(optimizeForSize)},
	{"nounwind", tFunctionAttribute, uint32(noUnwind)}, {"uwtable", tFunctionAttribute, uint32(wantsUnwindTable)},
	{"convergent", tFunctionAttribute, uint32(convergent)},
	{"nobuiltin", tFunctionAttribute, uint32(noBuiltin)},
	{"readnone readonly writeonly nofree alignstack", tFunctionAttribute, uint32(alsoOnParams)},
	{"ssp", tFunctionAttribute, uint32(protectsArrays)}, {"sspstrong", tFunctionAttribute, uint32(protectsVariables)},
	{"sspreq", tFunctionAttribute, uint32(protectsAlways)},
	{"naked", tFunctionAttribute, uint32(naked)}, {"optnone", tFunctionAttribute, uint32(unoptimized)},
	{`safestack shadowcallstack speculative_load_hardening fn_ret_thunk_extern
	  allockind allocsize alwaysinline argmemonly builtin cold coro_elide_safe coro_only_destroy_when_complete
	  denormal_fpenv disable_sanitizer_instrumentation hot hybrid_patchable inaccessiblemem_or_argmemonly
	  inaccessiblememonly inlinehint jumptable memory mustprogress nocallback nocf_check nocreateundeforpoison
	  nodivergencesource noduplicate noinline nomerge nonlazybind noprofile norecurse nosanitize_bounds
	  nosanitize_coverage nosync null_pointer_is_valid optdebug optforfuzzing presplitcoroutine
	  sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability
	  sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type skipprofile speculatable
	  strictfp vscale_range willreturn`, tFunctionAttribute, 0},
	{"ccc fastcc coldcc cc", tConvention, 0},

	{"define", tDefine, 0}, {"declare", tDeclare, 0}, {"target", tTarget, 0}, {"source_filename", tSourceFilename, 0},
	{"module", tModule, 0}, {"deplibs", tDeplibs, 0}, {"attributes", tAttributes, 0},
	{"uselistorder uselistorder_bb", tUseListOrder, 0}, {"type", tType, 0},
	{"global", tVariable, 0}, {"constant", tVariable, 1}, {"alias", tAlias, 0}, {"ifunc", tAlias, 1},
	{"external", tLinkage, uint32(external)}, {"extern_weak", tLinkage, uint32(externalWeak)},
	{"available_externally", tLinkage, uint32(availableElsewhere)}, {"appending", tLinkage, uint32(appending)},
	{"private linker_private linker_private_weak", tLinkage, uint32(private)}, {"internal", tLinkage, uint32(internal)},
	{"weak weak_odr linkonce linkonce_odr", tLinkage, uint32(weak)}, {"common", tLinkage, uint32(common)},
	{"default", tVisibility, uint32(module.DefaultVisibility)}, {"hidden", tVisibility, uint32(module.Hidden)},
	{"protected", tVisibility, uint32(module.Protected)},
	{"dso_local", tDSOLocal, 1}, {"dso_preemptable", tDSOLocal, 0}, {"thread_local", tThreadLocal, 0},
	{"unnamed_addr", tUnnamedAddr, 1}, {"local_unnamed_addr", tUnnamedAddr, 0},
	{"dllimport dllexport externally_initialized no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit", tProperty, 0},
	{"section", tSection, 0}, {"comdat", tComdat, 0}, {"partition code_model", tStringProperty, 0},
	{"personality", tPersonality, 0}, {"gc prefix prologue", tForeignProperty, 0},
}

// spelling returns the first keyword of the kind.
func (k kind) spelling() string {
	if k == tBang {
		return "!"
	}
	for _, group := range keywordGroups {
		if group.kind == k {
			return strings.Fields(group.text)[0]
		}
	}
	return ""
}
