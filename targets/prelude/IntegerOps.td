// Operations on integers and on vectors of them. Unless a comment says otherwise,
// an operation means what LLVM's instruction or intrinsic of that name means.

defvar OneInt = (ins AnyInt:$a);
defvar TwoInts = (ins AnyInt:$a, AnyInt:$b);
defvar ThreeInts = (ins AnyInt:$a, AnyInt:$b, AnyInt:$c);

let Promotion = [AnyBits, AnyBits] in {
  def sub : Primitive<AnyInt, TwoInts>;
  let Commutative = true in {
    def add : Primitive<AnyInt, TwoInts>;
    def mul : Primitive<AnyInt, TwoInts>;
    def and : Primitive<AnyInt, TwoInts>;
    def or : Primitive<AnyInt, TwoInts>;
    def xor : Primitive<AnyInt, TwoInts>;
  }
}
let MayTrap = true, Promotion = [ZeroBits, ZeroBits] in {
  def udiv : Primitive<AnyInt, TwoInts>;
  def urem : Primitive<AnyInt, TwoInts>;
}
let MayTrap = true, Promotion = [SignBits, SignBits] in {
  def sdiv : Primitive<AnyInt, TwoInts>;
  def srem : Primitive<AnyInt, TwoInts>;
}

// A shift by the width or more gives poison.
def shl : Primitive<AnyInt, TwoInts> { let Promotion = [AnyBits, ZeroBits]; }
def lshr : Primitive<AnyInt, TwoInts> { let Promotion = [ZeroBits, ZeroBits]; }
def ashr : Primitive<AnyInt, TwoInts> { let Promotion = [SignBits, ZeroBits]; }

def ctpop : Primitive<AnyInt, OneInt> { let Promotion = [ZeroBits]; }
def ctlz : Primitive<AnyInt, OneInt>; // the width, for zero
def cttz : Primitive<AnyInt, OneInt>;
def bswap : Primitive<AnyInt, OneInt>;
def bitreverse : Primitive<AnyInt, OneInt>;

def trunc : Primitive<NarrowerInt, OneInt>;
def zext : Primitive<WiderInt, OneInt>;
def sext : Primitive<WiderInt, OneInt>;
// The new bits are undefined.
def anyext : Primitive<WiderInt, OneInt>;
def bitcast : Primitive<SameSize, (ins Any:$a)> { let Lanewise = false; }
def freeze : Primitive<Any, (ins Any:$a)> { let Promotion = [AnyBits]; }
// The condition has the shape of the values: each lane chooses for itself.
def select : Primitive<Any, (ins BoolOf<Any>:$c, Any:$a, Any:$b)>;

def not : Fragment<AnyInt, OneInt, (xor $a, -1)>;
def neg : Fragment<AnyInt, OneInt, (sub 0, $a)>;
def zext_twice : Fragment<TwiceOf<AnyInt>, OneInt, (zext $a)>;
def sext_twice : Fragment<TwiceOf<AnyInt>, OneInt, (sext $a)>;
// Constants of $a's type.
def top_bit_index : Fragment<AnyInt, OneInt, (sub (width $a), 1)>;
def signed_max : Fragment<AnyInt, OneInt, (not (shl 1, (top_bit_index $a)))>;
def signed_min : Fragment<AnyInt, OneInt, (shl 1, (top_bit_index $a))>;
// $a's sign in every bit.
def sign_fill : Fragment<AnyInt, OneInt, (ashr $a, (top_bit_index $a))>;

class IntCompare<Extension e, dag meaning> : Op<BoolOf<AnyInt>, TwoInts, meaning> { let Promotion = [e, e]; }
def eq : Primitive<BoolOf<AnyInt>, TwoInts> { let Promotion = [ZeroBits, ZeroBits]; let Commutative = true; }
def ult : Primitive<BoolOf<AnyInt>, TwoInts> { let Promotion = [ZeroBits, ZeroBits]; }
def slt : Primitive<BoolOf<AnyInt>, TwoInts> { let Promotion = [SignBits, SignBits]; }
def ne : IntCompare<ZeroBits, (not (eq $a, $b))> { let Commutative = true; }
def ugt : IntCompare<ZeroBits, (ult $b, $a)>;
def uge : IntCompare<ZeroBits, (not (ult $a, $b))>;
def ule : IntCompare<ZeroBits, (not (ult $b, $a))>;
def sgt : IntCompare<SignBits, (slt $b, $a)>;
def sge : IntCompare<SignBits, (not (slt $a, $b))>;
def sle : IntCompare<SignBits, (not (slt $b, $a))>;

foreach pair = [[eq, eq], [ne, ne], [ult, ugt], [ule, uge], [slt, sgt], [sle, sge]]<list<Op>> in
  def : Swapped<pair[0], pair[1]>;
foreach pair = [[eq, ne], [ult, uge], [ule, ugt], [slt, sge], [sle, sgt]]<list<Op>> in
  def : Inverse<pair[0], pair[1]>;

// Conditions on constants.
def is_power_of_two : Fragment<BoolOf<AnyInt>, OneInt, (eq (ctpop $a), 1)>;
def in_range : Fragment<BoolOf<AnyInt>, ThreeInts, (ule (sub $a, $b), (sub $c, $b))>; // $b <= $a <= $c

// An integer made of two halves, and its upper half; trunc gives the lower.
def pair : Op<TwiceOf<AnyInt>, TwoInts, (or (zext_twice $a), (shl (zext_twice $b), (width $a)))>;
def high_half : Op<AnyInt, (ins TwiceOf<AnyInt>:$a), (trunc (lshr $a, (lshr (width $a), 1)))>;

// The upper half of the full product.
let Commutative = true in {
  def mulhu : Op<AnyInt, TwoInts, (trunc (lshr (mul (zext_twice $a), (zext_twice $b)), (width $a)))>;
  def mulhs : Op<AnyInt, TwoInts, (trunc (lshr (mul (sext_twice $a), (sext_twice $b)), (width $a)))>;
}

let Commutative = true, Promotion = [ZeroBits, ZeroBits] in {
  def umin : Op<AnyInt, TwoInts, (select (ult $a, $b), $a, $b)>;
  def umax : Op<AnyInt, TwoInts, (select (ugt $a, $b), $a, $b)>;
}
let Commutative = true, Promotion = [SignBits, SignBits] in {
  def smin : Op<AnyInt, TwoInts, (select (slt $a, $b), $a, $b)>;
  def smax : Op<AnyInt, TwoInts, (select (sgt $a, $b), $a, $b)>;
}
def abs : Op<AnyInt, OneInt, (select (slt $a, 0), (neg $a), $a)> { let Promotion = [SignBits]; }
def ucmp : Op<IntShapedAsInt, TwoInts, (sub (zext (ugt $a, $b)), (zext (ult $a, $b)))>;
def scmp : Op<IntShapedAsInt, TwoInts, (sub (zext (sgt $a, $b)), (zext (slt $a, $b)))>;

// The second shift is done in two steps because an amount of zero would make it too long.
def shift_amount : Fragment<AnyInt, OneInt, (urem $a, (width $a))>;
def other_amount : Fragment<AnyInt, OneInt, (sub (top_bit_index $a), (shift_amount $a))>;
def is_one_bit : Fragment<BoolOf<AnyInt>, OneInt, (eq (top_bit_index $a), 0)>;
def fshl : Op<AnyInt, ThreeInts,
              (select (is_one_bit $a), $a, (or (shl $a, (shift_amount $c)), (lshr (lshr $b, 1), (other_amount $c))))>;
def fshr : Op<AnyInt, ThreeInts,
              (select (is_one_bit $a), $b, (or (lshr $b, (shift_amount $c)), (shl (shl $a, 1), (other_amount $c))))>;
def rotl : Op<AnyInt, TwoInts, (fshl $a, $a, $b)>;
def rotr : Op<AnyInt, TwoInts, (fshr $a, $a, $b)>;

// Whether the sum, difference or product overflows.
class Overflow<dag meaning> : Op<BoolOf<AnyInt>, TwoInts, meaning>;
def usubo : Fragment<BoolOf<AnyInt>, TwoInts, (ult $a, $b)>;
def ssubo : Overflow<(slt (and (xor $a, $b), (xor $a, (sub $a, $b))), 0)>;
let Commutative = true in {
  def uaddo : Overflow<(ult (add $a, $b), $a)>;
  def saddo : Overflow<(slt (and (xor $a, (add $a, $b)), (xor $b, (add $a, $b))), 0)>;
  def umulo : Overflow<(ne (mulhu $a, $b), 0)>;
  def smulo : Overflow<(ne (mulhs $a, $b), (sign_fill (mul $a, $b)))>;
}

// The limit on the side of zero that $a is on.
def signed_limit : Fragment<AnyInt, OneInt, (xor (sign_fill $a), (signed_max $a))>;
let Commutative = true in {
  def uadd_sat : Op<AnyInt, TwoInts, (add (umin $a, (not $b)), $b)>;
  def sadd_sat : Op<AnyInt, TwoInts, (select (saddo $a, $b), (signed_limit $a), (add $a, $b))>;
}
def usub_sat : Op<AnyInt, TwoInts, (sub (umax $a, $b), $b)> { let Promotion = [ZeroBits, ZeroBits]; }
def ssub_sat : Op<AnyInt, TwoInts, (select (ssubo $a, $b), (signed_limit $a), (sub $a, $b))>;
def ushl_sat : Op<AnyInt, TwoInts, (select (eq (lshr (shl $a, $b), $b), $a), (shl $a, $b), -1)>;
def sshl_sat : Op<AnyInt, TwoInts, (select (eq (ashr (shl $a, $b), $b), $a), (shl $a, $b), (signed_limit $a))>;

// Poison for zero.
def ctlz_nonzero : Op<AnyInt, OneInt, (select (eq $a, 0), (poison), (ctlz $a))>;
def cttz_nonzero : Op<AnyInt, OneInt, (select (eq $a, 0), (poison), (cttz $a))> { let Promotion = [AnyBits]; }
