// Arithmetic on floats, packed and scalar, and conversions.

defvar OnSingle = [Operands<(ins VMBytes<4>:$rm, V:$src, V:$reg)>];
defvar OnDouble = [Operands<(ins VMBytes<8>:$rm, V:$src, V:$reg)>];
class OnScalarImm<int bytes> { list<Operands> Shapes = [Operands<(ins Ib:$imm, VMBytes<bytes>:$rm, V:$src, V:$reg)>]; }

defm : Vector<"addps", "0F 58", Commuting, InAll, 32>;
defm : Vector<"addpd", "66 0F 58", Commuting, InAll, 64>;
defm : Vector<"addss", "F3 0F 58", OnSingle, InAll128>;
defm : Vector<"addsd", "F2 0F 58", OnDouble, InAll128, 64>;
defm : Vector<"mulps", "0F 59", Commuting, InAll, 32>;
defm : Vector<"mulpd", "66 0F 59", Commuting, InAll, 64>;
defm : Vector<"mulss", "F3 0F 59", OnSingle, InAll128>;
defm : Vector<"mulsd", "F2 0F 59", OnDouble, InAll128, 64>;
defm : Vector<"subps", "0F 5C", TwoSources, InAll, 32>;
defm : Vector<"subpd", "66 0F 5C", TwoSources, InAll, 64>;
defm : Vector<"subss", "F3 0F 5C", OnSingle, InAll128>;
defm : Vector<"subsd", "F2 0F 5C", OnDouble, InAll128, 64>;
defm : Vector<"minps", "0F 5D", TwoSources, InAll, 32>;
defm : Vector<"minpd", "66 0F 5D", TwoSources, InAll, 64>;
defm : Vector<"minss", "F3 0F 5D", OnSingle, InAll128>;
defm : Vector<"minsd", "F2 0F 5D", OnDouble, InAll128, 64>;
defm : Vector<"divps", "0F 5E", TwoSources, InAll, 32>;
defm : Vector<"divpd", "66 0F 5E", TwoSources, InAll, 64>;
defm : Vector<"divss", "F3 0F 5E", OnSingle, InAll128>;
defm : Vector<"divsd", "F2 0F 5E", OnDouble, InAll128, 64>;
defm : Vector<"maxps", "0F 5F", TwoSources, InAll, 32>;
defm : Vector<"maxpd", "66 0F 5F", TwoSources, InAll, 64>;
defm : Vector<"maxss", "F3 0F 5F", OnSingle, InAll128>;
defm : Vector<"maxsd", "F2 0F 5F", OnDouble, InAll128, 64>;
defm : Vector<"sqrtps", "0F 51", OneSource, InAll, 32>;
defm : Vector<"sqrtpd", "66 0F 51", OneSource, InAll, 64>;
defm : Vector<"sqrtss", "F3 0F 51", OnSingle, InAll128>;
defm : Vector<"sqrtsd", "F2 0F 51", OnDouble, InAll128, 64>;
defm : Vector<"rsqrtps", "0F 52", OneSource, UpToVex>;
defm : Vector<"rsqrtss", "F3 0F 52", OnSingle, UpToVex128>;
defm : Vector<"rcpps", "0F 53", OneSource, UpToVex>;
defm : Vector<"rcpss", "F3 0F 53", OnSingle, UpToVex128>;
defm : Vector<"haddps", "F2 0F 7C", TwoSources, UpToVex>;
defm : Vector<"haddpd", "66 0F 7C", TwoSources, UpToVex>;
defm : Vector<"hsubps", "F2 0F 7D", TwoSources, UpToVex>;
defm : Vector<"hsubpd", "66 0F 7D", TwoSources, UpToVex>;
defm : Vector<"addsubps", "F2 0F D0", TwoSources, UpToVex>;
defm : Vector<"addsubpd", "66 0F D0", TwoSources, UpToVex>;
defm : Vector<"dpps", "66 0F3A 40", TwoSourcesImm, UpToVex>;
defm : Vector<"dppd", "66 0F3A 41", TwoSourcesImm, UpToVex128>;
defm : Vector<"roundps", "66 0F3A 08", OneSourceImm, UpToVex>;
defm : Vector<"roundpd", "66 0F3A 09", OneSourceImm, UpToVex>;
defm : Vector<"roundss", "66 0F3A 0A", OnScalarImm<4>.Shapes, UpToVex128>;
defm : Vector<"roundsd", "66 0F3A 0B", OnScalarImm<8>.Shapes, UpToVex128>;
defm : Vector<"vrndscaleps", "66 0F3A 08", OneSourceImm, InEvex, 32>;
defm : Vector<"vrndscalepd", "66 0F3A 09", OneSourceImm, InEvex, 64>;
defm : Vector<"vrndscaless", "66 0F3A 0A", OnScalarImm<4>.Shapes, [Evex128]>;
defm : Vector<"vrndscalesd", "66 0F3A 0B", OnScalarImm<8>.Shapes, [Evex128], 64>;

// Bits

defm : Vector<"andps", "0F 54", Commuting, InAll, 32>;
defm : Vector<"andpd", "66 0F 54", Commuting, InAll, 64>;
defm : Vector<"andnps", "0F 55", TwoSources, InAll, 32>;
defm : Vector<"andnpd", "66 0F 55", TwoSources, InAll, 64>;
defm : Vector<"orps", "0F 56", Commuting, InAll, 32>;
defm : Vector<"orpd", "66 0F 56", Commuting, InAll, 64>;
defm : Vector<"xorps", "0F 57", Commuting, InAll, 32>;
defm : Vector<"xorpd", "66 0F 57", Commuting, InAll, 64>;
defm : Vector<"vtestps", "66 0F38 0E", OneSource, InVex>;
defm : Vector<"vtestpd", "66 0F38 0F", OneSource, InVex>;

// Fused products. The digits give the order of the operands, and ps, pd, ss or sd follows them.

multiclass FusedPacked<string stem, string opcode> {
  defm : Vector<stem # "ps", "66 0F38 " # opcode, TwoSources, FromVex, 32>;
  defm : Vector<stem # "pd", "66 W1 0F38 " # opcode, TwoSources, FromVex, 64>;
}
multiclass FusedAll<string stem, string packed, string scalar> : FusedPacked<stem, packed> {
  defm : Vector<stem # "ss", "66 0F38 " # scalar, OnSingle, [Vex128, Evex128]>;
  defm : Vector<stem # "sd", "66 W1 0F38 " # scalar, OnDouble, [Vex128, Evex128]>;
}
defm : FusedAll<"vfmadd132", "98", "99">;
defm : FusedAll<"vfmadd213", "A8", "A9">;
defm : FusedAll<"vfmadd231", "B8", "B9">;
defm : FusedAll<"vfmsub132", "9A", "9B">;
defm : FusedAll<"vfmsub213", "AA", "AB">;
defm : FusedAll<"vfmsub231", "BA", "BB">;
defm : FusedAll<"vfnmadd132", "9C", "9D">;
defm : FusedAll<"vfnmadd213", "AC", "AD">;
defm : FusedAll<"vfnmadd231", "BC", "BD">;
defm : FusedAll<"vfnmsub132", "9E", "9F">;
defm : FusedAll<"vfnmsub213", "AE", "AF">;
defm : FusedAll<"vfnmsub231", "BE", "BF">;
defm : FusedPacked<"vfmaddsub132", "96">;
defm : FusedPacked<"vfmaddsub213", "A6">;
defm : FusedPacked<"vfmaddsub231", "B6">;
defm : FusedPacked<"vfmsubadd132", "97">;
defm : FusedPacked<"vfmsubadd213", "A7">;
defm : FusedPacked<"vfmsubadd231", "B7">;

// Comparisons. The predicate is an immediate, or part of the mnemonic as in cmpltps.

defvar Predicates = ["eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord",
                     "eq_uq", "nge", "ngt", "false", "neq_oq", "ge", "gt", "true",
                     "eq_os", "lt_oq", "le_oq", "unord_s", "neq_us", "nlt_uq", "nle_uq", "ord_s",
                     "eq_us", "nge_uq", "ngt_uq", "false_os", "neq_os", "ge_oq", "gt_oq", "true_us"];
class PredicateNames<list<int> numbers> : Just<NamedControl<!foreach(n, numbers, Predicates[n]), numbers>>;
class Symmetric<int count> { list<int> Numbers = !filter(n, !range(count), !eq(!and(n, 1), !and(!srl(n, 1), 1))); }
def SymmetricControl : NumberTable<Symmetric<256>.Numbers, Symmetric<256>.Numbers>, Trailing<ImmByte> { let Wraps = 8; }

multiclass FloatCompare<string mnemonic, string opcode, Place source, int element> {
  defvar named = "cmp${imm}" # !substr(mnemonic, 3);
  defvar packed = !eq(source, VB);
  defvar vex = !if(packed, InVex, [Vex128]);
  defvar evex = !if(packed, InEvex, [Evex128]);
  defvar any = PredicateNames<!range(32)>;
  defm : Vector<mnemonic, opcode, TwoSourcesImm, [Sse128] # vex>;
  defm : Vector<mnemonic, opcode, [Operands<(ins Ib:$imm, source:$rm, V:$src, Kr:$reg), MergeMask>], evex, element>;
  defm : Vector<named, opcode, [NotDecoded<(ins PredicateNames<!range(8)>:$imm, VM:$rm, V:$reg)>], [Sse128]>;
  defm : Vector<named, opcode, [NotDecoded<(ins any:$imm, VM:$rm, V:$src, V:$reg)>], vex>;
  defm : Vector<named, opcode, [NotDecoded<(ins any:$imm, source:$rm, V:$src, Kr:$reg), MergeMask>], evex, element>;
  if packed then {
    defm : Vector<mnemonic, opcode, [ForShortVex<(ins Just<SymmetricControl>:$imm, VHigh:$src, VLow:$rm, V:$reg)>],
                  vex>;
    defm : Vector<named, opcode,
                  [ForShortVex<(ins PredicateNames<Symmetric<32>.Numbers>:$imm, VHigh:$src, VLow:$rm, V:$reg)>], vex>;
  }
}
defm : FloatCompare<"cmpps", "0F C2", VB, 32>;
defm : FloatCompare<"cmppd", "66 0F C2", VB, 64>;
defm : FloatCompare<"cmpss", "F3 0F C2", VMBytes<4>, 32>;
defm : FloatCompare<"cmpsd", "F2 0F C2", VMBytes<8>, 64>;
class ComparingFirst<int bytes> { list<Operands> Shapes = [Operands<(ins VMBytes<bytes>:$rm, V:$reg), NoMask>]; }
defm : Vector<"ucomiss", "0F 2E", ComparingFirst<4>.Shapes, InAll128>;
defm : Vector<"ucomisd", "66 0F 2E", ComparingFirst<8>.Shapes, InAll128, 64>;
defm : Vector<"comiss", "0F 2F", ComparingFirst<4>.Shapes, InAll128>;
defm : Vector<"comisd", "66 0F 2F", ComparingFirst<8>.Shapes, InAll128, 64>;

// Conversions

def NarrowingMemory : MPart<1> { let Broadcasts = true; }
def NarrowingLoad : Operands<(ins NarrowingMemory:$rm, VPart<2>:$reg)> { let ShowsLength = true; }
defvar Narrowing = [Operands<(ins V:$rm, VPart<2>:$reg)>, NarrowingLoad];
defvar Widening = From<VBPart<2>>.Shapes;
defm : Vector<"cvtss2sd", "F3 0F 5A", OnSingle, InAll128>;
defm : Vector<"cvtsd2ss", "F2 0F 5A", OnDouble, InAll128, 64>;
defm : Vector<"cvtps2pd", "0F 5A", Widening, InAll, 32>;
defm : Vector<"cvtpd2ps", "66 0F 5A", Narrowing, InAll, 64>;
defm : Vector<"vcvtph2ps", "66 0F38 13", FromHalf, FromVex>;
defm : Vector<"cvtdq2ps", "0F 5B", OneSource, InAll, 32>;
defm : Vector<"cvtdq2pd", "F3 0F E6", Widening, InAll, 32>;
defm : Vector<"cvtps2dq", "66 0F 5B", OneSource, InAll, 32>;
defm : Vector<"cvtpd2dq", "F2 0F E6", Narrowing, InAll, 64>;
defm : Vector<"cvttps2dq", "F3 0F 5B", OneSource, InAll, 32>;
defm : Vector<"cvttpd2dq", "66 0F E6", Narrowing, InAll, 64>;
defm : Vector<"vcvtudq2ps", "F2 0F 7A", OneSource, InEvex, 32>;
defm : Vector<"vcvtudq2pd", "F3 0F 7A", Widening, InEvex, 32>;
defm : Vector<"vcvttps2udq", "0F 78", OneSource, InEvex, 32>;
defm : Vector<"vcvttpd2udq", "0F 78", Narrowing, InEvex, 64>;
defm : Vector<"vcvtqq2ps", "0F 5B", Narrowing, InEvex, 64>;
defm : Vector<"vcvtqq2pd", "F3 0F E6", OneSource, InEvex, 64>;
defm : Vector<"vcvttps2qq", "66 0F 7A", Widening, InEvex, 32>;
defm : Vector<"vcvttpd2qq", "66 0F 7A", OneSource, InEvex, 64>;
defm : Vector<"vcvtuqq2ps", "F2 0F 7A", Narrowing, InEvex, 64>;
defm : Vector<"vcvtuqq2pd", "F3 0F 7A", OneSource, InEvex, 64>;
defm : Vector<"vcvttps2uqq", "66 0F 78", Widening, InEvex, 32>;
defm : Vector<"vcvttpd2uqq", "66 0F 78", OneSource, InEvex, 64>;
defm : Vector<"vcvtps2ph", "66 0F3A 1D", Storing<2, 0, (ins Ib:$imm)>.Shapes, FromVex>;

// These may end in the letter of the integer's size, and must where that is in memory.
class WithSize<string opcode, OperandSize s> {
  string Opcode = !substr(opcode, 0, 3) # !if(!eq(s, Quad), "W1 ", "") # !substr(opcode, 3);
}
multiclass FromInteger<string mnemonic, string opcode, list<VectorEncoding> encodings> {
  foreach s = LQ in {
    defvar sized = WithSize<opcode, s>.Opcode;
    defm : Vector<mnemonic # s.Suffix, sized,
                  [Operands<(ins JustOrMemory<s.Reg, !div(s.Bits, 8)>:$rm, V:$src, V:$reg), NoMask>], encodings>;
    defm : Vector<mnemonic, sized, [NotDecoded<(ins Just<s.Reg>:$rm, V:$src, V:$reg), NoMask>], encodings>;
  }
}
multiclass ToInteger<string mnemonic, string opcode, int bytes, list<VectorEncoding> encodings> {
  foreach s = LQ in {
    defvar places = (ins VMBytes<bytes>:$rm, Just<s.Reg>:$reg);
    defm : Vector<mnemonic, WithSize<opcode, s>.Opcode, [Operands<places, NoMask>], encodings>;
    defm : Vector<mnemonic # s.Suffix, WithSize<opcode, s>.Opcode, [NotDecoded<places, NoMask>], encodings>;
  }
}
defm : FromInteger<"cvtsi2ss", "F3 0F 2A", InAll128>;
defm : FromInteger<"cvtsi2sd", "F2 0F 2A", InAll128>;
defm : FromInteger<"vcvtusi2ss", "F3 0F 7B", [Evex128]>;
defm : FromInteger<"vcvtusi2sd", "F2 0F 7B", [Evex128]>;
defm : ToInteger<"cvtss2si", "F3 0F 2D", 4, InAll128>;
defm : ToInteger<"cvtsd2si", "F2 0F 2D", 8, InAll128>;
defm : ToInteger<"cvttss2si", "F3 0F 2C", 4, InAll128>;
defm : ToInteger<"cvttsd2si", "F2 0F 2C", 8, InAll128>;
defm : ToInteger<"vcvttss2usi", "F3 0F 78", 4, [Evex128]>;
defm : ToInteger<"vcvttsd2usi", "F2 0F 78", 8, [Evex128]>;
