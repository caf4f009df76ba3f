// Comparisons that fill each lane with their result, and what uses such masks.

defm PCMPEQ : BinaryLanes<"pcmpeq", [i8, i16, i32], (mask_eq $a, $b), [], LowSizes>;
defm PCMPEQ : BinaryLanes<"pcmpeq", [i64], (mask_eq $a, $b), [SSE41], LowSizes>;
defm PCMPGT : BinaryLanes<"pcmpgt", [i8, i16, i32], (mask_sgt $a, $b), [], LowSizes>;
defm PCMPGT : BinaryLanes<"pcmpgt", [i64], (mask_sgt $a, $b), [SSE42], LowSizes>;

def mask_ule_by_umin : Expansion<(mask_ule IntVector:$a, $b), (legal (mask_eq (legal (umin $a, $b)), $a))>;
def : Expansion<(mask_ule v8i16:$a, $b), (mask_eq (usub_sat $a, $b), 0)>;
def : Expansion<(mask_eq v2i64:$a, $b),
                (bitcast (and (mask_eq:$halves (v4i32 (bitcast $a)), (bitcast $b)),
                              (reordered $halves, $halves, IndexVector<[1, 0, 3, 2]>.Term)))>;
// The sign of the difference, turned where that overflows.
def : Expansion<(mask_sgt v2i64:$a, $b), (sign_fill (xor (sub:$d $b, $a), (and (xor $b, $a), (xor $d, $b))))>;
let Forbids = [SSE42] in
  def : Expansion<(mask_slt v2i64:$a, 0), (sign_fill $a)>;

// By the number that the instruction takes. The old encoding has the first eight.
defvar FloatConditions = [(foeq 0), (folt 1), (fole 2), (funo 3), (fune 4), (fuge 5), (fugt 6), (ford 7),
                          (fueq 8), (fult 9), (fule 10), (fone 12), (foge 13), (fogt 14)];
foreach row = FloatConditions in
  foreach s = !if(!lt(!getdagarg<int>(row, 0), 8), LowSizes, !tail(LowSizes)) in
    foreach t = VectorsOfSize<s.Bits, FloatElements>.Types in {
      defvar compare = !cast<string>(!getdagop<Op>(row));
      defm !toupper("cmp_" # compare # "_" # Letters<t>.S)
          : BinaryForms<s, "cmp" # Letters<t>.S # " $$" # !getdagarg<int>(row, 0) # ",",
                        Filling<s.Bits, IntElement<t.Width>.T>.T, t,
                        (!cast<Op>("mask_" # compare) $a, $b)>;
    }

def blend_by_opposite : Combine<(blend (not $m), $a, $b), (blend $m, $b, $a)>;

// These look only at the top bit of each lane of the mask.
def by_sign : Fragment<Any, (ins IntOf<Any>:$m, Any:$a, Any:$b), (select (slt $m, 0), $a, $b)>;
class SignInst<string family, ValueType t> {
  string Name = family # !if(!lt(t.Width, 32), "B",
                             !if(!eq(t.Width, 32), "PS", "PD"));
}

// The top bit of each lane, as a number.
foreach t = [v16i8, v4i32, v2i64, v32i8, v8i32, v4i64] in {
  def signs_of_#t : CrossLaneOp<i32, (ins t:$a), (zext (IntType<t.Lanes> (bitcast (slt $a, 0))))>;
  defvar signs = !cast<Op>("signs_of_" # t);
  def : Expansion<(IntType<t.Lanes> (bitcast (slt t:$a, 0))), (trunc (legal (signs $a)))>;
  def : Combine<(signs (mask_sgt 0, $a)), (signs $a)> { let Before = false; }
}
def : Expansion<(i8 (bitcast (slt v8i16:$a, 0))), (trunc (signs_of_v16i8 (pack_signed_v16i8 $a, $a)))>;
def : Expansion<(i16 (bitcast (slt v16i16:$a, 0))),
                (trunc (signs_of_v16i8 (pack_signed_v16i8 (subvector $a, 0), (subvector $a, 8))))>;

foreach s = LowSizes in {
  defvar R = s.Regs;
  defvar v = s.E.Prefix;
  foreach e = [i8, f32, f64] in {
    defvar t = Filling<s.Bits, e>.T;
    defvar ints = Filling<s.Bits, IntElement<e.Width>.T>.T;
    defvar M = !if(s.E.IsVex, (just R:$m), (just Fixed<VR128, XMM0>:$m));
    let Requires = s.Requires # Needs<t, [SSE41]>.Features, Forbids = s.Forbids, Selected = false in
      def SignInst<"BLENDV", t>.Name#_#s.Name : Inst<v # !if(!eq(e, i8), "pblendvb",
                                                             "blendv" # Letters<e>.S) # " $m, $b, " # s.E.Rest,
                                                     [(set R:$d, (t (by_sign M, R:$b, First<s.E, R>.Term)))]>;

    let Requires = s.Requires # Needs<t>.Features, Forbids = s.Forbids in
      def SignInst<"MOVMSK", t>.Name#_#s.Name
          : Inst<v # !if(!eq(e, i8), "pmovmskb", "movmsk" # Letters<e>.S) # " $a, $d",
                 [(set GR32:$d, (!cast<Op>("signs_of_" # ints) R:$a))]>;
  }
  foreach t = R.Types in {
    defvar blended = (Sized<SignInst<"BLENDV", t>.Name, s>.I $m, $a, $b);
    def : Pat<(blend $m, t:$a, $b), blended>;
    if !ne(t.Width, 16) then
      def : Pat<(blend (mask_sgt 0, $m), t:$a, $b), blended>;
  }

  foreach e = FloatElements in
    if s.E.IsVex then
      let Requires = [AVX] in {
        defvar name = !toupper("maskmov" # Letters<e>.S);
        defvar t = Filling<s.Bits, e>.T;
        defvar ints = Filling<s.Bits, IntElement<e.Width>.T>.T;
        let Selected = false in {
          def name#_#s.Name#rm : Inst<"v" # !tolower(name) # " $p, $m, $d",
                                      [(set R:$d, (t (masked_load addr:$p, (ints R:$m), 0)))]>;
          def name#_#s.Name#mr : Inst<"v" # !tolower(name) # " $a, $m, $p",
                                      [(masked_store (t R:$a), addr:$p, (ints R:$m))]>;
        }
        foreach data = [t, ints] in {
          defvar loaded = (Sized<name, s, "rm">.I $p, $m);
          def : Pat<(data (masked_load $p, ints:$m, 0)), loaded>;
          def : Pat<(masked_load $p, ints:$m, data:$a), (Sized<SignInst<"BLENDV", t>.Name, s>.I $m, loaded, $a)>;
          def : Pat<(masked_store data:$a, $p, ints:$m), (Sized<name, s, "mr">.I $a, $p, $m)>;
        }
      }
}

// A way to state the addresses of a gather or a scatter.
def lane_scale : NamedImmediate<["1", "2", "4", "8"]>;
class LaneAddresses<string name, string letter, string text, dag term> {
  string Name = name;
  string Letter = letter; // of the indices
  string Text = text;
  dag Term = term;
}
class AddressesOf<ValueType t, bit low = false> {
  defvar quads = VectorOf<i64, t.Lanes>.T;
  defvar doubles = VectorOf<i32, t.Lanes>.T;
  defvar long = (quads RegistersOf<quads, low>.R:$i);
  defvar short = (doubles RegistersOfSize<!if(!eq(t.Lanes, 2), 128, doubles.Bits), low>.R:$i);
  list<LaneAddresses> Ways =
      [LaneAddresses<"", "q", "(,$i)", long>,
       LaneAddresses<"_by_quads", "q", "($base,$i,$s)", (add (splat GR64:$base), (shl long, lane_scale:$s))>] #
      !if(!eq(t.Lanes, 2), []<LaneAddresses>,
          [LaneAddresses<"_by_doubles", "d", "($base,$i,$s)",
                         (quads (add (splat GR64:$base), (shl (sext short), lane_scale:$s)))>]);
}

// A gather clears its mask as it goes, and none of its registers may be another.
foreach t = [v2f64, v2i64, v4f64, v4i64, v4f32, v4i32] in
  foreach way = AddressesOf<t, low = true>.Ways in {
    defvar R = RegistersOf<t, low = true>.R;
    defvar text = !if(!eq(t.Kind, "int"), "vpgather", "vgather") # way.Letter # Letters<t>.S;
    defvar mask = (VectorOf<IntElement<t.Width>.T, t.Lanes>.T R:$m);
    let Requires = [AVX2] in
      def GATHER_#t#way.Name : Inst<"vmovaps $a, $d\nvmovaps $m, $left\n" # text # " $left, " # way.Text # ", $d",
                                    [(set (early R:$d), (gather way.Term, mask, (t R:$a))), (set (early R:$left), 0)]>;
  }

// Merging into whatever a register held would wait for that.
foreach access = [masked_load, expand_load, gather]<Op> in
  foreach anything = [poison, undef]<Op> in
    def access#_into_#anything : Lowering<(access $p, $m, (anything)), (access $p, $m, 0)>;
