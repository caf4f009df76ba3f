// Intrinsics that access memory or steer the caches.

// ---- Some of the lanes

foreach s = [XMM, YMM] in
  foreach row = [["ps", "avx.", "ps"], ["pd", "avx.", "pd"], ["ps", "avx2.", "d"], ["pd", "avx2.", "q"]] in {
    defvar end = row[2] # NameAt<s, ["", ".256"]>.Name;
    defvar family = "MASKMOV" # !toupper(row[0]);
    def : Bound<row[1] # "maskload." # end, Sized<family, s, "rm">.I>;
    def : Bound<row[1] # "maskstore." # end, Sized<family, s, "mr">.I, ["p", "m", "a"]>;
  }

// It may fault on bytes that its mask leaves out.
foreach s = Sizes128 in {
  let Selected = false, Requires = s.Requires, Forbids = s.Forbids in
    def MASKMOVDQU_#s : Inst<s.E.Prefix # "maskmovdqu $m, $a",
                             [(store (v16i8 (by_sign VR128:$m, VR128:$a, (load Fixed<GR64, DI>:$p))), $p)]>;
  def : Bound<"sse2.maskmov.dqu", Sized<"MASKMOVDQU", s>.I, ["a", "m", "p"]>;
}

// A gather has as many lanes as fit both its data and its indices. Any others of its result are zero.
def gather_scale : TableImmediate<[1, 2, 4, 8], ["1", "2", "4", "8"]>;
class LowLanes<ValueType whole, int lanes, dag value> {
  dag Term = !if(!eq(whole.Lanes, lanes), (whole value), (VectorOf<whole, lanes>.T (subvector (whole value), 0)));
}
class AtLeast128<ValueType element, int lanes> {
  ValueType T = VectorOf<element, !if(!lt(!mul(lanes, element.Width), 128), !div(128, element.Width), lanes)>.T;
}
foreach s = [XMM, YMM] in
  foreach index = [i32, i64] in
    foreach e = [i32, i64, f32, f64] in {
      defvar lanes = !div(s.Bits, !if(!gt(index.Width, e.Width), index.Width, e.Width));
      defvar t = AtLeast128<e, lanes>.T;
      defvar indices = AtLeast128<index, lanes>.T;
      defvar R = RegistersOf<t, low = true>.R;
      defvar mnemonic = !if(!eq(e.Kind, "int"), "vpgather", "vgather") # Letters<index>.S # Letters<e>.S;
      defvar used = LowLanes<indices, lanes, (just RegistersOf<indices, low = true>.R:$i)>.Term;
      defvar offsets = (mul !if(!eq(index, i64), used, (sext used)), (splat (i64 gather_scale:$s)));
      defvar gathered = (gather (VectorOf<i64, lanes>.T (add (splat GR64:$p), offsets)),
                                LowLanes<AtLeast128<IntElement<e.Width>.T, lanes>.T, lanes, (just R:$m)>.Term,
                                LowLanes<t, lanes, (just R:$a)>.Term);
      defm !toupper(mnemonic)#_#s
          : Own<"avx2.gather." # Letters<index>.S # "." # Letters<e>.S # NameAt<s, ["", ".256"]>.Name,
                "vmovaps $a, $d\nvmovaps $m, $left\n" # mnemonic # " $left, ($p,$i,$s), $d",
                [(set (early R:$d), !if(!eq(t.Lanes, lanes), gathered, (t (concat gathered, 0)))),
                 (set (early R:$left), 0)],
                [], ["a", "p", "i", "m", "s"]>;
    }

// ---- Whole registers

foreach s = Sizes in {
  defvar v = s.E.Prefix;
  defvar R = s.Regs;
  let Selected = false, Requires = s.Requires, Forbids = s.Forbids, Align = !div(s.Bits, 8) in {
    def MOVNTPS_#s : Inst<v # "movntps $a, $p", [(store R:$a, addr:$p)]>;
    def MOVNTDQA_#s : Inst<v # "movntdqa $p, $d", [(set R:$d, (load addr:$p))]> {
      let Requires = s.Requires # Needs<Filling<s.Bits, i8>.T, [SSE41]>.Features;
    }
  }
  def : NonTemporal<Sized<"MOVNTPS", s>.I>;
  def : NonTemporal<Sized<"MOVNTDQA", s>.I>;

  if !ne(s, ZMM) then {
    let Selected = false, Requires = s.Requires # [SSE3], Forbids = s.Forbids in
      def LDDQU_#s : Inst<v # "lddqu $p, $d", [(set Low<s>.Regs:$d, (Filling<s.Bits, i8>.T (load addr:$p)))]>;
    def : Bound<NameAt<s, ["sse3.ldu.dq", "avx.ldu.dq.256"]>.Name, Sized<"LDDQU", s>.I>;
  }
}
foreach w = WideWidths in {
  def MOVNTI#w.Bits : Inst<"movnti" # w.Suffix # " $a, $p", [(store w.Regs:$a, addr:$p)]> { let Selected = false; }
  def : NonTemporal<Form<"MOVNTI", w, "">.I>;
}

// ---- Caches

defm CLFLUSH : Own<"sse2.clflush", "clflush $p", [(cache_hint addr:$p)]>;
defm CLFLUSHOPTm : Own<"clflushopt", "clflushopt $p", [(cache_hint addr:$p)], [CLFLUSHOPT]>;
defm CLWBm : Own<"clwb", "clwb $p", [(cache_hint addr:$p)], [CLWB]>;

// The constants are: for writing; how near the line is to stay; of data.
let Selected = false, Requires = [PRFCHW] in
  def PREFETCHW : Inst<"prefetchw $p", [(cache_hint addr:$p)]>;
foreach locality = 0...3 in {
  defvar mnemonic = "prefetch" # ["nta", "t2", "t1", "t0"][locality];
  def !toupper(mnemonic) : Inst<mnemonic # " $p", [(cache_hint addr:$p)]> { let Selected = false; }
  def : InstIntrinsic<"llvm.prefetch", PREFETCHW> { let Constants = [1, locality, 1]; }
  foreach writes = 0...1 in
    def : InstIntrinsic<"llvm.prefetch", !cast<Inst>(!toupper(mnemonic))> { let Constants = [writes, locality, 1]; }
}

defm LFENCE : Own<"sse2.lfence", "lfence", [(barrier)]>;
defm SFENCE : Own<"sse.sfence", "sfence", [(barrier)]>;
def : Bound<"sse2.mfence", MFENCE>;
