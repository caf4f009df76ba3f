// Copies, constants, addresses and changes of width.

def MOV : Inst<"mov $d, $a", [(set XAll:$d, XAll:$a)]>;

// ---- Constants. Each is one record, so that it can be hoisted and built again as a whole.

def chunk : Fragment<AnyInt, TwoInts, (and (lshr $a, $b), 0xffff)>;
def with_chunk : Fragment<AnyInt, ThreeInts, (or (and $a, (not (shl 0xffff, $c))), (shl $b, $c))>;

// A movz, or a movn, for the chunk of 16 bits at the first position, and a movk for each other one.
multiclass Chunks<Size s, list<int> positions, bit inverted> {
  defvar first = positions[0];
  defvar rest = !tail(positions);
  defvar start = (shl uimm16:$first, first);
  defvar mask = !foldl(0, positions, sum, n, !or(sum, !shl(0xffff, n)));
  defvar source = !if(inverted, (not $c), (just $c));

  def "" : Inst<Lines<[!if(inverted, "movn", "movz") # " $d, #$first" # !if(first, ", lsl #" # first, "")] #
                      !foreach(n, rest, "movk $d, #$at" # n # ", lsl #" # n)>.Text,
                [(set s.Regs:$d, !foldl(!if(inverted, (not start), start), rest, value, n,
                                        !con((with_chunk value), !dag(with_chunk, [uimm16], ["at" # n]),
                                             (with_chunk n))))]> {
    let Selected = false;
  }
  defvar inst = !cast<Inst>(NAME);
  def : Pat<(s.Type imm:$c), !foldl((inst (chunk source, first)), rest, inputs, n, !con(inputs, (inst (chunk $c, n))))>,
      When<(eq (and source, (not mask)), 0)> {
    let Priority = !sub(0, !size(positions));
  }
}

foreach positions = [[0], [16], [32], [48], [0, 16], [0, 32], [0, 48], [16, 32], [16, 48], [32, 48],
                     [0, 16, 32], [0, 16, 48], [0, 32, 48], [16, 32, 48]] in {
  defm MOVZX_#!interleave(positions, "_") : Chunks<Full, positions, false>;
  defm MOVNX_#!interleave(positions, "_") : Chunks<Full, positions, true>;
}
defm MOVZW_16 : Chunks<Word, [16], false>;
defm MOVNW_16 : Chunks<Word, [16], true>;

let Selected = false in {
  def MOV2W : Inst<"movz $d, #$a\nmovk $d, #$b, lsl #16", [(set W:$d, (or uimm16:$a, (shl uimm16:$b, 16)))]>;
  def MOV4X : Inst<"movz $d, #$a\nmovk $d, #$b, lsl #16\nmovk $d, #$c, lsl #32\nmovk $d, #$e, lsl #48",
                   [(set X:$d,
                         (or (or uimm16:$a, (shl uimm16:$b, 16)), (or (shl uimm16:$c, 32), (shl uimm16:$e, 48))))]>;
}
let Priority = -4 in {
  def : Pat<(i32 imm:$c), (MOV2W (chunk $c, 0), (chunk $c, 16))>;
  def : Pat<(i64 imm:$c), (MOV4X (chunk $c, 0), (chunk $c, 16), (chunk $c, 32), (chunk $c, 48))>;
}

foreach s = Sizes in {
  def MOVi#s.Name : Inst<"mov $d, #$a", [(set s.Regs:$d, SignedRange<-65536, 0xffff>:$a)]> { let Priority = 1; }
  def MOVLogical#s.Name : Inst<"orr $d, " # s.Zero # ", #$a", [(set s.RegsOrSP:$d, logical_imm:$a)]>;
}
foreach t = [i1, i8, i16] in
  def : Pat<(t imm:$c), (MOViW (i32 (zext $c)))>;
// Writing the lower half clears the upper one.
def : Pat<(i64 UnsignedRange<0xffff0000, 0xffffffff>:$c), (MOViW (i32 (trunc $c)))> { let Priority = -1; }
def : Pat<(i64 UnsignedRange<0, 0xffffffff>:$c), (MOVLogicalW (i32 (trunc $c)))>, When<(is_logical (i32 (trunc $c)))> {
  let Priority = -1;
}

// ---- Addresses

// The assembler makes a sub of an add of a negative number.
def sum : AddressMode<Xsp, -4095, 4095> { let Base = "$b, #$d"; }
def LEA : Inst<"add $d, $p", [(set Xsp:$d, sum:$p)]> { let Selected = false; }
foreach address = [slot, outgoing]<Op> in
  def : Pat<(address:$p), (LEA $p)>;

def ADDR : Inst<"adrp $d, $s\nadd $d, $d, :lo12:$s", [(set X:$d, symbol:$s)]>;
def GOT : Inst<"adrp $d, :got:$s\nldr $d, [$d, :got_lo12:$s]", [(set X:$d, got_symbol:$s)]>;

def TLSLocal : Inst<Lines<["mrs $d, tpidr_el0",
                           "add $d, $d, #:tprel_hi12:$s, lsl #12",
                           "add $d, $d, :tprel_lo12_nc:$s"]>.Text, [(set X:$d, tls_local_symbol:$s)]>;
def TLSInitial : Inst<Lines<["adrp x16, :gottprel:$s",
                             "ldr x16, [x16, :gottprel_lo12:$s]",
                             "mrs $d, tpidr_el0",
                             "add $d, $d, x16"]>.Text, [(set X:$d, tls_initial_symbol:$s)]>;

// ---- Changes of width

let Extends = true in {
  def ZEXTi1 : Inst<"and $d, $a, #1", [(set WX:$d, (zext W1:$a))]>;
  def ZEXTi8 : Inst<"uxtb $d, $a", [(set WX:$d, (zext W8:$a))]>;
  def ZEXTi16 : Inst<"uxth $d, $a", [(set WX:$d, (zext W16:$a))]>;
  def SEXTi8 : Inst<"sxtb $d, $a", [(set X:$d, (sext W8:$a))]>;
  def SEXTi16 : Inst<"sxth $d, $a", [(set X:$d, (sext W16:$a))]>;
  def SEXTi32 : Inst<"sxtw $d, $a", [(set X:$d, (sext W:$a))]>;
  def ZEXTi32 : Inst<"mov $d, $a", [(set WX:$d, (zext W:$a))]>;
}
def : Pat<(and i64:$a, 0xffffffff), (ZEXTi32 $a)> { let Priority = 2; }
def : Pat<(ashr (shl i64:$a, 32), 32), (SEXTi32 $a)>;

foreach narrow = NarrowTypes in
  foreach wide = !filter(t, IntTypes, !gt(t.Bits, narrow.Bits)) in {
    def : Pat<(narrow (trunc wide:$a)), (just $a)>;
    def : Pat<(wide (anyext narrow:$a)), (just $a)>;
    if !ne(wide, i64) then {
      def : Pat<(wide (zext narrow:$a)), (Named<"ZEXT" # narrow>.I $a)>;
      if !ne(narrow, i1) then
        def : Pat<(wide (sext narrow:$a)), (Named<"SEXT" # narrow>.I $a)>;
    }
  }
let Priority = 2 in
  foreach t = [i32, i64] in {
    def : Pat<(and t:$a, 0xff), (ZEXTi8 $a)>;
    def : Pat<(and t:$a, 0xffff), (ZEXTi16 $a)>;
  }
