// How operations are declared.

// The operator of an operand list: (ins AnyInt:$a, AnyInt:$b).
def ins;

// Stands for a dag that is left out.
def unstated;

// What fills the upper bits of a widened operand.
class Extension;
def AnyBits : Extension;
def ZeroBits : Extension;
def SignBits : Extension;

// An operation of the graph.
class Op<Type result, dag operands, dag meaning = (unstated)> {
  Type Result = result;
  dag Operands = operands;
  // The operation in terms of others. It gives the constant folder, the
  // interpreter and the default expansion. Only the prelude may leave it out.
  dag Meaning = meaning;

  // The first two operands can be exchanged.
  bit Commutative = false;
  // Each lane of the result depends on the same lane of the operands alone.
  bit Lanewise = true;
  // Some operands make its behaviour undefined, so it never runs speculatively.
  bit MayTrap = false;
  // It reads memory or other state.
  bit Reads = false;
  // It changes memory or other state, so it keeps its place and is never dropped.
  bit Writes = false;
  // Its node describes a memory access: type, alignment, address space, volatility.
  bit Accesses = false;
  // It ends a block.
  bit Ends = false;
  // It belongs to no block, like a constant, and is computed where it is needed.
  bit Floating = false;
  // It keeps its place and is never shared, but is dropped when unused.
  bit Pinned = false;
  // It is computed anew right before each user, as condition flags need.
  bit Recomputed = false;
  // The last operand repeats any number of times.
  bit Variadic = false;
  // It gives no value in particular, so a meaning that uses it can still be computed.
  bit Undefined = false;
  // It is the address of a symbol, which an instruction can print.
  bit Symbolic = false;
  // It has no operands, yet a meaning may use it: its value depends only on the lane that asks.
  bit PerLane = false;
  // Once it is lowered, arguments or results follow the listed operands.
  bit PassesValues = false;
  // Operands that are part of the operation and need no register.
  list<string> Static = [];
  // How to widen each operand so that the result's low bits stay the same.
  // Empty where that does not work.
  list<Extension> Promotion = [];
}

// An operation whose meaning is Go, in the package runtime/prim.
class Primitive<Type result, dag operands> : Op<result, operands>;

// An operation that the runtime itself understands.
class Builtin<Type result, dag operands> : Op<result, operands> {
  let Lanewise = false;
  let Undefined = !or(!eq(NAME, "undef"), !eq(NAME, "poison"));
  let Symbolic = !or(!eq(NAME, "symbol"), !eq(NAME, "got_symbol"), !eq(NAME, "tls_local_symbol"),
                     !eq(NAME, "tls_initial_symbol"), !eq(NAME, "tls_dynamic_symbol"));
  let PerLane = !eq(NAME, "lane_index");
  let PassesValues = !or(!eq(NAME, "call"), !eq(NAME, "tail_call"), !eq(NAME, "ret"));
}

// Relations between comparisons.
class Swapped<Op a, Op b> { Op A = a; Op B = b; } // (a x, y) is (b y, x)
class Inverse<Op a, Op b> { Op A = a; Op B = b; } // (a x, y) is not (b x, y)
class MaskOf<Op a, Op b> { Op A = a; Op B = b; }  // (b x, y) is (a x, y) in every bit of the lane
