// The flags NZCV, and the conditions on them.

def flags : FlagsType<8>;
def NZCV : FlagsRegister<flags>;
// For an instruction whose flags no pattern reads.
defvar SpoilsFlags = (set NZCV, (undef));

defvar Negative = 3;
defvar Zero = 2;
defvar Carry = 1;
defvar Overflowed = 0;

def flag_at : Fragment<i8, (ins i1:$set, i8:$position), (shl (zext $set), $position)>;
def flag : Fragment<i1, (ins flags:$flags, i8:$position), (trunc (lshr (i8 (bitcast $flags)), $position))>;
def nzcv : Fragment<flags, (ins i1:$n, i1:$z, i1:$c, i1:$v),
                    (bitcast (or (or (flag_at $n, Negative), (flag_at $z, Zero)),
                                 (or (flag_at $c, Carry), (flag_at $v, Overflowed))))>;

// Conditions are numbered as they are encoded: each odd one negates the one before it.
def cond : NamedImmediate<["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"],
                          !foreach(c, !range(14), !xor(c, 1))>;
defvar IfEQ = 0;
defvar IfNE = 1;
defvar IfHS = 2;
defvar IfLO = 3;
defvar IfMI = 4;
defvar IfPL = 5;
defvar IfVS = 6;
defvar IfVC = 7;
defvar IfHI = 8;
defvar IfLS = 9;
defvar IfGE = 10;
defvar IfLT = 11;
defvar IfGT = 12;
defvar IfLE = 13;

def is_at_least : Fragment<i1, (ins flags:$f), (eq (flag $f, Negative), (flag $f, Overflowed))>;
// Bit n tells whether condition 2n holds.
def even_conditions : Fragment<i8, (ins flags:$f),
                               (or (or (or (flag_at (flag $f, Zero), 0), (flag_at (flag $f, Carry), 1)),
                                       (or (flag_at (flag $f, Negative), 2), (flag_at (flag $f, Overflowed), 3))),
                                   (or (or (flag_at (and (flag $f, Carry), (not (flag $f, Zero))), 4),
                                           (flag_at (is_at_least $f), 5)),
                                       (flag_at (and (is_at_least $f), (not (flag $f, Zero))), 6)))>;
// Flags under which a condition is false: the constant has four bits for each.
def failing : Fragment<i8, (ins i8:$c), (trunc (and (lshr (i64 0x4082010802040), (shl (zext $c), 2)), 15))>;

defvar TwoScalars = (ins ScalarInt:$a, ScalarInt:$b);
let Recomputed = true, Lanewise = false in {
  def sub_flags : Op<flags, TwoScalars, (nzcv (slt (sub $a, $b), 0), (eq $a, $b), (uge $a, $b), (ssubo $a, $b))>;
  let Commutative = true in {
    def add_flags : Op<flags, TwoScalars,
                       (nzcv (slt (add $a, $b), 0), (eq (add $a, $b), 0), (uaddo $a, $b), (saddo $a, $b))>;
    def and_flags : Op<flags, TwoScalars, (nzcv (slt (and $a, $b), 0), (eq (and $a, $b), 0), 0, 0)>;
  }
  def float_flags : Op<flags, (ins ScalarFloat:$a, ScalarFloat:$b),
                       (nzcv (folt $a, $b), (foeq $a, $b), (fuge $a, $b), (funo $a, $b))>;
  // Of a conditional comparison: its own if an earlier condition holds, and otherwise constant ones.
  def and_then : Op<flags, (ins i1:$first, flags:$second, i8:$otherwise),
                    (select $first, $second, (bitcast $otherwise))> {
    let Static = ["otherwise"];
  }
  def holds : Op<i1, (ins i8:$condition, flags:$flags),
                 (trunc (xor (lshr (even_conditions $flags), (and (lshr $condition, 1), 7)), $condition))> {
    let Static = ["condition"];
  }
}
