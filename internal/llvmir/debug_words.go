package llvmir

import (
	"debug/dwarf"
	"math"
	"strings"
	"sync"

	di "github.com/tdgen/tdgen/internal/core/debuginfo"
)

// nodeNamed returns what a kind of specialized metadata is, with the tag that it has unless it states one.
func nodeNamed(name string) (di.Kind, dwarf.Tag) {
	switch name {
	case "DILocation":
		return di.LocationNode, 0
	case "DIExpression":
		return di.Expression, 0
	case "DIFile":
		return di.FileNode, 0
	case "DICompileUnit":
		return di.Unit, 0
	case "DIBasicType":
		return di.TypeNode, dwarf.TagBaseType
	case "DIDerivedType", "DICompositeType":
		return di.TypeNode, 0
	case "DISubroutineType":
		return di.TypeNode, dwarf.TagSubroutineType
	case "DISubrange":
		return di.Subrange, dwarf.TagSubrangeType
	case "DIEnumerator":
		return di.Enumerator, dwarf.TagEnumerator
	case "DITemplateTypeParameter":
		return di.TemplateParameter, dwarf.TagTemplateTypeParameter
	case "DITemplateValueParameter":
		return di.TemplateParameter, dwarf.TagTemplateValueParameter
	case "DINamespace":
		return di.Namespace, dwarf.TagNamespace
	case "DIModule":
		return di.Namespace, dwarf.TagModule
	case "DIImportedEntity":
		return di.Import, dwarf.TagImportedDeclaration
	case "DISubprogram":
		return di.Subprogram, dwarf.TagSubprogram
	case "DILexicalBlock":
		return di.Block, dwarf.TagLexDwarfBlock
	case "DILexicalBlockFile":
		return di.BlockFile, 0
	case "DILocalVariable":
		return di.Local, dwarf.TagVariable
	case "DIGlobalVariable":
		return di.Global, dwarf.TagVariable
	case "DIGlobalVariableExpression":
		return di.GlobalExpression, 0
	}
	return di.Other, 0
}

// tagKey stands for the field that becomes a node's Tag.
const tagKey di.Key = math.MaxUint8

// keyNamed knows the fields that matter. The others are read and dropped.
func keyNamed(name string) di.Key {
	switch name {
	case "tag":
		return tagKey
	case "align":
		return di.Align
	case "arg":
		return di.Argument
	case "baseType":
		return di.BaseType
	case "column":
		return di.Column
	case "containingType", "vtableHolder":
		return di.ContainingType
	case "count":
		return di.Count
	case "declaration":
		return di.Declaration
	case "directory":
		return di.Directory
	case "discriminator":
		return di.Discriminator
	case "elements":
		return di.Elements
	case "emissionKind":
		return di.Emission
	case "encoding":
		return di.Encoding
	case "entity":
		return di.Entity
	case "enums":
		return di.Enums
	case "exportSymbols":
		return di.ExportsSymbols
	case "expr":
		return di.Operations
	case "extraData":
		return di.ExtraData
	case "file":
		return di.File
	case "flags":
		return di.Flags
	case "inlinedAt":
		return di.InlinedAt
	case "defaulted":
		return di.IsDefault
	case "isDefinition":
		return di.IsDefinition
	case "isLocal":
		return di.IsLocal
	case "isUnsigned":
		return di.IsUnsigned
	case "language":
		return di.Language
	case "line":
		return di.Line
	case "linkageName":
		return di.LinkageName
	case "lowerBound":
		return di.LowerBound
	case "name", "filename":
		return di.Name
	case "offset":
		return di.Offset
	case "producer":
		return di.Producer
	case "retainedTypes":
		return di.RetainedTypes
	case "scope":
		return di.Scope
	case "scopeLine":
		return di.ScopeLine
	case "size":
		return di.Size
	case "spFlags":
		return di.SubprogramFlags
	case "templateParams":
		return di.TemplateParameters
	case "type":
		return di.Type
	case "types":
		return di.Types
	case "upperBound":
		return di.UpperBound
	case "value":
		return di.Value
	case "var":
		return di.Variable
	case "virtualIndex":
		return di.VirtualIndex
	}
	return di.NoKey
}

// fieldNames remembers names of fields, with the colon and the space after them. A name has a choice of two slots.
type fieldNames [256]fieldName

type fieldName struct {
	first, second uint64 // its bytes
	length        uint8
	key           di.Key
}

// fieldHash goes by the first six bytes.
func fieldHash(first uint64) uint8 { return uint8(first << 16 * spread >> 56) }

func (name *fieldName) starts(first, second uint64) bool {
	masks := &prefixMasks[name.length&15]
	return first&masks[0] == name.first && second&masks[1] == name.second && name.length != 0
}

// add takes a text that starts with a name of some length.
func (names *fieldNames) add(text string, length int, key di.Key) {
	if end := length + len(": "); end < len(prefixMasks) && strings.HasPrefix(text[length:], ": ") {
		slot := fieldHash(pack(text))
		names[slot^1] = names[slot]
		first, second, _ := keywordKey(text[:end])
		names[slot] = fieldName{first, second, uint8(end), key}
	}
}

// debugWords holds the named numbers. Those of tags, encodings, languages and operations are DWARF's.
var debugWords = sync.OnceValue(func() map[string]uint64 {
	words := map[string]uint64{
		"false": 0, "true": 1, "NoDebug": 0, "FullDebug": 1, "LineTablesOnly": 2, "DebugDirectivesOnly": 3,

		"DIFlagPrivate": 1, "DIFlagProtected": 2, "DIFlagPublic": 3, "DIFlagFwdDecl": di.Forward,
		"DIFlagVirtual": di.Virtual, "DIFlagArtificial": di.Artificial, "DIFlagExplicit": di.Explicit,
		"DIFlagPrototyped": di.Prototyped, "DIFlagVector": di.Vector, "DIFlagStaticMember": di.StaticMember,
		"DIFlagLValueReference": di.LValueReference, "DIFlagRValueReference": di.RValueReference,
		"DIFlagExportSymbols": di.Anonymous, "DIFlagBitField": di.BitField, "DIFlagNoReturn": di.NoReturn,
		"DIFlagTypePassByValue": di.PassByValue, "DIFlagTypePassByReference": di.PassByReference,
		"DIFlagEnumClass": di.EnumClass,

		"DISPFlagVirtual": 1, "DISPFlagPureVirtual": 2, "DISPFlagLocalToUnit": di.LocalToUnit,
		"DISPFlagDefinition": di.Definition, "DISPFlagMainSubprogram": di.Main, "DISPFlagDeleted": di.Deleted,

		"DW_OP_LLVM_fragment": di.Fragment,
	}
	// A dash stands for a number without a name here.
	number := func(prefix string, first uint64, names string) {
		for i, name := range strings.Fields(names) {
			if name != "-" {
				words[prefix+name] = first + uint64(i)
			}
		}
	}
	number("DW_TAG_", 0x01, `array_type class_type - enumeration_type formal_parameter - - imported_declaration - - - -
		member - pointer_type reference_type - string_type structure_type - subroutine_type typedef union_type -
		variant - - inheritance - module ptr_to_member_type set_type subrange_type - - base_type - const_type - - -
		friend namelist - packed_type - template_type_parameter template_value_parameter - - variant_part variable
		volatile_type - restrict_type interface_type - imported_module unspecified_type`)
	number("DW_TAG_", 0x42, "rvalue_reference_type template_alias - - - atomic_type - - - immutable_type")
	number("DW_TAG_", 0x4106, "GNU_template_template_param GNU_template_parameter_pack")
	number("DW_TAG_", 0x34, "auto_variable")
	number("DW_TAG_", 0x34, "arg_variable")
	number("DW_ATE_", 1, `address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float
		packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII`)
	number("DW_LANG_", 1, `C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95
		Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 C_plus_plus_11 OCaml Rust
		C11 Swift Julia Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript BLISS Kotlin Zig Crystal -
		C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012`)
	number("DW_OP_", 0x06, "deref")
	number("DW_OP_", 0x10, "constu consts dup drop over - swap - - abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor")
	number("DW_OP_", 0x94, "deref_size")
	number("DW_OP_", 0x9f, "stack_value")
	return words
})
