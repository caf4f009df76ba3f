// Operations on memory. Effects happen in the order of their nodes in a block.

class Load<Type result, dag operands> : Builtin<result, operands> { let Reads = true; let Accesses = true; }
class Store<dag operands, Type result = void> : Builtin<result, operands> { let Writes = true; let Accesses = true; }

def load : Load<Any, (ins Pointer:$address)>;
def store : Store<(ins Any:$value, Pointer:$address)>;

// The type in memory is narrower than the value. A pattern may name it first:
// (zextload i8, $address). In a combine's result it stays what it was.
class Narrowing { bit NarrowerInMemory = true; }
def anyextload : Load<AnyInt, (ins Pointer:$address)>, Narrowing;
def zextload : Load<AnyInt, (ins Pointer:$address)>, Narrowing;
def sextload : Load<AnyInt, (ins Pointer:$address)>, Narrowing;
def truncstore : Store<(ins AnyInt:$value, Pointer:$address)>, Narrowing;

// Only the lanes whose mask is set touch memory. A mask has lanes of i1 or, once
// legalized for a target without them, lanes whose top bit counts.
defvar Mask = IntShapedAsVector;
def masked_load : Load<AnyVector, (ins Pointer:$address, Mask:$mask, AnyVector:$otherwise)>;
def masked_store : Store<(ins AnyVector:$value, Pointer:$address, Mask:$mask)>;
def gather : Load<AnyVector, (ins PointerVector:$addresses, Mask:$mask, AnyVector:$otherwise)>;
def scatter : Store<(ins AnyVector:$value, PointerVector:$addresses, Mask:$mask)>;
// The chosen lanes are consecutive in memory.
def expand_load : Load<AnyVector, (ins Pointer:$address, Mask:$mask, AnyVector:$otherwise)>;
def compress_store : Store<(ins AnyVector:$value, Pointer:$address, Mask:$mask)>;

// The access describes the destination, and its alignment holds for the source too.
def memcpy : Store<(ins Pointer:$to, OtherPointer:$from, ScalarInt:$bytes)>;
def memmove : Store<(ins Pointer:$to, OtherPointer:$from, ScalarInt:$bytes)>;
def memset : Store<(ins Pointer:$to, i8:$byte, ScalarInt:$bytes)>;

// Orderings of atomic operations.
defvar Relaxed = 0;
defvar Acquire = 1;
defvar Release = 2;
defvar AcquireRelease = 3;
defvar SequentiallyConsistent = 4;
// Which threads a fence orders against.
defvar SystemScope = 0;
defvar ThreadScope = 1;

let Reads = true, Static = ["ordering", "scope"] in {
  def fence : Builtin<void, (ins i8:$ordering, i8:$scope)> { let Writes = true; }
  def atomic_load : Store<(ins Pointer:$address, i8:$ordering), ScalarInt>;
  def atomic_store : Store<(ins ScalarInt:$value, Pointer:$address, i8:$ordering)>;
  // These return what the memory held. cmpxchg never fails spuriously.
  def cmpxchg : Store<(ins Pointer:$address, ScalarInt:$expected, ScalarInt:$value, i8:$ordering), ScalarInt>;
  foreach update = ["swap", "add", "sub", "and", "nand", "or", "xor", "smin", "smax", "umin", "umax",
                    "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"] in
    def atomic_#update : Store<(ins Pointer:$address, ScalarInt:$value, i8:$ordering), ScalarInt>;
  foreach update = ["fadd", "fsub", "minnum", "maxnum", "minimum", "maximum"] in
    def atomic_#update : Store<(ins Pointer:$address, AnyFloat:$value, i8:$ordering), AnyFloat>;
}

// No access moves across it. It emits nothing.
def barrier : Builtin<void, (ins)> { let Reads = true; let Writes = true; }
// A barrier that tells the processor that the thread is waiting. Only a target's Intrinsic leads to it.
def spin_hint : Builtin<void, (ins)> { let Reads = true; let Writes = true; }
