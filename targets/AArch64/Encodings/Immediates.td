// Data processing with an immediate.

// ---- Addresses

class AddressFormat<bit page> {
  bits<5> d;
  bits<33> target;
  bits<21> Distance = !if(page, target{32-12}, target{20-0});
  bits<32> Bits = { page, Distance{1-0}, 0b10000, Distance{20-2}, d };
}
def page : OperandChoice<[SymbolOperand<R_ADR_PREL_PG_HI21>, Modified<"got", R_ADR_GOT_PAGE>,
                          Modified<"gottprel", R_TLSIE_ADR_GOTTPREL_PAGE21>,
                          Modified<"tlsdesc", R_TLSDESC_ADR_PAGE21>]>;
def : Form<"adr $d, $target", (ins X:$d, Reached<R_ADR_PREL_LO21, 21, 1>:$target)>, AddressFormat<0>;
def : Form<"adrp $d, #$target", (ins X:$d, SignedField<21, 4096>:$target)>, AddressFormat<1>;
def : Form<"adrp $d, $target", (ins X:$d, page:$target)>, AddressFormat<1>, Fallback;

// ---- Sums

class SumImmediate<Size s, bit subtracts, bit setsFlags, bit shifted> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<12> b;
  bits<32> Bits = { Is64, subtracts, setsFlags, 0b100010, shifted, b, a, d };
}
def low12 : OperandChoice<[NumberOperand<0, 0xfff>, Modified<"lo12", R_ADD_ABS_LO12_NC>,
                           Modified<"tprel_lo12", R_TLSLE_ADD_TPREL_LO12>,
                           Modified<"tprel_lo12_nc", R_TLSLE_ADD_TPREL_LO12_NC>,
                           Modified<"tlsdesc_lo12", R_TLSDESC_ADD_LO12>]>;
def high12 : OperandChoice<[NumberOperand<0, 0xfff>, Modified<"tprel_hi12", R_TLSLE_ADD_TPREL_HI12>]>;
def shifted12 : OperandCase<"$n", (ins NumberOperand<0x1000, 0xfff000, 0x1000>:$n)> {
  bits<24> n;
  bits<12> Bits = n{23-12};
}
// Less one, and with its bits inverted, it is its own negation.
def minus12 : NumberOperand<-4095, -1> { let Bias = -1; }

// The text is up to the immediate.
multiclass SumImmediates<string text, dag operands, Size s, bit subtracts, bit setsFlags, bit special> {
  defvar isAdd = !not(!or(subtracts, setsFlags));
  let Specializes = special in {
    def : Form<text # "#$b", !con(operands, !if(isAdd, (ins low12:$b), (ins uimm12:$b)))>,
        SumImmediate<s, subtracts, setsFlags, 0>;
    def : Form<text # "#$b, lsl #12", !con(operands, !if(isAdd, (ins high12:$b), (ins uimm12:$b)))>,
        SumImmediate<s, subtracts, setsFlags, 1>;
  }
  def : Form<text # "#$b", !con(operands, (ins shifted12:$b))>, SumImmediate<s, subtracts, setsFlags, 1>, Fallback;
  def : Form<text # "#$b", !con(operands, (ins minus12:$b))>, SumImmediate<s, !not(subtracts), setsFlags, 0>, Fallback,
      InstPart {
    let Inverted = !shl(0xfff, 10);
  }
}

def stack_x : RegisterNames<Xsp, [SP]>;
def stack_w : RegisterNames<Wsp, [SP]>;

foreach s = Sizes in {
  defvar plain = (ins s.RegsOrSP:$d, s.RegsOrSP:$a);
  defvar setting = (ins s.Regs:$d, s.RegsOrSP:$a);
  defvar comparing = (ins 31:$d, s.RegsOrSP:$a);
  defm : SumImmediates<"add $d, $a, ", plain, s, 0, 0, false>;
  defm : SumImmediates<"sub $d, $a, ", plain, s, 1, 0, false>;
  defm : SumImmediates<"adds $d, $a, ", setting, s, 0, 1, false>;
  defm : SumImmediates<"subs $d, $a, ", setting, s, 1, 1, false>;
  defm : SumImmediates<"cmn $a, ", comparing, s, 0, 1, true>;
  defm : SumImmediates<"cmp $a, ", comparing, s, 1, 1, true>;

  defvar stack = !if(!eq(s, Full), stack_x, stack_w);
  def : Form<"mov $d, $a", (ins stack:$d, s.RegsOrSP:$a, 0:$b)>, SumImmediate<s, 0, 0, 0>, Special;
  def : Form<"mov $d, $a", (ins s.RegsOrSP:$d, stack:$a, 0:$b)>, SumImmediate<s, 0, 0, 0>, Special;
}

// ---- Logic

// So many ones, rotated right within an element, and the element repeated through the width.
class RunOfOnes<int width, int element, int ones, int rotation> {
  defvar run = !srl(-1, !sub(64, ones));
  defvar rotated = !if(rotation,
                       !and(!or(!srl(run, rotation), !shl(run, !sub(element, rotation))), !srl(-1, !sub(64, element))),
                       run);
  defvar repeated = !foldl(rotated, !filter(n, [2, 4, 8, 16, 32], !ge(n, element)), value, n,
                           !or(value, !shl(value, n)));
  int Value = !sra(repeated, !sub(64, width));
}
class LogicalImmediates<int width, list<int> elements = !filter(n, [2, 4, 8, 16, 32, 64], !le(n, width))> : NumberTable<
    !listflatten(!foreach(element, elements, !listflatten(!foreach(ones, !range(1, element),
                                                                   !foreach(rotation, !range(element),
                                                                            RunOfOnes<width, element, ones,
                                                                                      rotation>.Value))))),
    // The fields N, immr and imms. The first and the last give the element's size, by where their first zero is.
    !listflatten(!foreach(element, elements, !listflatten(!foreach(ones, !range(1, element),
                                                                   !foreach(rotation, !range(element),
                                                                            !or(!shl(!and(element, 64), 6),
                                                                                !shl(rotation, 6),
                                                                                !and(!mul(element, -2), 63),
                                                                                !sub(ones, 1)))))))> {
  let Wraps = width;
  let Hex = true;
}
def logical32 : LogicalImmediates<32>;
def logical64 : LogicalImmediates<64>;

class LogicImmediate<Size s, bits<2> opcode> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<13> b;
  bits<32> Bits = { Is64, opcode, 0b100100, b, a, d };
}
foreach s = Sizes in {
  defvar logical = !if(!eq(s, Full), logical64, logical32);
  defvar sources = (ins s.Regs:$a, logical:$b);
  def : Form<"and $d, $a, #$b", !con((ins s.RegsOrSP:$d), sources)>, LogicImmediate<s, 0b00>;
  def : Form<"orr $d, $a, #$b", !con((ins s.RegsOrSP:$d), sources)>, LogicImmediate<s, 0b01>;
  def : Form<"eor $d, $a, #$b", !con((ins s.RegsOrSP:$d), sources)>, LogicImmediate<s, 0b10>;
  def : Form<"ands $d, $a, #$b", !con((ins s.Regs:$d), sources)>, LogicImmediate<s, 0b11>;
  def : Form<"tst $a, #$b", !con((ins 31:$d), sources)>, LogicImmediate<s, 0b11>, Special;
  def : Form<"mov $d, #$b", (ins s.RegsOrSP:$d, 31:$a, logical:$b)>, LogicImmediate<s, 0b01>, Fallback<3>;
}

// ---- Moves of 16 bits

class MoveWide<Size s, bits<2> opcode> : SizeBit<s> {
  bits<5> d;
  bits<16> a;
  bits<6> shift;
  bits<32> Bits = { Is64, opcode, 0b100101, shift{5-4}, a, d };
}
// The halves of a number, as the large frames ask for them.
def any32 : NumberOperand<-2147483648, 0x7fffffff> { let Partial = true; }
let Decoded = false in {
  def lower_half : OperandCase<"(($n) & 0xffff)", (ins any32:$n)> { bits<32> n; bits<16> Bits = n{15-0}; }
  def upper_half : OperandCase<"((($n) >> 16) & 0xffff)", (ins any32:$n)> { bits<32> n; bits<16> Bits = n{31-16}; }
}
def wide16 : OperandChoice<[NumberOperand<0, 0xffff>, lower_half, upper_half]>;

class Wrapping<int least, int greatest, int multiple, int width> : NumberOperand<least, greatest, multiple> {
  let Wraps = width;
  let NonZero = true;
}
class ChunkAt<Size s, int shift, int top = !add(shift, 16)>
    : OperandCase<"$n", (ins !if(!eq(top, s.Width),
                                 Wrapping<!shl(-1, !sub(top, 1)), !shl(0x7fff, shift), !shl(1, shift), s.Width>,
                                 Wrapping<0, !shl(0xffff, shift), !shl(1, shift), s.Width>):$n)> {
  bits<64> n;
  bits<16> Bits = !cond(!eq(shift, 16) : n{31-16}, !eq(shift, 32) : n{47-32}, true : n{63-48});
}

foreach s = Sizes in {
  defvar shifts = NumberOperand<0, !sub(s.Width, 16), 16>;
  foreach opcode = [0, 2, 3] in {
    defvar mnemonic = ["movn", "", "movz", "movk"][opcode];
    def : Form<mnemonic # " $d, #$a, lsl #$shift", (ins s.Regs:$d, wide16:$a, shifts:$shift)>, MoveWide<s, opcode>;
    def : Form<mnemonic # " $d, #$a", (ins s.Regs:$d, wide16:$a, 0:$shift)>, MoveWide<s, opcode>, Special {
      let Decoded = !eq(mnemonic, "movk");
    }
  }
  def : Form<"mov $d, #$a", (ins s.Regs:$d, uimm16:$a, 0:$shift)>, MoveWide<s, 2>, Special;
  foreach shift = !range(16, s.Width, 16) in
    def : Form<"mov $d, #$a", (ins s.Regs:$d, ChunkAt<s, shift>:$a, shift:$shift)>, MoveWide<s, 2>, Fallback<1>;
  def : Form<"mov $d, #$a", (ins s.Regs:$d, Wrapping<-65536, -1, 1, s.Width>:$a, 0:$shift)>, MoveWide<s, 0>, Special,
      InstPart {
    let Inverted = !shl(0xffff, 5);
    let Preference = -2;
  }
}

// ---- Fields of bits

// The operand $span has a rotation, and the last bit that is taken.
class FieldMove<Size s, bits<2> opcode> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<12> span;
  bits<32> Bits = { Is64, opcode, 0b100110, Is64, span, a, d };
}
class FieldCase<string asm, dag operands> : OperandCase<asm, operands> {
  bits<6> r;
  bits<6> s;
  bits<12> Bits = { r, s };
}
// A width, of which the field holds one less, plus the lowest bit.
class WidthFrom<int lowest, int greatest> : NumberOperand<1, greatest> { let Bias = !sub(lowest, 1); }

foreach s = Sizes in {
  defvar top = !sub(s.Width, 1);
  defvar registers = (ins s.Regs:$d, s.Regs:$a);
  defvar raw = FieldCase<"$r, #$s", (ins s.Amount:$r, s.Amount:$s)>;
  defvar right = FieldCase<"$r", (ins s.Amount:$r, top:$s)>;
  defvar left = NumberTable<!range(s.Width),
                            !foreach(n, !range(s.Width), !or(!shl(!and(!sub(0, n), top), 6), !sub(top, n)))>;
  defvar extracted = OperandChoice<!foreach(n, !range(s.Width),
                                            FieldCase<n # ", #$s", (ins n:$r, WidthFrom<n, !sub(s.Width, n)>:$s)>)>;
  defvar inserted = OperandChoice<!foreach(n, !range(s.Width),
                                           FieldCase<n # ", #$s",
                                                     (ins !and(!sub(0, n), top):$r,
                                                          WidthFrom<0, !sub(s.Width, n)>:$s)>)>;
  foreach opcode = 0...2 in {
    def : Form<Nth<["sbfm", "bfm", "ubfm"], opcode>.Text # " $d, $a, #$span", !con(registers, (ins raw:$span))>,
        FieldMove<s, opcode>;
    def : Form<Nth<["sbfx", "bfxil", "ubfx"], opcode>.Text # " $d, $a, #$span", !con(registers, (ins extracted:$span))>,
        FieldMove<s, opcode>, Fallback;
    def : Form<Nth<["sbfiz", "bfi", "ubfiz"], opcode>.Text # " $d, $a, #$span", !con(registers, (ins inserted:$span))>,
        FieldMove<s, opcode>, Fallback;
  }
  def : Form<"asr $d, $a, #$span", !con(registers, (ins right:$span))>, FieldMove<s, 0>, Special;
  def : Form<"lsr $d, $a, #$span", !con(registers, (ins right:$span))>, FieldMove<s, 2>, Special;
  def : Form<"lsl $d, $a, #$span", !con(registers, (ins left:$span))>, FieldMove<s, 2>, Special;
  def : Form<"sxtb $d, $a", (ins s.Regs:$d, W:$a, 7:$span)>, FieldMove<s, 0>, Special;
  def : Form<"sxth $d, $a", (ins s.Regs:$d, W:$a, 15:$span)>, FieldMove<s, 0>, Special;
}
def : Form<"sxtw $d, $a", (ins X:$d, W:$a, 31:$span)>, FieldMove<Full, 0>, Special;
def : Form<"uxtb $d, $a", (ins W:$d, W:$a, 7:$span)>, FieldMove<Word, 2>, Special;
def : Form<"uxth $d, $a", (ins W:$d, W:$a, 15:$span)>, FieldMove<Word, 2>, Special;

class ExtractFormat<Size s> : SizeBit<s> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<6> n;
  bits<32> Bits = { Is64, 0b00100111, Is64, 0, b, n, a, d };
}
foreach s = Sizes in {
  defvar R = s.Regs;
  def : Form<"extr $d, $a, $b, #$n", (ins R:$d, R:$a, R:$b, s.Amount:$n)>, ExtractFormat<s>;
  def : Form<"ror $d, $a, #$n", (ins R:$d, R:$a, s.Amount:$n)>, ExtractFormat<s>, Fallback { let b = a; }
}
