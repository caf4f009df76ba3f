// The stack frame and calling conventions.

// A description defines one. The stack grows down.
class Frame<Register stackPointer, Register framePointer, Inst addImmediate, Inst jump> {
  Register StackPointer = stackPointer;
  // It is allocated like any other register, except in a function that needs it.
  Register FramePointer = framePointer;
  // It has a result, a register and an immediate, and leaves the flags alone.
  Inst Add = addImmediate;
  Inst Jump = jump;
  // Holds the return address on entry. If it is unset, a call pushes the address.
  Register Link = ?;
  // Of the stack pointer at a call, in bytes.
  int Align = 16;
  // The bytes below the stack pointer that a function without calls may use.
  int RedZone = 0;
  // Save and restore a register. If they are unset, Moves are used.
  Inst Push = ?;
  Inst Pop = ?;
  // Like Add, for amounts that are beyond it. With it a frame may be larger than the reach of an
  // address, whose base is then put in Scratch, a Reserved register that AddFar may also use itself.
  // If it has several lines, only the last may write the result: a signal can come between them.
  Inst AddFar = ?;
  Register Scratch = ?;
  // Where there is no Push, the frame pointer points this many bytes above its own saved value.
  int FramePointerBias = 0;
}

// Registers that values of the types take in turn.
class Pool<list<ValueType> types, list<Register> members> {
  list<ValueType> Types = types;
  list<Register> Members = members;
  // A variadic function saves the unnamed registers as this type, one pool after another.
  // Without it, the pool takes no variable arguments.
  ValueType SaveAs = void;
  // Where a va_list keeps the i32 offset of the pool's next saved register.
  int CursorAt = 0;
  // Other compilers give results of these types only the first PrivateFrom members, and then as many
  // other registers as are left here. Such a result is refused where another module can see it.
  list<ValueType> PrivateTypes = [];
  int PrivateFrom = 0;
}

// One of a convention's Names that means something else to other compilers.
class ConventionVariant<string name> {
  string Name = name;
  // It differs only once an argument does not fit the registers of its pool.
  bit SameInRegisters = false;
  // It differs only in preserving more, so its functions can be called.
  bit SameForCallers = false;
}

// The first convention is the default. What finds no register goes on the stack.
class Convention<list<Pool> arguments, list<Pool> results, list<Register> preserved> {
  // As the IR spells them; "" is C's.
  list<string> Names = ["", "ccc", "fastcc", "coldcc"];
  list<Pool> Arguments = arguments;
  list<Pool> Results = results;
  // By the callee.
  list<Register> Preserved = preserved;
  // The least size and alignment of a stack argument. A larger one is aligned to its size.
  int SlotBytes = 8;
  // The type to which zeroext and signext extend.
  ValueType ExtendTo = i32;
  // Whoever receives such a value relies on that, so that instructions with Extends can go.
  bit TrustsExtension = false;
  // The parts of a wide integer all go on the stack unless all fit in registers.
  bit SplitWhole = false;
  // Unless this is void, that holds only for an argument of this very type.
  ValueType WholeType = void;
  // A wide integer that starts on the stack is aligned as a whole, and one that is a variable
  // argument also skips registers to that alignment.
  bit AlignsWide = false;
  // Unless this is 0, an integer of more words, and a byval argument, is copied and passed by its address.
  // A vector whose lanes take a word each counts as such an integer.
  int MaxWords = 0;
  // Unless this is 0, results that take more registers are returned in memory.
  int MaxResults = 0;
  // A float is passed as an integer if it is a variable argument, or finds its own pool used up.
  // The lanes of a vector fall back one by one.
  bit FloatsFallBack = false;
  // The library takes every i32 as signext, signed or not.
  bit SignExtendsI32 = false;
  // A function returns its sret argument.
  bit ReturnsStructPointer = false;
  // A variadic call puts here how many registers it uses of Arguments[CountedPool].
  Register CountRegister = ?;
  int CountedPool = 0;

  // What other compilers pass otherwise. It is refused, except for internal functions whose address is not taken.
  list<ConventionVariant> Variants = [];
  list<ValueType> PrivateTypes = [];
  // An aggregate of which a member goes by its address.
  bit PrivateWideMembers = false;

  // The size of a va_list, and where it keeps the pointer to the next stack argument.
  int VaListBytes = 8;
  int VaListStackAt = 0;
  // Where it keeps the pointer to the saved registers. If this is negative there are no
  // cursors, and the first pool is saved right below the stack arguments. Where that cannot
  // hold them all, as when a call pushes its return address, variable arguments go on the stack.
  int VaListSavedAt = -1;
}
