// Constant vectors. One instruction makes those that repeat a shifted byte; the others are loaded.

def uimm8 : UnsignedRange<0, 255>;
// Each byte is all ones or all zeros.
def byte_mask : Immediate<(eq $value, (mul (and $value, 0x0101010101010101), 255))>;

foreach t = ByteVectors in
  def MOVI_#t : Inst<Spelt<"movi $d.T, #$n", t>.Text, [(set Arranged<t>.Regs:$d, (t uimm8:$n))]> {
    let Selected = false;
  }
def MOVI_v2i64 : Inst<"movi $d.2d, #$n", [(set V128:$d, (v2i64 byte_mask:$n))]>;

// A byte that is shifted left. With msl, ones come in behind it.
class ShiftedByte<string how, int amount> {
  string Name = how # amount;
  string Text = "#$n" # !if(amount, ", " # how # " #" # amount, "");
  int Amount = amount;
  int Ones = !if(!eq(how, "msl"), !sub(!shl(1, amount), 1), 0);
  dag Term = (or (shl uimm8:$n, amount), Ones);
}
class ShiftedBytes<ValueType t> {
  list<ShiftedByte> All = !foreach(n, !range(0, t.Width, 8), ShiftedByte<"lsl", n>) #
      !if(!eq(t.Width, 32), [ShiftedByte<"msl", 8>, ShiftedByte<"msl", 16>], []<ShiftedByte>);
}
class IsShiftedByte<dag value, ShiftedByte s> : When<(eq (and value, (not !shl(255, s.Amount))), s.Ones)>;

foreach t = HalfVectors # WordVectors in
  foreach s = ShiftedBytes<t>.All in {
    defvar R = Arranged<t>.Regs;
    defvar operands = Spelt<" $d.T, " # s.Text, t>.Text;
    let Selected = false in {
      def MOVI#s.Name#_#t : Inst<"movi" # operands, [(set R:$d, (t s.Term))]>;
      def MVNI#s.Name#_#t : Inst<"mvni" # operands, [(set R:$d, (t (not s.Term)))]>;
    }
    def : Pat<(t imm:$c), (At<"MOVI" # s.Name, t>.I (lshr $c, s.Amount))>, IsShiftedByte<(just $c), s>;
    def : Pat<(t imm:$c), (At<"MVNI" # s.Name, t>.I (lshr (not $c), s.Amount))>, IsShiftedByte<(not $c), s>;
    if !not(s.Ones) then {
      def BIC#s.Name#_#t : Inst<"bic" # operands, [(set R:$d, (t (and (tied R:$a), (not s.Term))))]> {
        let Selected = false;
      }
      def : Pat<(and t:$a, imm:$c), (At<"BIC" # s.Name, t>.I $a, (lshr (not $c), s.Amount))>,
          IsShiftedByte<(not $c), s>;
    }
  }

foreach t = IntVectors # FloatVectors in {
  defvar v = Arranged<t>;
  defvar pattern = !if(!eq(t.Kind, "int"), (just $c), (float_bits $c));
  def : Pat<(t const:$c), (Named<!if(v.IsWhole, "LDRQsym", "LDRDsym")>.I (pooled $c))>;
  if !eq(t.Width, 8) then
    def : Pat<(t imm:$c), (At<"MOVI", t>.I $c)>;
  else
    def : Pat<(t imm:$c), (At<"MOVI", v.Bytes>.I (and pattern, 255))>, When<(eq (rotl pattern, 8), pattern)>;
}

foreach t = FloatVectors in {
  defvar p = !if(!eq(t.Width, 32), Single, Double);
  defvar ints = Arranged<t>.Ints;
  defvar sign = !sub(t.Width, 1);
  def FMOV_#t : Inst<Spelt<"fmov $d.T, #$n", t>.Text,
                     [(set Arranged<t>.Regs:$d,
                           (t (bits_float (ints (or (shl (add (xor (and small_float:$n, 0x7f), 0x40), p.Least),
                                                         p.Zeros),
                                                    (shl (lshr $n, 7), sign))))))]> {
    let Selected = false;
  }
  defvar magnitude = (sub (lshr (shl (float_bits $c), 1), !add(p.Zeros, 1)), p.Least);
  def : Pat<(t imm:$c), (At<"FMOV", t>.I (or (xor magnitude, 0x40), (shl (lshr (float_bits $c), sign), 7)))>,
      When<(and (ult magnitude, 0x80), (eq (shl (float_bits $c), !sub(t.Width, p.Zeros)), 0))>;
  if !eq(t.Width, 32) then
    def : Pat<(t imm:$c), (At<"MOVIlsl24", ints>.I (lshr (float_bits $c), 24))>,
        IsShiftedByte<(float_bits $c), ShiftedByte<"lsl", 24>>;
}
