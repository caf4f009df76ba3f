// The forms of F and D, but for the loads and stores.

// A rounding mode may follow the operands. Without one, it is that in the register frm, or 0 where the result is exact.
class Roundings<int usual> : Spellings<["", ", rne", ", rtz", ", rdn", ", rup", ", rmm", ", dyn"],
                                       [usual, 0, 1, 2, 3, 4, 7]>;
def rounding : Roundings<7>;
def no_rounding : Roundings<0>;

class FloatForm<Precision p, bits<5> funct5, string asm, dag operands> : InstForm<asm, operands> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<3> mode;
  bits<32> Bits = { funct5, p.Format{1-0}, b, a, mode, d, OpFP };
  let Requires = [p.Feature];
}
class FusedForm<Precision p, string mnemonic, bits<7> opcode>
    : InstForm<mnemonic # p.Suffix # " $d, $a, $b, $c$mode",
               (ins p.Regs:$d, p.Regs:$a, p.Regs:$b, p.Regs:$c, rounding:$mode)> {
  bits<5> d;
  bits<5> a;
  bits<5> b;
  bits<5> c;
  bits<3> mode;
  bits<32> Bits = { c, p.Format{1-0}, b, a, mode, d, opcode };
  let Requires = [p.Feature];
}

class RoundedForm<Precision p, string mnemonic, bits<5> funct5>
    : FloatForm<p, funct5, mnemonic # p.Suffix # " $d, $a, $b$mode",
                (ins p.Regs:$d, p.Regs:$a, p.Regs:$b, rounding:$mode)>;
// What needs no rounding mode has a further opcode in its place.
class ExactForm<Precision p, string mnemonic, bits<5> funct5, int funct3, RegisterClass result = p.Regs>
    : FloatForm<p, funct5, mnemonic # p.Suffix # " $d, $a, $b", (ins result:$d, p.Regs:$a, p.Regs:$b, funct3:$mode)>;
// A sign injection from the source itself.
class SignForm<Precision p, string mnemonic, int funct3>
    : FloatForm<p, 0b00100, mnemonic # p.Suffix # " $d, $a", (ins p.Regs:$d, p.Regs:$a, funct3:$mode)> {
  let b = a;
  let Specializes = true;
}

foreach p = [Single, Double] in {
  defvar R = p.Regs;
  defvar s = p.Suffix;

  def : FusedForm<p, "fmadd", 0b1000011>;
  def : FusedForm<p, "fmsub", 0b1000111>;
  def : FusedForm<p, "fnmsub", 0b1001011>;
  def : FusedForm<p, "fnmadd", 0b1001111>;

  def : RoundedForm<p, "fadd", 0b00000>;
  def : RoundedForm<p, "fsub", 0b00001>;
  def : RoundedForm<p, "fmul", 0b00010>;
  def : RoundedForm<p, "fdiv", 0b00011>;
  def : FloatForm<p, 0b01011, "fsqrt" # s # " $d, $a$mode", (ins R:$d, R:$a, 0:$b, rounding:$mode)>;

  def : ExactForm<p, "fsgnj", 0b00100, 0>;
  def : ExactForm<p, "fsgnjn", 0b00100, 1>;
  def : ExactForm<p, "fsgnjx", 0b00100, 2>;
  def : ExactForm<p, "fmin", 0b00101, 0>;
  def : ExactForm<p, "fmax", 0b00101, 1>;
  def : ExactForm<p, "fle", 0b10100, 0, GPR>;
  def : ExactForm<p, "flt", 0b10100, 1, GPR>;
  def : ExactForm<p, "feq", 0b10100, 2, GPR>;
  def : InstAlias<"fge" # s # " $d, $a, $b", (ins GPR:$d, R:$a, R:$b), ["fle" # s # " $d, $b, $a"]>;
  def : InstAlias<"fgt" # s # " $d, $a, $b", (ins GPR:$d, R:$a, R:$b), ["flt" # s # " $d, $b, $a"]>;

  def : SignForm<p, "fmv", 0>;
  def : SignForm<p, "fneg", 1>;
  def : SignForm<p, "fabs", 2>;

  def : FloatForm<p, 0b11100, "fclass" # s # " $d, $a", (ins GPR:$d, R:$a, 0:$b, 1:$mode)>;
  def : FloatForm<p, 0b11100, "fmv.x." # p.AsInt.Letter # " $d, $a", (ins GPR:$d, R:$a, 0:$b, 0:$mode)>;
  def : FloatForm<p, 0b11110, "fmv." # p.AsInt.Letter # ".x $d, $a", (ins R:$d, GPR:$a, 0:$b, 0:$mode)>;

  foreach n = 0...3 in {
    defvar integer = [".w", ".wu", ".l", ".lu"][n];
    defvar to_float = !if(!and(!eq(p, Double), !lt(n, 2)), no_rounding, rounding);
    def : FloatForm<p, 0b11000, "fcvt" # integer # s # " $d, $a$mode", (ins GPR:$d, R:$a, n:$b, rounding:$mode)>;
    def : FloatForm<p, 0b11010, "fcvt" # s # integer # " $d, $a$mode", (ins R:$d, GPR:$a, n:$b, to_float:$mode)>;
  }
}
def : FloatForm<Single, 0b01000, "fcvt.s.d $d, $a$mode", (ins FPR32:$d, FPR64:$a, 1:$b, rounding:$mode)> {
  let Requires = [D];
}
def : FloatForm<Double, 0b01000, "fcvt.d.s $d, $a$mode", (ins FPR64:$d, FPR32:$a, 0:$b, no_rounding:$mode)>;

// The older names.
def : InstAlias<"fmv.x.s $d, $a", (ins GPR:$d, FPR32:$a), ["fmv.x.w $d, $a"]>;
def : InstAlias<"fmv.s.x $d, $a", (ins FPR32:$d, GPR:$a), ["fmv.w.x $d, $a"]>;
