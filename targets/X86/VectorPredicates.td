// AVX-512's mask registers, which hold vectors of i1. The bits past a vector's lanes are undefined.

class MaskClass<list<Register> members>
    : RegisterClass<[v64i1, v32i1, v16i1, v8i1, v4i1, v2i1], members, !foreach(r, members, "%k" # r.HardwareNumber)>;
def VKX : MaskClass<AllMasks>;
// Those that can be a write mask.
def VK : MaskClass<MaskRegisters> { let Holder = VKX; }

defvar IntConditions = [(eq 0), (slt 1), (sle 2), (ne 4), (sge 5), (sgt 6), (ult 1), (ule 2), (uge 5), (ugt 6)];

// A test of the vectors $a and $b. Under a write mask it clears the other lanes, which saves a kand and a register.
multiclass ToMask<string text, dag test> {
  def "" : Inst<text # " $b, $a, $d", [(set VKX:$d, test)]>;
  def _masked : Inst<text # " $b, $a, $d {$m}", [(set VKX:$d, (and test, VK:$m))]>;
}

// Zero says that no lane is set, and carry that all are.
def mask_flags : CrossLaneOp<flags, (ins IntVector:$a),
                             (bitcast (or (flag_at (eq (reduce_or $a), 0), Zero),
                                          (flag_at (eq (reduce_and $a), -1), Carry)))> {
  let Recomputed = true;
}

let Requires = AVX512 in {
  def : LegalTypes<VKX.Types, VKX>;

  def KMOVkk : Inst<"kmovq $a, $d", [(set VKX:$d, VKX:$a)]>;
  foreach w = AllWidths in {
    defvar t = VectorOf<i1, w.Bits>.T;
    defvar S = !toupper(Letters<w.Type>.S);
    defvar text = "kmov" # Letters<w.Type>.S;
    defvar R = !if(!eq(w.Bits, 64), GR64, GR32);
    defvar narrow = !lt(w.Bits, 32);
    def KMOV#S#km : Inst<text # " $p, $d", [(set VKX:$d, (t (load addr:$p)))]>;
    def KMOV#S#mk : Inst<text # " $a, $p", [(store (t VKX:$a), addr:$p)]>;
    let Selected = false in {
      def KMOV#S#kr : Inst<text # " $a, $d",
                           [(set VKX:$d, (t (bitcast !if(narrow, (w.Type (trunc R:$a)), (just R:$a)))))]>;
      def KMOV#S#rk : Inst<text # " $a, $d", [(set R:$d,
                                                   !if(narrow, (zext (w.Type (bitcast (t VKX:$a)))),
                                                       (bitcast (t VKX:$a))))]>;
    }
    def : Pat<(t (bitcast w.Type:$a)), (!cast<Inst>("KMOV" # S # "kr") $a)>;
    def : Pat<(w.Type (bitcast t:$a)), (!cast<Inst>("KMOV" # S # "rk") $a)>;

    def KORTEST#S : Inst<"kortest" # Letters<w.Type>.S # " $b, $a",
                         [(set EFLAGS, (mask_flags (or (t VKX:$a), VKX:$b)))]>;
    def : Pat<(mask_flags t:$a), (!cast<Inst>("KORTEST" # S) $a, $a)>;
    foreach row = [(eq 0, IfE), (ne 0, IfNE), (eq -1, IfB), (ne -1, IfAE)] in
      def : Lowering<(!getdagop<Op>(row) (w.Type (oneuse (bitcast t:$a))), !getdagarg<int>(row, 0)),
                     (holds !getdagarg<int>(row, 1), (mask_flags $a))>;

    if !gt(w.Bits, 8) then {
      defvar half = VectorOf<i1, !div(w.Bits, 2)>.T;
      def KUNPCK#S : Inst<"kunpck" # Letters<IntElement<half.Lanes>.T>.S # Letters<w.Type>.S # " $a, $b, $d",
                          [(set VKX:$d, (t (concat (half VKX:$a), VKX:$b)))]>;
    }
  }
  def : Moves<VKX, KMOVkk, KMOVQkm, KMOVQmk>;

  foreach t = [v2i1, v4i1] in {
    def : Expansion<(IntType<t.Lanes> (bitcast t:$a)), (trunc (i8 (recast (v8i1 (widen $a)))))>;
    def : Expansion<(t (bitcast IntType<t.Lanes>:$a)), (subvector (v8i1 (bitcast (i8 (anyext $a)))), 0)>;
  }

  let Selected = false in {
    def KSHIFTR : Inst<"kshiftrq $$$i, $a, $d",
                       [(set VKX:$d, (bitcast (lshr_fully (i64 (bitcast VKX:$a)), uimm8:$i)))]>;
    def KNOT : Inst<"knotq $a, $d", [(set VKX:$d, (not VKX:$a))]>;
    def KXNOR : Inst<"kxnorq $b, $a, $d", [(set VKX:$d, (not (xor VKX:$a, VKX:$b)))]>;
    def KZEROS : Inst<"kxorq $d, $d, $d", [(set VKX:$d, 0)]>;
    def KONES : Inst<"kxnorq $d, $d, $d", [(set VKX:$d, -1)]>;
    def KANDN : Inst<"kandnq $b, $a, $d", [(set VKX:$d, (and (not VKX:$a), VKX:$b))]>;
    foreach op = [and, or, xor]<Op> in
      def K#!toupper(!cast<string>(op)) : Inst<"k" # op # "q $b, $a, $d", [(set VKX:$d, (op VKX:$a, VKX:$b))]>;
  }
  foreach t = VKX.Types in {
    def : Pat<(t const:$c), (KMOVQkm (pooled (i64 (recast !if(!eq(t, v64i1), (just $c), (v64i1 (widen $c)))))))>;
    def : Pat<(t 0), (KZEROS)>;
    def : Pat<(t -1), (KONES)>;
    def : Pat<(not (xor t:$a, $b)), (KXNOR $a, $b)>;
    def : Pat<(not t:$a), (KNOT $a)>;
    def : Pat<(and (not t:$a), $b), (KANDN $a, $b)>;
    foreach op = [and, or, xor]<Op> in
      def : Pat<(op t:$a, $b), (!cast<Inst>("K" # !toupper(!cast<string>(op))) $a, $b)>;
    foreach part = !filter(u, VKX.Types, !lt(u.Lanes, t.Lanes)) in {
      def : Pat<(t (widen part:$a)), (just $a)>;
      def : Pat<(part (subvector t:$a, 0)), (just $a)>;
      def : Pat<(part (subvector t:$a, imm:$i)), (KSHIFTR $a, $i)>;
    }
  }

  // The second side of && is frozen, which would keep it from taking the first for a write mask.
  foreach compare = !foreach(row, IntConditions # FloatConditions, !getdagop<Op>(row)) in
    def lower_frozen_#compare : Lowering<(freeze (oneuse (compare AnyVector:$a, $b))),
                                         (legal (compare (freeze $a), (freeze $b)))>;
  foreach compare = [eq, ne]<Op> in
    def lower_frozen_test_#compare : Lowering<(freeze (oneuse (compare (oneuse (and IntVector:$a, $b)), 0))),
                                              (legal (compare (and (freeze $a), (freeze $b)), 0))>;

  // The optimizer states an update of some lanes as one of all, by an operand that is zero in the others.
  foreach op = [add, sub, or, xor]<Op> in
    def op#_under_mask : Lowering<(op IntVector:$a, (oneuse (select $m, $b, 0))),
                                  (select $m, (op (freeze:$x $a), $b), $x)>,
        When<(uge (top_bit_index $a), !if(!or(!eq(op, add), !eq(op, sub)), 7, 31))>;

  foreach s = VexSizes in
    foreach t = s.Regs.Types in {
      defvar R = s.Regs;
      defvar letters = Letters<t>.S;
      defvar isInt = !eq(t.Kind, "int");
      defvar p = !if(isInt, "vp", "v");
      defvar m = (VectorOf<i1, t.Lanes>.T VK:$m);

      foreach row = !if(isInt, IntConditions, FloatConditions) in {
        defvar compare = !getdagop<Op>(row);
        defvar text = p # "cmp" # !if(!eq(!substr(!cast<string>(compare), 0, 1), "u"), "u", "") # letters;
        defm KCMP_#compare#_#t : ToMask<text # " $$" # !getdagarg<int>(row, 0) # ",", (compare (t R:$a), R:$b)>;
      }
      def BLENDM_#t : Inst<p # "blendm" # letters # " $a, $b, $d {$m}", [(set R:$d, (select m, (t R:$a), R:$b))]>;
      if isInt then {
        def MOVM2_#t : Inst<"vpmovm2" # letters # " $m, $d", [(set R:$d, (t (sext (VectorOf<i1, t.Lanes>.T VKX:$m))))]>;
        def MOV2M_#t : Inst<"vpmov" # letters # "2m $a, $d", [(set VKX:$d, (slt (t R:$a), 0))]>;
        defm TESTM_#t : ToMask<"vptestm" # letters, (ne (and (t R:$a), R:$b), 0)>;
        defm TESTNM_#t : ToMask<"vptestnm" # letters, (eq (and (t R:$a), R:$b), 0)>;
      }

      defvar onInts = [(add "add"), (sub "sub")] # !if(!ge(t.Width, 16), [(mul "mull")], []<dag>)
          # !if(!ge(t.Width, 32), [(and "and"), (or "or"), (xor "xor")], []<dag>);
      foreach row = !if(isInt, onInts, [(fadd "add"), (fsub "sub"), (fmul "mul")]) in {
        defvar op = !getdagop<Op>(row);
        defvar text = p # !getdagarg<string>(row, 0) # letters # " $b, $a, $d {$m}";
        def MASKED_#op#_#t : Inst<text, [(set R:$d, (select m, (op (t R:$a), R:$b), (tied R:$c)))]>;
        def MASKED_#op#_#t#z : Inst<text # "{z}", [(set R:$d, (select m, (op (t R:$a), R:$b), 0))]>;
      }

      // A lane past the first 128 bits would be reached by taking the register apart.
      if !gt(s.Bits, 128) then {
        defvar broadcast = !if(isInt, "vpbroadcast" # letters, "vbroadcasts" # !substr(letters, 1));
        def MASKED_splat_#t : Inst<broadcast # " $a, $d {$m}",
                                   [(set R:$d, (select m, Broadcast<t>.Term, (tied R:$b)))]> {
          let Selected = false;
        }
        def : Pat<(select $m, (t (splat $a)), $b), (!cast<Inst>("MASKED_splat_" # t) $m, $a, $b)>;
        def : Expansion<(insert t:$a, $x, imm:$i),
                        (select (eq IndexVector<!range(t.Lanes)>.Term, (splat $i)), (splat $x), $a)>,
            When<(uge $i, !div(128, t.Width))>;
      }

      defvar move = !if(isInt, "vmovdqu" # t.Width, "vmovu" # letters);
      def MASKED_#t#rrz : Inst<move # " $a, $d {$m}{z}", [(set R:$d, (select m, (t R:$a), 0))]>;
      def MASKED_#t#rm : Inst<move # " $p, $d {$m}", [(set R:$d, (masked_load addr:$p, m, (t (tied R:$a))))]>;
      def MASKED_#t#rmz : Inst<move # " $p, $d {$m}{z}", [(set R:$d, (t (masked_load addr:$p, m, 0)))]>;
      def MASKED_#t#mr : Inst<move # " $a, $p {$m}", [(masked_store (t R:$a), addr:$p, m)]>;
      if !ge(t.Width, 32) then {
        def EXPAND_#t : Inst<p # "expand" # letters # " $p, $d {$m}",
                             [(set R:$d, (expand_load addr:$p, m, (t (tied R:$a))))]>;
        def COMPRESS_#t : Inst<p # "compress" # letters # " $a, $p {$m}", [(compress_store (t R:$a), addr:$p, m)]>;
      }
      // These clear their mask as they go.
      if !and(!ge(t.Width, 32), !le(t.Lanes, 8)) then
        foreach way = AddressesOf<t>.Ways in {
          defvar kinds = way.Letter # letters;
          defvar cleared = (set (early VK:$left), 0);
          def KGATHER_#t#way.Name : Inst<"vmovaps $a, $d\nkmovw $m, $left\n" # p # "gather" # kinds # " " # way.Text
                                         # ", $d {$left}",
                                         [(set (early R:$d), (gather way.Term, m, (t R:$a))), cleared]>;
          def KSCATTER_#t#way.Name : Inst<"kmovw $m, $left\n" # p # "scatter" # kinds # " $a, " # way.Text # " {$left}",
                                          [(scatter (t R:$a), way.Term, m), cleared]>;
        }
    }
}
