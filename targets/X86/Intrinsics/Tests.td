// Intrinsics that make a number of vectors. Those that go through the flags let a branch read them.

// ---- The top bit of each lane

defm : Named<["sse2.pmovmskb.128"], signs_of_v16i8>;
defm : Named<["avx2.pmovmskb"], signs_of_v32i8>;
foreach row = [["sse.movmsk.ps", "v4f32", "v4i32"], ["sse2.movmsk.pd", "v2f64", "v2i64"],
               ["avx.movmsk.ps.256", "v8f32", "v8i32"], ["avx.movmsk.pd.256", "v4f64", "v4i64"]] in {
  def signs_of_#row[1] : CrossLaneOp<i32, (ins !cast<ValueType>(row[1]):$a),
                                     (!cast<Op>("signs_of_" # row[2]) (bitcast $a))>;
  defm : Named<[row[0]], !cast<Op>("signs_of_" # row[1])>;
}

// ---- Bits in common

// Zero says that $a has none of $b's bits, and carry that it has all of them.
def overlap : Fragment<flags, (ins IntVector:$a, IntVector:$b),
                       (bitcast (or (flag_at (eq (reduce_or (and $a, $b)), 0), Zero),
                                    (flag_at (eq (reduce_or (and (not $a), $b)), 0), Carry)))>;
def FloatVector : TypeVariable<["float"], "vector">;
let Recomputed = true in {
  def ptest_flags : CrossLaneOp<flags, (ins IntVector:$a, IntVector:$b), (overlap $a, $b)>;
  def vtest_flags : CrossLaneOp<flags, (ins FloatVector:$a, FloatVector:$b),
                                (overlap (sign_fill (float_bits $a)), (sign_fill (float_bits $b)))>;
}
foreach s = LowSizes in
  let Requires = s.Requires # [SSE41], Forbids = s.Forbids in {
    def PTEST_#s.Name : Inst<s.E.Prefix # "ptest $b, $a",
                             [(set EFLAGS, (ptest_flags (Filling<s.Bits, i64>.T s.Regs:$a), s.Regs:$b))]>;
    if s.E.IsVex then
      foreach p = [Single, Double] in
        def VTEST#!toupper(p.Packed)#_#s.Name
            : Inst<"vtest" # p.Packed # " $b, $a",
                   [(set EFLAGS, (vtest_flags (Filling<s.Bits, p.Type>.T s.Regs:$a), s.Regs:$b))]>;
  }
foreach row = [(ins "z", IfE), (ins "c", IfB), (ins "nzc", IfA)] in {
  defvar asked = !getdagarg<string>(row, 0);
  defvar condition = !getdagarg<int>(row, 1);
  def ptest#asked : CrossLaneOp<i32, (ins IntVector:$a, IntVector:$b), (zext (holds condition, (ptest_flags $a, $b)))>;
  def vtest#asked : CrossLaneOp<i32, (ins FloatVector:$a, FloatVector:$b),
                                (zext (holds condition, (vtest_flags $a, $b)))>;
  defm : Named<["sse41.ptest" # asked, "avx.ptest" # asked # ".256"], !cast<Op>("ptest" # asked)>;
  defm : Named<!foreach(end, [".ps", ".pd", ".ps.256", ".pd.256"], "avx.vtest" # asked # end),
               !cast<Op>("vtest" # asked)>;
}
// The intrinsics give a number, which the program compares with zero.
def lower_number_is_set : Lowering<(ne (zext (holds:$test imm, $flags)), 0), (just $test)> { let Priority = 1; }
def lower_number_is_clear : Lowering<(eq (zext (holds imm:$c, $flags)), 0), (holds (xor $c, 1), $flags)> {
  let Priority = 1;
}

// ---- Comparisons of the first lanes

// Unlike ucomiss, comiss raises an exception for a quiet NaN too.
def signalling_flags : CrossLaneOp<flags, (ins ScalarFloat:$a, ScalarFloat:$b), (float_flags $a, $b)> {
  let Recomputed = true;
}
foreach e = [Legacy, Vex] in
  foreach p = [Single, Double] in
    let Requires = e.Requires, Forbids = e.Forbids in
      def e.Name#COMI#!toupper(p.Scalar) : Inst<e.Prefix # "comi" # p.Scalar # " $b, $a",
                                                [(set EFLAGS, (signalling_flags p.Regs:$a, p.Regs:$b))]>;
foreach stem = ["comi", "ucomi"] in {
  defvar compare = !if(!eq(stem, "comi"), signalling_flags, float_flags);
  defvar forwards = (compare (extract $a, 0), (extract $b, 0));
  defvar backwards = (compare (extract $b, 0), (extract $a, 0));
  foreach row = [(ins "eq", (floats_equal forwards)), (ins "neq", (floats_differ forwards)),
                 (ins "gt", (holds IfA, forwards)), (ins "ge", (holds IfAE, forwards)),
                 (ins "lt", (holds IfA, backwards)), (ins "le", (holds IfAE, backwards))] in {
    defvar name = stem # !getdagarg<string>(row, 0);
    def name : CrossLaneOp<i32, (ins FloatVector:$a, FloatVector:$b), (zext !getdagarg<dag>(row, 1))>;
    defm : Named<["sse." # name # ".ss", "sse2." # name # ".sd"], !cast<Op>(name)>;
  }
}
