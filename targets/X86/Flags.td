// The condition flags, and the conditions on them.

def flags : FlagsType<8>;
def EFLAGS : FlagsRegister<flags>;

defvar Carry = 0;
defvar Parity = 1;
defvar Zero = 2;
defvar Sign = 3;
defvar Overflowed = 4;

def flag_at : Fragment<i8, (ins i1:$set, i8:$position), (shl (zext $set), $position)>;
def flag : Fragment<i1, (ins flags:$flags, i8:$position), (trunc (lshr (i8 (bitcast $flags)), $position))>;
def make_flags : Fragment<flags, (ins ScalarInt:$result, i1:$carry, i1:$overflow),
                          (bitcast (or (or (flag_at $carry, Carry), (flag_at $overflow, Overflowed)),
                                       (or (flag_at (eq (and (ctpop (and $result, 255)), 1), 0), Parity),
                                           (or (flag_at (eq $result, 0), Zero), (flag_at (slt $result, 0), Sign)))))>;
// Carry and overflow are set alike, and the other flags are undefined.
def only_carry : Fragment<flags, (ins i1:$carry, i8:$defined),
                          (bitcast (or (and (sext $carry), $defined), (and (undef), (not $defined))))>;
// Likewise with only zero and sign.
def result_flags : Fragment<flags, (ins ScalarInt:$result),
                            (bitcast (or (or (flag_at (eq $result, 0), Zero), (flag_at (slt $result, 0), Sign)),
                                         (and (undef), 0x13)))>;

defvar TwoScalars = (ins ScalarInt:$a, ScalarInt:$b);
let Recomputed = true, Lanewise = false in {
  def sub_flags : Op<flags, TwoScalars, (make_flags (sub $a, $b), (ult $a, $b), (ssubo $a, $b))>;
  // Of a difference of two words. The zero flag speaks of the upper word only.
  def wide_sub_flags : Op<flags, (ins ScalarInt:$a0, ScalarInt:$b0, ScalarInt:$a1, ScalarInt:$b1),
                          (make_flags (sub (sub $a1, $b1), (zext (ult $a0, $b0))),
                                      (ult (pair:$a $a0, $a1), (pair:$b $b0, $b1)), (ssubo $a, $b))>;
  // Of a sum or a difference that takes a carry in. Only the carry out is of use.
  defvar WithCarry = (ins ScalarInt:$a, ScalarInt:$b, i1:$c);
  def carry_flags : Op<flags, WithCarry, (only_carry (or (uaddo $a, $b), (uaddo (add $a, $b), (zext $c))), 1)> {
    let Commutative = true;
  }
  def borrow_flags : Op<flags, WithCarry, (only_carry (or (ult $a, $b), (ult (sub $a, $b), (zext $c))), 1)>;
  def logic_flags : Op<flags, (ins ScalarInt:$result), (make_flags $result, 0, 0)>;
  def bit_flags : Op<flags, TwoScalars, (only_carry (ne (and (lshr $a, (and $b, (top_bit_index $a))), 1), 0), 1)>;
  let Commutative = true in {
    def add_flags : Op<flags, TwoScalars, (make_flags (add $a, $b), (uaddo $a, $b), (saddo $a, $b))>;
    def smul_flags : Op<flags, TwoScalars, (only_carry (smulo $a, $b), 0x11)>;
    def umul_flags : Op<flags, TwoScalars, (only_carry (umulo $a, $b), 0x11)>;
  }
  // A NaN sets all three flags.
  def float_flags : Op<flags, (ins ScalarFloat:$a, ScalarFloat:$b),
                       (bitcast (or (flag_at (fult $a, $b), Carry),
                                    (or (flag_at (funo $a, $b), Parity), (flag_at (fueq $a, $b), Zero))))>;
}

// Conditions are numbered as they are encoded: each odd one negates the one before it.
def cond : NamedImmediate<["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"],
                          !foreach(c, !range(16), !xor(c, 1))>;
defvar IfO = 0;
defvar IfB = 2;
defvar IfAE = 3;
defvar IfE = 4;
defvar IfNE = 5;
defvar IfBE = 6;
defvar IfA = 7;
defvar IfS = 8;
defvar IfNS = 9;
defvar IfP = 10;
defvar IfNP = 11;
defvar IfL = 12;
defvar IfGE = 13;
defvar IfLE = 14;
defvar IfG = 15;

def is_less : Fragment<i1, (ins flags:$f), (xor (flag $f, Sign), (flag $f, Overflowed))>;
// Bit n tells whether condition 2n holds.
def even_conditions : Fragment<i8, (ins flags:$f),
                               (or (or (or (flag_at (flag $f, Overflowed), 0), (flag_at (flag $f, Carry), 1)),
                                       (or (flag_at (flag $f, Zero), 2),
                                           (flag_at (or (flag $f, Carry), (flag $f, Zero)), 3))),
                                   (or (or (flag_at (flag $f, Sign), 4), (flag_at (flag $f, Parity), 5)),
                                       (or (flag_at (is_less $f), 6),
                                           (flag_at (or (is_less $f), (flag $f, Zero)), 7))))>;

let Recomputed = true, Lanewise = false in {
  def holds : Op<i1, (ins i8:$condition, flags:$flags),
                 (trunc (xor (lshr (even_conditions $flags), (and (lshr $condition, 1), 7)), $condition))> {
    let Static = ["condition"];
  }
  // Equality of floats takes two flags.
  def floats_equal : Op<i1, (ins flags:$f), (and (flag $f, Zero), (not (flag $f, Parity)))>;
  def floats_differ : Op<i1, (ins flags:$f), (not (floats_equal $f))>;
}

// For an instruction whose flags no pattern reads.
defvar SpoilsFlags = (set EFLAGS, (undef));
