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

class Counter;

// Instructions that Hazards and DelaySlots treat alike. The fields are for machines with waves.
class InstKind {
  // Their meaning holds for each active lane. That of other instructions holds once for the wave.
  bit PerLane = false;
  list<Counter> Counters = [];
  // They may finish before operations of the same counter that started earlier.
  bit Unordered = false;
  // Nothing may be under way when they start.
  bit Drained = false;
}

// An Inst of some kinds derives from this too.
class OfKinds<list<InstKind> kinds> { list<InstKind> Kinds = kinds; }

// The second instruction must not start until some wait states after the first. Each real instruction
// is one, and a sequence counts for no more than it is sure to run.
class Hazard<list<InstKind> first, string how, list<InstKind> second, int states> {
  list<InstKind> First = first;
  list<InstKind> Second = second;
  // "WriteRead" and "ReadWrite" say what the two do with one register. "Always" needs no such register.
  string How = how;
  int States = states;
  // Only registers of this class count, if it is set.
  RegisterClass Registers = ?;
  // On a machine with waves, instructions of the two kinds run as one clause, and give no wait state.
  bit Clause = false;
}

// So many instructions after a branch, jump, call or return of these kinds run before control
// passes, whichever way it goes. They are taken from before it, among the fillers, each of which
// must be one real instruction. The slots of a sequence are those of its last line.
class DelaySlots<list<InstKind> transfers, int slots, list<InstKind> fillers> {
  list<InstKind> Transfers = transfers;
  int Slots = slots;
  list<InstKind> Fillers = fillers;
}

// The instruction without a meaning that gives a wait state, or fills a delay slot if nothing else can.
class NoOperation<Inst inst> { Inst Inst = inst; }

// The guarded instruction does what the plain one does, just where the branch is taken. Its operands
// are theirs of the same names. A branch over a few instructions that all have such forms goes.
class Predication<Inst plain, Inst branch, Inst guarded> {
  Inst Plain = plain;
  Inst Branch = branch;
  Inst Guarded = guarded;
}
