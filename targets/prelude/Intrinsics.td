// A target's own intrinsics. In a call, the name may be followed by types.
// On a processor that has no record for it, a call is an error that names the missing features.

// An intrinsic that is an operation with the same operands. Rules can then see it, and
// where no instruction has it, it becomes its meaning.
class Intrinsic<string name, Op op> : Conditional { string Name = name; Op Op = op; }

// An intrinsic for a link of a chain of carries, with add or sub for the operation. It takes a byte, which is a carry
// unless it is zero, and two integers. It gives the next such byte, zero or one, and the sum or the difference.
class CarryIntrinsic<string name, Op op> { string Name = name; Op Op = op; }

// An intrinsic that is just an instruction, on the processors that have this. It needs no operation
// and no pattern, so it costs nothing where it is not called. The arguments are the instruction's
// inputs, and the result, or each member of a struct, is one of its first results.
//
// A value fits a register operand of as many bits and lanes. An immediate takes a constant in its
// range, or a vector with that in every lane. Of the records with one name, the first that fits applies.
// If none does, an Intrinsic of that name takes the call, and one of llvm.prefetch gives no code.
class InstIntrinsic<string name, Inst inst, list<string> arguments = []> : Conditional {
  string Name = name;
  Inst Inst = inst;
  // The names of the inputs, unless they come in the order in which the meaning first names them.
  list<string> Arguments = arguments;
  // Further arguments follow, which must be these numbers.
  list<int> Constants = [];
}

// The instruction for a load or a store marked !nontemporal that has its size and its Align.
// With two registers, each holds half of the value, the first that at the lower address.
class NonTemporal<Inst inst> : Conditional { Inst Inst = inst; }

// Where a frame keeps its caller's frame pointer and its return address, in bytes from its own frame
// pointer. With it, llvm.frameaddress and llvm.returnaddress reach outer frames.
class FrameRecord<int framePointer, int returnAddress> {
  int FramePointer = framePointer;
  int ReturnAddress = returnAddress;
}

// ---- For the meanings of such instructions

def UnrelatedType : TypeVariable<Numeric>;
// Bits that depend on the operand in a way that the description does not state, as an estimate's do.
// `tdgen conform` checks all else of the instruction, and the simulator refuses to run it.
def unspecified_of : Builtin<Any, (ins UnrelatedType:$a)>;

let Reads = true, Writes = true in {
  // Uses the operand on state that meanings know nothing of. Neither of those tools runs it.
  def unspecified_effect : Builtin<void, (ins Any:$a)>;
  // Tells the caches of an address, and changes nothing that a program can see.
  def cache_hint : Builtin<void, (ins Pointer:$address)>;
}

// ---- What a call of one is in the graph. The operands are the inputs of its instruction.

// It has one result and does nothing else.
def intrinsic_value : Builtin<Any, (ins)>;
// Any other. A node for each of its results follows.
def intrinsic_effect : Builtin<void, (ins)> { let Reads = true; let Writes = true; }
def intrinsic_result : Builtin<Any, (ins void:$effect)> { let Pinned = true; }

// An intrinsic that is read as inline assembly with effects. The template and the constraints are as in IR.
// Nothing proves it, so it is for what has no meaning, such as a jump into another frame.
class AssemblyIntrinsic<string name, list<string> lines, string constraints> : Conditional {
  string Name = name;
  string Template = !interleave(lines, "\n");
  string Constraints = constraints;
  // Later code may jump back into it, with only the stack pointer and the frame pointer as they were.
  bit ReturnsTwice = false;
  // It moves the stack pointer for a while. The function gets a frame pointer, so that its unwind table stays right.
  bit Pushes = false;
}
