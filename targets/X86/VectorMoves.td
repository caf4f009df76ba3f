// Vectors to and from memory, scalars and each other.

let Requires = [SSE2] in
  def : LegalTypes<VR128X.Types, VR128X>;
let Requires = [AVX] in
  def : LegalTypes<VR256X.Types, VR256X>;
let Requires = AVX512 in
  def : LegalTypes<VR512.Types, VR512>;

// Code in the old encoding is slow while the upper halves hold anything.
let Requires = [AVX] in {
  def VZEROUPPER : Inst<"vzeroupper", []> { let HasEffects = true; }
  def : Cleanup<VZEROUPPER, [VR256X, VR256, VR512]>;
}

foreach s = Sizes in
  let Requires = s.Requires, Forbids = s.Forbids in {
    defvar R = s.Regs;
    defvar v = s.E.Prefix;
    defvar itself = !if(s.E.IsVex, " $d, $d, $d", " $d, $d");

    def MOVAPS_#s : Inst<v # "movaps $a, $d", [(set R:$d, R:$a)]>;
    let Selected = false in {
      def MOVUPS_#s#rm : Inst<v # "movups $p, $d", [(set R:$d, (load addr:$p))]>;
      def MOVUPS_#s#mr : Inst<v # "movups $a, $p", [(store R:$a, addr:$p)]>;
      def ZEROS_#s : Inst<v # "xorps" # itself, [(set R:$d, 0)]>;
    }
    def : Moves<R, Sized<"MOVAPS", s>.I, Sized<"MOVUPS", s, "rm">.I, Sized<"MOVUPS", s, "mr">.I>;
    foreach t = R.Types in {
      def : Pat<(t (load $p)), (Sized<"MOVUPS", s, "rm">.I $p)>;
      def : Pat<(store t:$a, $p), (Sized<"MOVUPS", s, "mr">.I $a, $p)>;
      def : Pat<(t const:$c), (Sized<"MOVUPS", s, "rm">.I (pooled $c))>;
      def : Pat<(t 0), (Sized<"ZEROS", s>.I)>;
    }
  }

foreach s = LowSizes # EvexSizes in {
  defvar words = Filling<s.Bits, i32>.T;
  defvar mnemonic = !if(s.IsLow, s.E.Prefix # "pcmpeqd", "vpternlogd $$255,");
  def ONES_#s.Name : Inst<mnemonic # !if(s.E.IsVex, " $d, $d, $d", " $d, $d"), [(set s.Regs:$d, (words -1))]> {
    let Requires = s.Requires # Needs<words>.Features;
    let Forbids = s.Forbids;
    let Selected = false;
    let Shorter = OlderForms<"ONES", s>.Insts;
  }
}
foreach s = EvexSizes # LowSizes in
  foreach t = VectorsOfSize<s.Bits, IntElements>.Types in
    def : Pat<(t -1), (Sized<"ONES", s>.I)>;

foreach R = [VR128X, VR256X, VR512] in
  foreach to = R.Types in
    foreach from = !listremove(R.Types, [to]) in
      def : Pat<(to (bitcast from:$a)), (just $a)>;

// Parts of a register

// The end of the mnemonics that take a part out of a register and put one in.
class PartOfSize<string name, Size whole, int bits_, string shape, string older = ""> {
  string Name = name;
  Size Whole = whole;
  int Bits = bits_;
  string Shape = shape;
  list<string> Older = !if(!empty(older), []<string>, [older]);
}
defvar VexHalf = PartOfSize<"256_128", LowYMM, 128, "f128">;
defvar EvexParts = [PartOfSize<"E256_128", EYMM, 128, "f32x4", "256_128">, PartOfSize<"512_128", ZMM, 128, "f32x4">,
                    PartOfSize<"512_256", ZMM, 256, "f64x4">];

multiclass PartMove<PartOfSize p, string form, string text, dag meaning> {
  def p.Name#form : Inst<!tolower(NAME) # p.Shape # " " # text, [meaning]> {
    let Requires = p.Whole.Requires;
    let Selected = false;
    let Shorter = !foreach(name, p.Older, !cast<Inst>(NAME # name # form));
  }
}
foreach p = [VexHalf] # EvexParts in {
  defvar Whole = p.Whole.Regs;
  defvar Part = RegistersOfSize<p.Bits, p.Whole.IsLow>.R;
  defvar which = UnsignedRange<0, !sub(!div(p.Whole.Bits, p.Bits), 1)>;
  defvar taken = Fragment<Part.Types[0], (ins Whole.Types[0]:$a, i32:$i), (subvector $a, (mul $i, !div(p.Bits, 32)))>;

  defm VEXTRACT : PartMove<p, "rr", "$$$i, $a, $d", (set Part:$d, (taken Whole:$a, which:$i))>;
  defm VEXTRACT : PartMove<p, "mr", "$$$i, $a, $p", (store (taken Whole:$a, which:$i), addr:$p)>;
  if !eq(p.Whole.Bits, !mul(2, p.Bits)) then {
    defm VINSERT : PartMove<p, "rr", "$$1, $b, $a, $d", (set Whole:$d, (concat (taken Whole:$a, 0), Part:$b))>;
    defm VINSERT : PartMove<p, "rm", "$$1, $p, $a, $d", (set Whole:$d, (concat (taken Whole:$a, 0), (load addr:$p)))>;
  }
}
foreach p = EvexParts # [VexHalf] in
  foreach e = Elements in
    let Requires = p.Whole.Requires in {
      defvar whole = Filling<p.Whole.Bits, e>.T;
      defvar part = Filling<p.Bits, e>.T;
      if !empty(p.Older) then {
        def : Pat<(whole (widen part:$a)), (just $a)>;
        def : Pat<(part (subvector whole:$a, 0)), (just $a)>;
      }
      // The legalizer leaves only an index that is a multiple of the part's length.
      def : Pat<(part (subvector whole:$a, imm:$i)),
                (!cast<Inst>("VEXTRACT" # p.Name # "rr") $a, (udiv $i, part.Lanes))>;
      if !eq(whole.Bits, !mul(2, part.Bits)) then {
        def : Pat<(store (part (subvector whole:$a, part.Lanes)), $p),
                  (!cast<Inst>("VEXTRACT" # p.Name # "mr") $a, 1, $p)>;
        def : Pat<(whole (concat part:$a, $b)), (!cast<Inst>("VINSERT" # p.Name # "rr") $a, $b)>;
        def : Pat<(whole (concat part:$a, (load $p))), (!cast<Inst>("VINSERT" # p.Name # "rm") $a, $p)>;
      }
    }

// A move clears what lies above its part.
def VR256ByHalf : VectorRegisters<[v8i32], "xmm"> { let Holder = VR256X; }
def VMOVDQA_256_128 : Inst<"vmovdqa $a, $d", [(set VR256ByHalf:$d, (concat (v4i32 VR128:$a), 0))]> {
  let Requires = [AVX];
}

// Single lanes

def into_first_lane : CrossLaneOp<AnyVector, (ins ElementOf<AnyVector>:$a), (insert (poison), $a, 0)>;
def from_first_lane : CrossLaneOp<ElementOf<AnyVector>, (ins AnyVector:$a), (extract $a, 0)>;

foreach t = VR128X.Types in {
  def : Expansion<(t (insert (poison), $a, 0)), (into_first_lane $a)>;
  def : Expansion<(extract t:$a, 0), (from_first_lane $a)>;
}

foreach s = Sizes128 in
  let Requires = s.Requires, Forbids = s.Forbids in {
    defvar v = s.E.Prefix;

    foreach w = WideWidths in {
      defvar t = Filling<128, w.Type>.T;
      defvar move = "MOV" # !toupper(Letters<t>.S);
      defvar text = v # !tolower(move);
      def move#_#s#ri : Inst<text # " $a, $d", [(set VR128X:$d, (t (insert 0, w.Regs:$a, 0)))]>;
      def move#_#s#rm : Inst<text # " $p, $d", [(set VR128X:$d, (t (insert 0, (w.Type (load addr:$p)), 0)))]>;
      def move#_#s#ir : Inst<text # " $a, $d", [(set w.Regs:$d, (extract (t VR128X:$a), 0))]>;
      def move#_#s#mr : Inst<text # " $a, $p", [(store (extract (t VR128X:$a), 0), addr:$p)]>;
      def : Pat<(store (from_first_lane t:$a), $p), (Sized<move, s, "mr">.I $a, $p)>;
      foreach first = [(into_first_lane), (insert (poison))] in {
        defvar index = !setdagop(!if(!empty(first), (ins), (ins 0)), !getdagop(first));
        def : Pat<(t !con(first, !setdagop((ins (load $p)), !getdagop(first)), index)), (Sized<move, s, "rm">.I $p)>;
      }
    }

    foreach w = AllWidths in {
      defvar t = Filling<128, w.Type>.T;
      defvar R = !if(!eq(w.Bits, 64), GR64, GR32);
      defvar word = R.Types[0];
      defvar move = !if(!eq(w.Bits, 64), "MOVQ", "MOVD");
      defvar S = !toupper(Letters<t>.S);
      defvar index = UnsignedRange<0, !sub(t.Lanes, 1)>;
      defvar a = (t First<s.E, VR128X>.Term);
      defvar narrow = !lt(w.Bits, 32);

      def : Pat<(t (into_first_lane $a)), (Sized<move, s, "ri">.I $a)>;
      def : Pat<(t (insert (poison), $a, 0)), (Sized<move, s, "ri">.I $a)>;
      def : Pat<(from_first_lane t:$a), (Sized<move, s, "ir">.I $a)>;
      if narrow then
        def : Pat<(extract t:$a, 0), (Sized<move, s, "ir">.I $a)>;

      let Requires = s.Requires # !if(!eq(w.Bits, 16), []<Feature>, [SSE41]) in {
        defvar insertion = v # "pinsr" # Letters<t>.S # " $$$i, ";
        defvar lane = (extract (t VR128X:$a), index:$i);
        def PINSR#S#_#s#rr : Inst<insertion # "$b, " # s.E.Rest,
                                  [(set VR128X:$d,
                                        (insert a, !if(narrow, (w.Type (trunc R:$b)), (just R:$b)), index:$i))]> {
          let Selected = false;
        }
        def PINSR#S#_#s#rm : Inst<insertion # "$p, " # s.E.Rest,
                                  [(set VR128X:$d, (insert a, (w.Type (load addr:$p)), index:$i))]>;
        def PEXTR#S#_#s#rr : Inst<v # "pextr" # Letters<t>.S # " $$$i, $a, $d",
                                  [(set R:$d, !if(narrow, (word (zext lane)), lane))]> {
          let Selected = narrow;
        }
        def : Pat<(insert t:$a, $b, imm:$i), (Sized<"PINSR" # S, s, "rr">.I $a, $b, $i)>;
        def : Pat<(extract t:$a, imm:$i), (Sized<"PEXTR" # S, s, "rr">.I $a, $i)>;
        def PEXTR#S#_#s#mr : Inst<v # "pextr" # Letters<t>.S # " $$$i, $a, $p", [(store lane, addr:$p)]> {
          let Requires = s.Requires # [SSE41];
        }
      }
    }
  }

// A scalar float is the first lane of its register already.
foreach t = [v4f32, v2f64] in {
  def : Pat<(t (into_first_lane $a)), (just $a)>;
  def : Pat<(from_first_lane t:$a), (just $a)>;
}

// Broadcasts

// Of the scalar $a, from its own kind of register.
class Broadcast<ValueType t> {
  dag Term = (t (splat !cond(!eq(t.Kind, "float") : !if(!eq(t.Width, 32), (just FR32X:$a), (just FR64X:$a)),
                             !eq(t.Width, 64) : (just GR64:$a), !eq(t.Width, 32) : (just GR32:$a),
                             true : (IntElement<t.Width>.T (trunc GR32:$a)))));
}

foreach s = VexSizes in
  foreach e = Elements in {
    defvar t = Filling<s.Bits, e>.T;
    defvar low = Filling<128, e>.T;
    defvar name = "BROADCAST" # !toupper(Letters<e>.S);
    defvar text = !cond(!eq(e.Kind, "int") : "vpbroadcast" # Letters<e>.S,
                        !eq(e, f32) : "vbroadcastss", !eq(s, XMM) : "vmovddup", true : "vbroadcastsd");
    if !eq(e.Kind, "int") then
      let Requires = AVX512 in {
        def name#_#s#ri : Inst<text # " $a, $d", [(set s.Regs:$d, Broadcast<t>.Term)]> { let Selected = false; }
        def : Pat<(t (splat $a)), (Sized<name, s, "ri">.I $a)>;
      }
    let Requires = s.Requires # [AVX2] in {
      def name#_#s#rr : Inst<text # " $a, $d", [(set s.Regs:$d, (t (splat (from_first_lane (low VR128X:$a)))))]> {
        let Selected = false;
      }
      def name#_#s#rm : Inst<text # " $p, $d", [(set s.Regs:$d, (t (splat (e (load addr:$p)))))]>;
      if !or(!eq(e.Kind, "float"), !ne(s, ZMM)) then
        def : Pat<(t (splat $a)),
                  (Sized<name, s, "rr">.I !cond(!eq(e.Kind, "float") : (just $a), !eq(e, i64) : (MOVQ_XMMri $a),
                                                true : (MOVD_XMMri $a)))>;
    }
  }
