// The intrinsics of AVX-512 on integers that libraries commonly choose at run time.

class WideName<string stem, int size = 512> { string Name = "avx512." # stem # "." # size; }

defm : Named<[WideName<"pavg.b">.Name, WideName<"pavg.w">.Name], average>;
defm : Named<[WideName<"pmulh.w">.Name], mulhs>;
defm : Named<[WideName<"pmulhu.w">.Name], mulhu>;
defm : Named<[WideName<"pmaddw.d">.Name], mul_pairs_add_512>;
defm : Named<[WideName<"pmaddubs.w">.Name], mul_byte_pairs_add_512>;
defm : Named<[WideName<"psad.bw">.Name], sum_distances_512>;
defm : Named<[WideName<"pshuf.b">.Name], look_up_within_v64i8>;
foreach row = [["packsswb", "signed_v64i8"], ["packssdw", "signed_v32i16"], ["packuswb", "unsigned_v64i8"],
               ["packusdw", "unsigned_v32i16"]] in
  defm : Named<[WideName<row[0]>.Name], !cast<Op>("pack_" # row[1])>;

defm PMULHRSW : OnVectors<[WideName<"pmul.hr.sw">.Name], ZMM, "pmulhrsw", v32i16, [v32i16, v32i16], RoundedProducts>;

foreach stem = ["aesenc", "aesdec"] in
  foreach end = ["", "last"] in
    defm !toupper(stem # end) : OnVectors<["aesni." # stem # end # ".512"], ZMM, stem # end, v8i64, [v8i64, v8i64],
                                          AesRound<512, !eq(stem, "aesdec"), !eq(end, "last")>.Term, since = [VAES]>;
defm PCLMULQDQ : OnVectors<["pclmulqdq.512"], ZMM, "pclmulqdq", v8i64, [v8i64, v8i64],
                           (concat (v4i64 (concat CarrylessProduct<0>.Term, CarrylessProduct<2>.Term)),
                                   (concat CarrylessProduct<4>.Term, CarrylessProduct<6>.Term)),
                           [uimm8], [VPCLMULQDQ]>;

// The three bits at each place make a number, which picks a bit of $i.
class TableBit<int n> { dag Term = (sub 0, (and (lshr (splat (zext (i8 (trunc $i)))), n), 1)); }
def choose_bits : Fragment<AnyInt, (ins AnyInt:$mask, AnyInt:$ones, AnyInt:$zeros),
                           (xor (and (xor $ones, $zeros), $mask), $zeros)>;
class HalfTable<int n> {
  dag Term = (choose_bits $b, (choose_bits $c, TableBit<!add(n, 3)>.Term, TableBit<!add(n, 2)>.Term),
                          (choose_bits $c, TableBit<!add(n, 1)>.Term, TableBit<n>.Term));
}
def by_truth_table : CrossLaneOp<IntVector, (ins IntVector:$a, IntVector:$b, IntVector:$c, i32:$i),
                                 (choose_bits $a, HalfTable<4>.Term, HalfTable<0>.Term)>;

foreach s = VexSizes in {
  defvar R = s.Regs;
  foreach e = [i32, i64] in {
    defvar t = Filling<s.Bits, e>.T;
    defvar name = WideName<"pternlog." # Letters<e>.S, s.Bits>.Name;
    defm PTERNLOG_#t : Own<name, "vpternlog" # Letters<e>.S # " $$$i, $c, $b, $d",
                           [(set R:$d, (by_truth_table (t (tied R:$a)), R:$b, R:$c, uimm8:$i))], AVX512>;
    defm : Named<[name], by_truth_table>;
  }

  foreach row = [["shl", "psll"], ["lshr", "psrl"], ["ashr", "psra"]] in
    foreach e = [i16, i32, i64] in {
      defvar t = Filling<s.Bits, e>.T;
      defvar isNew = !or(!eq(s, ZMM), !and(!eq(row[0], "ashr"), !eq(e, i64)));
      if isNew then
        defm row[0]#"_by_int_"#t : ShiftByInt<row[0], t, WideName<row[1] # "i." # Letters<e>.S, s.Bits>.Name>;
      if !or(isNew, !eq(e, i16)) then
        def : Bound<WideName<row[1] # "v." # Letters<e>.S, s.Bits>.Name,
                    Sized<!toupper(row[1] # "v" # Letters<e>.S), s, "rr">.I>;
    }

  foreach row = [(ins i16, "hi", "hi"), (ins i32, "si", "d"), (ins i64, "di", "q"), (ins f32, "sf", "ps"),
                 (ins f64, "df", "pd")] in {
    defvar t = Filling<s.Bits, !getdagarg<ValueType>(row, 0)>.T;
    if !or(!eq(s, ZMM), !eq(t.Width, 16)) then
      def : Bound<WideName<"permvar." # !getdagarg<string>(row, 1), s.Bits>.Name,
                  Sized<!toupper("look_up_" # t), s, "rr">.I>;
    def : Bound<WideName<"vpermi2var." # !getdagarg<string>(row, 2), s.Bits>.Name, !cast<Inst>("VPERMT2_" # t),
                ["a", "i", "b"]>;
  }

  // These come with extensions that the description does not use otherwise.
  foreach row = [["permvar.qi", "vpermb $1, $2, $0", "=v,v,v"],
                 ["vpermi2var.qi", "vpermi2b $3, $1, $0", "=v,v,0,v"],
                 ["pmultishift.qb", "vpmultishiftqb $2, $1, $0", "=v,v,v"],
                 ["vpdpbusd", "vpdpbusd $3, $2, $0", "=v,0,v,v"],
                 ["vpdpwssd", "vpdpwssd $3, $2, $0", "=v,0,v,v"],
                 ["vpmadd52l.uq", "vpmadd52luq $3, $2, $0", "=v,0,v,v"],
                 ["vpmadd52h.uq", "vpmadd52huq $3, $2, $0", "=v,0,v,v"]] in
    // On shorter vectors the last four may stand for instructions of other processors.
    if !or(!eq(s, ZMM), !ne(row[2], "=v,0,v,v")) then
      def : AssemblyIntrinsic<"llvm.x86." # WideName<row[0], s.Bits>.Name, [row[1]], row[2]> {
        let Requires = !if(!eq(s, ZMM), AVX512, [AVX512VL, AVX512BW]);
      }

  foreach t = !filter(t, VectorsOfSize<s.Bits>.Types, !ge(t.Lanes, 8)) in
    foreach stem = ["compress", "expand"] in
      def : AssemblyIntrinsic<"llvm.x86.avx512.mask." # stem # "." # t,
                              [!if(!eq(t.Kind, "int"), "vp", "v") # stem # Letters<t>.S # " $1, $0 {$3}"],
                              "=v,v,0,^Yk"> { let Requires = AVX512; }
}
