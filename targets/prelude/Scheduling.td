// What is done with neighbouring instructions once they have their registers.

// Two instructions become a third that has the meaning of both, in that order. Each lists its
// operands: the results, and then the inputs as its meaning first names them.
//
//   def : Fusion<(LOAD $x, (add $p, $n)), (LOAD $y, (add $p, (add $n, 4))), (PAIR $x, $y, (add $p, $n))>;
//   def : Fusion<(LOAD $x, $p), (ADDI $p, $p, $n), (LOADPOST $x, $p, $p, $n)>;
//
// A name stands for one register or number throughout. A number is written as 4, $n, (neg $n) or
// (add $n, 4), and an address as $p or (add $p, NUMBER). The instructions may compute, load and
// store, but use neither the flags nor registers other than their operands. The third lists its
// accesses in the order of the other two.
//
// It applies where the third takes the registers and numbers, and what lies between the two lets
// them meet. If they do not depend on each other, they may come in either order.
class Fusion<dag first, dag second, dag fused> {
  dag First = first;
  dag Second = second;
  dag Fused = fused;
}
