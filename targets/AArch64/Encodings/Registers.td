// Data processing on registers.

def arithmetic_shift : Spellings<["lsl", "lsr", "asr"]>;
def logical_shift : Spellings<["lsl", "lsr", "asr", "ror"]>;

// ---- A shifted register

// The opcode is bits 30 to 24.
class ShiftedFormat<Size s, bits<7> opcode, bit inverts> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<2> shift;
  bits<6> n;
  bits<32> Bits = { Is64, opcode, shift, inverts, b, n, a, d };
}
// The text is up to $b. A special case leaves out $d or $a.
multiclass ShiftedForms<string text, dag operands, Size s, bits<7> opcode, bit inverts = 0> {
  defvar shifts = !if(opcode{0}, arithmetic_shift, logical_shift);
  def : Form<text # "$b, $shift #$n", !con(operands, (ins s.Regs:$b, shifts:$shift, s.Amount:$n))>,
      ShiftedFormat<s, opcode, inverts> {
    let Specializes = !or(!lt(!find(text, "$d"), 0), !lt(!find(text, "$a"), 0));
  }
  def : Form<text # "$b", !con(operands, (ins s.Regs:$b, 0:$shift, 0:$n))>, ShiftedFormat<s, opcode, inverts>, Special;
}

// ---- An extended register

class ExtendedFormat<Size s, bits<2> opcode> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<3> how;
  bits<3> n;
  bits<32> Bits = { Is64, opcode, 0b01011001, b, how, n, a, d };
}
def any_extension : Spellings<["uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"]>;
def word_extension : Spellings<["uxtb", "uxth", "uxtw", "sxtb", "sxth", "sxtw"], [0, 1, 2, 4, 5, 6]>;
def no_extension : Spellings<["uxtx", "sxtx"], [3, 7]>;
def upto4 : UnsignedRange<0, 4>;

multiclass ExtendedForms<string text, dag operands, Size s, bits<2> opcode> {
  defvar sources = !if(!eq(s, Full), [(ins W:$b, word_extension:$how), (ins X:$b, no_extension:$how)],
                       [(ins W:$b, any_extension:$how)]);
  foreach source = sources in {
    def : Form<text # "$b, $how #$n", !con(operands, source, (ins upto4:$n))>, ExtendedFormat<s, opcode> {
      let Specializes = !lt(!find(text, "$d"), 0);
    }
    def : Form<text # "$b, $how", !con(operands, source, (ins 0:$n))>, ExtendedFormat<s, opcode>, Special;
  }
  // Only this format takes the stack pointer.
  defvar whole = !con(operands, (ins s.Regs:$b, !if(!eq(s, Full), 3, 2):$how));
  def : Form<text # "$b", !con(whole, (ins 0:$n))>, ExtendedFormat<s, opcode>, Fallback;
  def : Form<text # "$b, lsl #$n", !con(whole, (ins upto4:$n))>, ExtendedFormat<s, opcode>, Fallback;
}

// ---- The other formats. The opcodes are bits 30 to 21, and the bits from 15 down.

class ThreeRegisterFormat<Size s, bits<10> opcode, bits<6> low> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<32> Bits = { Is64, opcode, b, low, a, d };
}
class OfThree<string mnemonic, Size s, bits<10> opcode, bits<6> low>
    : Form<mnemonic # " $d, $a, $b", (ins s.Regs:$d, s.Regs:$a, s.Regs:$b)>, ThreeRegisterFormat<s, opcode, low>;
class OfTwo<string mnemonic, Size s, bits<6> low>
    : Form<mnemonic # " $d, $a", (ins s.Regs:$d, s.Regs:$a, 0:$b)>, ThreeRegisterFormat<s, 0b1011010110, low>;

class ProductFormat<Size s, bits<3> opcode, bit subtracts> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<5> c;
  bits<32> Bits = { Is64, 0b0011011, opcode, b, subtracts, c, a, d };
}
multiclass ProductForms<list<string> mnemonics, Size s, RegisterClass factors, bits<3> opcode> {
  defvar operands = (ins s.Regs:$d, factors:$a, factors:$b);
  foreach subtracts = 0...1 in {
    def : Form<mnemonics[subtracts] # " $d, $a, $b, $c", !con(operands, (ins s.Regs:$c))>,
        ProductFormat<s, opcode, subtracts>;
    def : Form<mnemonics[!add(subtracts, 2)] # " $d, $a, $b", !con(operands, (ins 31:$c))>,
        ProductFormat<s, opcode, subtracts>, Special;
  }
}

class SelectFormat<Size s, bits<2> opcode> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<4> c;
  bits<32> Bits = { Is64, opcode{1}, 0b011010100, b, c, 0, opcode{0}, a, d };
}
class ConditionalCompareFormat<Size s, bit subtracts, bit immediate> : SizeBit<s> {
  bits<5> a;
  bits<5> b;
  bits<4> c;
  bits<4> n;
  bits<32> Bits = { Is64, subtracts, 0b111010010, b, c, immediate, 0, a, 0, n };
}

foreach s = Sizes in {
  defvar R = s.Regs;
  defvar both = (ins R:$d, R:$a);
  defvar noResult = (ins 31:$d, R:$a);
  defvar noSource = (ins R:$d, 31:$a);

  defm : ShiftedForms<"and $d, $a, ", both, s, 0b0001010>;
  defm : ShiftedForms<"orr $d, $a, ", both, s, 0b0101010>;
  defm : ShiftedForms<"eor $d, $a, ", both, s, 0b1001010>;
  defm : ShiftedForms<"ands $d, $a, ", both, s, 0b1101010>;
  defm : ShiftedForms<"bic $d, $a, ", both, s, 0b0001010, 1>;
  defm : ShiftedForms<"orn $d, $a, ", both, s, 0b0101010, 1>;
  defm : ShiftedForms<"eon $d, $a, ", both, s, 0b1001010, 1>;
  defm : ShiftedForms<"bics $d, $a, ", both, s, 0b1101010, 1>;
  defm : ShiftedForms<"tst $a, ", noResult, s, 0b1101010>;
  defm : ShiftedForms<"mvn $d, ", noSource, s, 0b0101010, 1>;
  def : Form<"mov $d, $b", (ins R:$d, 31:$a, R:$b, 0:$shift, 0:$n)>, ShiftedFormat<s, 0b0101010, 0>, Special;

  defm : ShiftedForms<"add $d, $a, ", both, s, 0b0001011>;
  defm : ShiftedForms<"adds $d, $a, ", both, s, 0b0101011>;
  defm : ShiftedForms<"sub $d, $a, ", both, s, 0b1001011>;
  defm : ShiftedForms<"subs $d, $a, ", both, s, 0b1101011>;
  defm : ShiftedForms<"cmn $a, ", noResult, s, 0b0101011>;
  defm : ShiftedForms<"cmp $a, ", noResult, s, 0b1101011>;
  defm : ShiftedForms<"neg $d, ", noSource, s, 0b1001011>;
  defm : ShiftedForms<"negs $d, ", noSource, s, 0b1101011>;

  defvar Rsp = s.RegsOrSP;
  defm : ExtendedForms<"add $d, $a, ", (ins Rsp:$d, Rsp:$a), s, 0b00>;
  defm : ExtendedForms<"adds $d, $a, ", (ins R:$d, Rsp:$a), s, 0b01>;
  defm : ExtendedForms<"sub $d, $a, ", (ins Rsp:$d, Rsp:$a), s, 0b10>;
  defm : ExtendedForms<"subs $d, $a, ", (ins R:$d, Rsp:$a), s, 0b11>;
  defm : ExtendedForms<"cmn $a, ", (ins 31:$d, Rsp:$a), s, 0b01>;
  defm : ExtendedForms<"cmp $a, ", (ins 31:$d, Rsp:$a), s, 0b11>;

  def : OfThree<"adc", s, 0b0011010000, 0>;
  def : OfThree<"adcs", s, 0b0111010000, 0>;
  def : OfThree<"sbc", s, 0b1011010000, 0>;
  def : OfThree<"sbcs", s, 0b1111010000, 0>;
  def : OfThree<"udiv", s, 0b0011010110, 0b000010>;
  def : OfThree<"sdiv", s, 0b0011010110, 0b000011>;
  foreach shift = 0...3 in
    def : OfThree<logical_shift.Names[shift], s, 0b0011010110, !add(0b001000, shift)>;

  def : OfTwo<"rbit", s, 0>;
  def : OfTwo<"rev16", s, 1>;
  def : OfTwo<"rev", s, !if(!eq(s, Full), 3, 2)>;
  def : OfTwo<"clz", s, 4>;
  def : OfTwo<"cls", s, 5>;

  defm : ProductForms<["madd", "msub", "mul", "mneg"], s, R, 0b000>;

  foreach opcode = 0...3 in {
    def : Form<Nth<["csel", "csinc", "csinv", "csneg"], opcode>.Text # " $d, $a, $b, $c",
               (ins R:$d, R:$a, R:$b, any_cond:$c)>,
        SelectFormat<s, opcode>;
    if opcode then
      def : Form<Nth<["", "cinc", "cinv", "cneg"], opcode>.Text # " $d, $a, $c", (ins R:$d, R:$a, opposite_cond:$c)>,
          SelectFormat<s, opcode>, Fallback {
        let b = a;
      }
  }
  def : Form<"cset $d, $c", (ins R:$d, 31:$a, 31:$b, opposite_cond:$c)>, SelectFormat<s, 1>, Special;
  def : Form<"csetm $d, $c", (ins R:$d, 31:$a, 31:$b, opposite_cond:$c)>, SelectFormat<s, 2>, Special;

  foreach subtracts = 0...1 in {
    defvar mnemonic = !if(subtracts, "ccmp", "ccmn");
    def : Form<mnemonic # " $a, $b, #$n, $c", (ins R:$a, R:$b, uimm4:$n, any_cond:$c)>,
        ConditionalCompareFormat<s, subtracts, 0>;
    def : Form<mnemonic # " $a, #$b, #$n, $c", (ins R:$a, uimm5:$b, uimm4:$n, any_cond:$c)>,
        ConditionalCompareFormat<s, subtracts, 1>;
  }
}
def : OfTwo<"rev32", Full, 2>;
defm : ProductForms<["smaddl", "smsubl", "smull", "smnegl"], Full, W, 0b001>;
defm : ProductForms<["umaddl", "umsubl", "umull", "umnegl"], Full, W, 0b101>;
def : OfThree<"smulh", Full, 0b0011011010, 0b011111>;
def : OfThree<"umulh", Full, 0b0011011110, 0b011111>;
