// Operations without operands. In a pattern, symbol:$s binds one for an instruction to print.

let Floating = true in {
  def const : Builtin<Any, (ins)>;
  def undef : Builtin<Any, (ins)>;
  def poison : Builtin<Any, (ins)>;
  // The address of a symbol that is linked into the same image.
  def symbol : Builtin<Pointer, (ins)>;
  // The address of a symbol that another image may define.
  def got_symbol : Builtin<Pointer, (ins)>;
  // The address of a slot in the frame.
  def slot : Builtin<Pointer, (ins)>;
}

// The address of a thread-local symbol, in ELF's local-exec, initial-exec and general-dynamic models.
def tls_local_symbol : Builtin<Pointer, (ins)>;
def tls_initial_symbol : Builtin<Pointer, (ins)>;
def tls_dynamic_symbol : Builtin<Pointer, (ins)>;

let Pinned = true in {
  // A parameter of the function.
  def param : Builtin<Any, (ins)>;
  // What a register holds on entry.
  def incoming : Builtin<Any, (ins)>;
  // An address among the next call's stack arguments.
  def outgoing : Builtin<Pointer, (ins)>;
}
def frame_address : Builtin<Pointer, (ins)>;
def return_address : Builtin<Pointer, (ins)>;
