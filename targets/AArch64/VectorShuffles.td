// The shuffles from which the legalizer makes all others. It moves floats as integers.

// A shuffle of two vectors that the instruction of its name does.
class Permutation<ValueType t, list<int> lanes> : FixedShuffle<t, 2, lanes>;

foreach t = IntVectors in {
  defvar v = Arranged<t>;
  defvar R = v.Regs;
  defvar n = t.Lanes;
  defvar all = !range(n);

  foreach second = [0, 1] in {
    defvar digit = !add(second, 1);
    def zip#digit#_#t : Permutation<t, !foreach(i, all, !add(!div(!add(i, !mul(second, n)), 2), !mul(!and(i, 1), n)))>;
    // With two lanes, these are the same as zip.
    if !gt(n, 2) then {
      def uzp#digit#_#t : Permutation<t, !foreach(i, all, !add(!mul(2, i), second))>;
      def trn#digit#_#t : Permutation<t, !foreach(i, all, !add(!and(i, -2), second, !mul(!and(i, 1), n)))>;
    }
  }

  foreach group = !filter(size, [16, 32, 64], !gt(size, t.Width)) in {
    def rev#group#_#t : FixedShuffle<t, 1, !foreach(i, all, !xor(i, !sub(!div(group, t.Width), 1)))>;
    defm REV#group : OfOneVector<"rev" # group, [t], (!cast<Op>("rev" # group # "_" # t) $a)>;
  }

  defvar picked = (i32 (zext (and $i, !sub(n, 1))));
  def dup_#t : FieldShuffle<t, 1, !listsplat(0, n), !listsplat(0, n), !logtwo(n)>;
  def : Pat<(!cast<Op>("dup_" # t) $a, imm:$i), (At<"DUPLane", t>.I $a, picked)>;

  // Any lane of $b into one lane of $a.
  if !le(n, 4) then
    foreach lane = all in {
      def ins#lane#_#t : FieldShuffle<t, 2, !foreach(i, all, !if(!eq(i, lane), n, i)),
                                      !foreach(i, all, !if(!eq(i, lane), 0, NoField)), !logtwo(n)>;
      def : Pat<(!cast<Op>("ins" # lane # "_" # t) $a, $b, imm:$i), (At<"INSLane", t>.I $a, $b, picked, lane)>;
    }
}

foreach op = !instances<Permutation>() in {
  defvar mnemonic = !substr(!cast<string>(op), 0, 4);
  defm !toupper(mnemonic) : OfTwoVectors<mnemonic, [!cast<ValueType>(op.Result)], (op $a, $b)>;
}

foreach t = ByteVectors in {
  defvar v = Arranged<t>;
  defvar R = v.Regs;

  def ext_#t : SlideShuffle<"Down", t, 2, t.Lanes>;
  defvar ext = !cast<Op>("ext_" # t);
  def EXT_#t : Inst<Spelt<"ext $d.T, $a.T, $b.T, #$i", t>.Text, [(set R:$d, (ext R:$a, R:$b, v.Index:$i))]>;
  // The legalizer gives it only immediates that it accepts.
  def : Actions<[ext], [void], Legal>;

  // An index past the table gives zero, or with tbx keeps the lane of $c.
  def tbx_#t : CrossLaneOp<t, (ins t:$c, v16i8:$a, t:$i),
                           (select (ult $i, 16), (shuffle $a, $a, (Indices<t>.Type (zext (and $i, 15)))), $c)>;
  defvar tbx = !cast<Op>("tbx_" # t);
  def tbl_#t : CrossLaneOp<t, (ins v16i8:$a, t:$i), (tbx 0, $a, $i)>;
  def TBL_#t : Inst<Spelt<"tbl $d.T, { $a.16b }, $i.T", t>.Text, [(set R:$d, (!cast<Op>("tbl_" # t) V128:$a, R:$i))]>;
  def TBX_#t : Inst<Spelt<"tbx $d.T, { $a.16b }, $i.T", t>.Text, [(set R:$d, (tbx (tied R:$c), V128:$a, R:$i))]>;

  def look_up_#t : TableShuffle<t, 1, t.Lanes, true> { let Cost = 5; }
  def look_up_both_#t : TableShuffle<t, 2, !mul(2, t.Lanes)> { let Cost = !if(v.IsWhole, 9, 7); }
}
def : Expansion<(look_up_v8i8 $a, $i), (tbl_v8i8 (widen $a), (and $i, 0x87))>;
def : Expansion<(look_up_v16i8 $a, $i), (tbl_v16i8 $a, (and $i, 0x8f))>;
def : Expansion<(look_up_both_v8i8 $a, $b, $i), (tbl_v8i8 (concat $a, $b), (and $i, 15))>;
def : Expansion<(look_up_both_v16i8 $a, $b, $i), (tbx_v16i8 (tbl_v16i8 $a, (and:$index $i, 31)), $b, (xor $index, 16))>;
