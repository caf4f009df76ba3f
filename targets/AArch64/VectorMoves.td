// Vectors to and from scalars and each other. Memory.td loads and stores whole ones.

def MOVQ : Inst<"mov ${d}.16b, ${a}.16b", [(set V128:$d, V128:$a)]>;
def : Moves<Q, MOVQ, LDRQ, STRQ>;

foreach registers = [D, Q] in
  foreach to = registers.Types in
    foreach from = !listremove(registers.Types, [to]) in
      def : Pat<(to (bitcast from:$a)), (just $a)>;
foreach t = Vectors64 in {
  def : Pat<(t (bitcast i64:$a)), (FROMBITSD $a)>;
  def : Pat<(i64 (bitcast t:$a)), (TOBITSD $a)>;
}

// ---- Halves

let Selected = false in {
  def DUPHalf : Inst<"mov $d, $a.d[$i]",
                     [(set D:$d, (v8i8 (subvector (v16i8 V128:$a), (i32 (mul UnsignedRange<0, 1>:$i, 8)))))]>;
  def ZIPHalves : Inst<"zip1 $d.2d, $a.2d, $b.2d", [(set V128:$d, (v16i8 (concat (v8i8 V64:$a), V64:$b)))]>;
}
foreach half = Vectors64 in {
  defvar whole = Arranged<half>.Whole;
  def : Pat<(whole (widen half:$a)), (just $a)>;
  def : Pat<(half (subvector whole:$a, 0)), (just $a)>;
  // The legalizer leaves only an index that is a multiple of the half's length.
  def : Pat<(half (subvector whole:$a, imm:$i)), (DUPHalf $a, (udiv $i, half.Lanes))>;
  def : Pat<(whole (concat half:$a, $b)), (ZIPHalves $a, $b)>;
}

// ---- Single lanes

foreach t = IntVectors # FloatVectors in {
  defvar v = Arranged<t>;
  defvar R = v.Regs;
  defvar e = v.Element;
  defvar Index = v.Index;
  defvar lane = (extract (t R:$a), Index:$i);

  def LD1_#t : Inst<Spelt<"ld1 { $d.E }[$i], [$p]", t>.Text,
                    [(set R:$d, (insert (t (tied R:$a)), (e (load Xsp:$p)), Index:$i))]>;
  def ST1_#t : Inst<Spelt<"st1 { $a.E }[$i], [$p]", t>.Text, [(store lane, Xsp:$p)]>;
  def LD1R_#t : Inst<Spelt<"ld1r { $d.T }, [$p]", t>.Text, [(set R:$d, (t (splat (e (load Xsp:$p)))))]>;
  // The first lane has the addresses of a float.
  if !ge(t.Width, 32) then {
    defvar F = !if(!eq(t.Width, 32), "S", "D");
    def : Pat<(t (insert (poison), (load $p), 0)), (Named<"LDR" # F>.I $p)>;
    def : Pat<(store (extract t:$a, 0), $p), (Named<"STR" # F>.I $a, $p)>;
  }

  def INSLane_#t : Inst<Spelt<"mov $d.E[$i], $b.E[$j]", t>.Text,
                        [(set R:$d, (insert (t (tied R:$a)), (extract (t R:$b), Index:$j), Index:$i))]>;
  def DUPLane_#t : Inst<Spelt<"dup $d.T, $a.E[$i]", t>.Text, [(set R:$d, (t (splat lane)))]>;

  if !eq(t.Kind, "int") then {
    defvar G = [W8, W16, W, X][v.Log];
    def DUP_#t : Inst<Spelt<"dup $d.T, $a", t>.Text, [(set R:$d, (t (splat G:$a)))]>;
    let Selected = false in {
      def INS_#t : Inst<Spelt<"mov $d.E[$i], $b", t>.Text, [(set R:$d, (insert (t (tied R:$a)), G:$b, Index:$i))]>;
      def UMOV_#t : Inst<Spelt<!if(!lt(t.Width, 32), "umov", "mov") # " $d, $a.E[$i]", t>.Text,
                         [!if(!eq(e, i64), (set X:$d, lane), (set WX:$d, (zext lane)))]>;
    }
    def : Pat<(insert t:$a, $b, imm:$i), (At<"INS", t>.I $a, $b, $i)>;
    def : Pat<(t (insert (poison), $a, 0)), (Named<!if(!eq(e, i64), "FROMBITSD", "FROMBITSS")>.I $a)>;
    def : Pat<(extract t:$a, imm:$i), (At<"UMOV", t>.I $a, $i)>;
    if !ne(e, i64) then {
      def SMOV_#t : Inst<Spelt<"smov $d, $a.E[$i]", t>.Text, [(set X:$d, (sext lane))]>;
      foreach wide = !filter(w, [i32, i64], !gt(w.Width, t.Width)) in
        def : Pat<(wide (zext (extract t:$a, Index:$i))), (At<"UMOV", t>.I $a, $i)>;
      if !lt(t.Width, 32) then
        def : Pat<(i32 (sext (extract t:$a, Index:$i))), (At<"SMOV", t>.I $a, $i)>;
    }
  } else {
    // A scalar float is the first lane of its register.
    defvar F = !if(!eq(e, f32), S, D);
    def DUPScalar_#t : Inst<Spelt<"mov $d, $a.E[$i]", t>.Text, [(set F:$d, lane)]> { let Selected = false; }
    def : Pat<(extract t:$a, imm:$i), (At<"DUPScalar", t>.I $a, $i)>;
    def : Pat<(extract t:$a, 0), (just $a)>;
    def : Pat<(insert t:$a, $b, imm:$i), (At<"INSLane", t>.I $a, $b, 0, $i)>;
    def : Pat<(t (insert (poison), $a, 0)), (just $a)>;
    def : Pat<(t (splat $a)), (At<"DUPLane", t>.I $a, 0)>;
  }
}
