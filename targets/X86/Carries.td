// Chains of carries. Conditions.td has their instructions.

// A sum that is less than one of its terms has wrapped round. In another block it would be computed again for that.
class InSameBlock : Also<(add $a, $b), (add $a, $b)>;
let After = false in
  foreach t = [i32, i64, i128] in {
    def carry_of_less_#t : Combine<(ult (add t:$a, $b), $a), (uaddo $a, $b)>, InSameBlock;
    def carry_of_greater_#t : Combine<(ugt $a, (add t:$a, $b)), (uaddo $a, $b)>, InSameBlock;
  }

// The second link of a chain is asked for its sum and for its carry. One instruction
// gives both if they take the first link's carry from the same register.
def saved_carry : Op<ScalarInt, (ins ScalarInt:$a), (or $a, 0)>;
foreach t = [i32, i64] in {
  def lower_saved_carry_#t : Lowering<(saved_carry (t (zext i1:$c))), (zext (freeze $c))>;
  def lower_saved_number_#t : Lowering<(saved_carry t:$a), (just $a)>;
}
multiclass SecondLink<Op op, Op carries> {
  foreach t = [i32, i64] in {
    defvar carry = (zext:$in (carries t:$a, $b));
    defvar saved = (saved_carry:$saved $in);
    let Before = false in {
      def _sum_first_#t : Combine<(carries t:$x, carry), (carries $x, $saved)>, Also<(op $x, $in), (op $x, saved)>;
      def _carry_first_#t : Combine<(op t:$x, carry), (op $x, $saved)>, Also<(carries $x, $in), (carries $x, saved)>;
    }
  }
}
defm second_add : SecondLink<add, uaddo>;
defm second_sub : SecondLink<sub, ult>;
