// The intrinsics that <immintrin.h> and Rust's core::arch leave in the IR, up to AVX2 and a little beyond.

include "prelude/Cryptography.td"

// The start of an intrinsic's name says which feature it needs.
class Family<string start, Feature feature> {
  string Start = start;
  Feature Feature = feature;
}
defvar Families = [Family<"sse3.", SSE3>, Family<"ssse3.", SSSE3>, Family<"sse41.", SSE41>, Family<"sse42.", SSE42>,
                   Family<"avx.", AVX>, Family<"avx2.", AVX2>, Family<"fma.", FMA>, Family<"vcvtps2ph", F16C>,
                   Family<"aesni.", AES>, Family<"pclmulqdq", PCLMUL>, Family<"sha", SHA>,
                   Family<"avx512.", AVX512F>];
class FamilyOf<string name> {
  list<Feature> Features = !foreach(f, !filter(f, Families, !eq(!find(name, f.Start), 0)), f.Feature);
}

// Intrinsics that are an operation. If no instruction has that, it becomes its meaning.
multiclass Named<list<string> names, Op op> {
  foreach name = names in
    let Requires = FamilyOf<name>.Features in
      def : Intrinsic<"llvm.x86." # name, op>;
}
// One that is an instruction.
class Bound<string name, Inst inst, list<string> arguments = []> : InstIntrinsic<"llvm.x86." # name, inst, arguments> {
  let Requires = FamilyOf<name>.Features;
}
// One that is a new instruction, which no pattern selects.
multiclass Own<string name, string asm, list<dag> meaning, list<Feature> since = [], list<string> arguments = []> {
  def "" : Inst<asm, meaning> {
    let Selected = false;
    let Requires = FamilyOf<name>.Features # since;
  }
  def : Bound<name, !cast<Inst>(NAME), arguments>;
}

// Of the names for 128 and for 256 bits, the one for a size.
class NameAt<Size s, list<string> names> { string Name = names[!if(!eq(s.Bits, 256), 1, 0)]; }

// A vector instruction whose body is a term over $a, perhaps $b, and perhaps the control byte $i.
// Its last vector may be in memory.
multiclass OnVectors<list<string> names, Size s, string mnemonic, ValueType to, list<ValueType> from, dag body,
                     list<Immediate> control = [], list<Feature> since = [], bit fromMemory = true> {
  defvar name = NameAt<s, names>.Name;
  defvar isBinary = !eq(!size(from), 2);
  defvar meaning = Fragment<to, !con(!dag(ins, from, !if(isBinary, ["a", "b"], ["a"])),
                                     !if(!empty(control), (ins), (ins i8:$i))), body>;
  defvar result = RegistersOf<to, s.IsLow>.R;
  defvar first = !if(isBinary, (meaning First<s.E, result>.Term), (meaning));
  defvar last = !dag(meaning, control, !listsplat("i", !size(control)));
  defvar start = s.E.Prefix # mnemonic # !if(!empty(control), " ", " $$$i, ");
  defvar rest = !if(isBinary, s.E.Rest, "$d");
  defvar source = RegistersOf<from[!sub(!size(from), 1)], s.IsLow>.R;
  let Selected = false, Requires = s.Requires # FamilyOf<name>.Features # since, Forbids = s.Forbids in {
    def _#s.Name#rr : Inst<start # "$b, " # rest, [(set result:$d, !con(first, (meaning source:$b), last))]>;
    if fromMemory then
      def _#s.Name#rm : Inst<start # "$p, " # rest,
                             [(set result:$d, !con(first, (meaning (load addr:$p)), last))]> {
        let Align = !if(s.E.IsVex, 1, 16);
      }
  }
  def : Bound<name, !cast<Inst>(NAME # "_" # s.Name # "rr")>;
}

// The control byte in each lane.
def spread : Fragment<IntVector, (ins i8:$i), (splat (zext $i))>;
// Whether it has any of the bits that a lane of $bits has.
def asks_for : Fragment<BoolOf<IntVector>, (ins i8:$i, IntVector:$bits), (ne (and (spread $i), $bits), 0)>;

// Within each 128 bits, neighbours are joined: those of $a, and then those of $b.
class Horizontal<Op op, ValueType t> {
  defvar evens = !foreach(i, PackedLanes<t>.Lanes, !mul(2, i));
  dag Term = (op (shuffle $a, $b, IndexVector<evens>.Term),
                 (shuffle $a, $b, IndexVector<!foreach(i, evens, !add(i, 1))>.Term));
}

include "X86/Intrinsics/Integers.td"
include "X86/Intrinsics/Floats.td"
include "X86/Intrinsics/Conversions.td"
include "X86/Intrinsics/Tests.td"
include "X86/Intrinsics/Strings.td"
include "X86/Intrinsics/Bits.td"
include "X86/Intrinsics/Cryptography.td"
include "X86/Intrinsics/Wide.td"
include "X86/Intrinsics/Memory.td"
include "X86/Intrinsics/System.td"
include "X86/Intrinsics/State.td"
include "X86/Intrinsics/Jumps.td"
include "X86/Intrinsics/Examples.td"
