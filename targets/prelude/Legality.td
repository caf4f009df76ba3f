// What the legalizer leaves for selection, and what it does with the rest.
//
// An operation is keyed by up to two types: the first two distinct type variables of its
// signature, the result's first. Pointers, derived types and static operands do not count,
// and the second type of an extending load or a truncating store is the one in memory.
//
// An operation is legal where an instruction, a Pat or a Lowering takes it with any operands.
// Otherwise it is expanded. The records below override that, the later one winning.

// Values of these types live in registers of the class. Other types are widened or split.
class LegalTypes<list<ValueType> types, RegisterClass registers> : Conditional {
  list<ValueType> Types = types;
  RegisterClass Registers = registers;
}

class Action<string how, ValueType type = void> {
  string How = how;
  ValueType Type = type;
}
// Selection takes it as it is.
def Legal : Action<"Legal">;
// Takes the first of these ways that is open to a scalar operation:
//
//   1. an Expansion rule
//   2. a wider integer type in which it is legal
//   3. the inverse or the swapped comparison, if that is legal
//   4. its meaning
//   5. a LibCall. If a pattern takes a shift by 1, a constant amount is made of the amounts that patterns
//      take, and without a LibCall any other is a loop
//   6. the next wider integer type of 32 bits or more
//   7. for a select, masks; for a division, a loop
//
// A high product, and a conversion between an integer and a float, take the second way first. rint and
// nearbyint take the fifth before the fourth. Conversions, loads and stores also look for an instruction
// with other types to build on. A vector has the first and the fourth way, and then single lanes.
def Expand : Action<"Expand">;
// Calls the routine that a LibCall names.
def Call : Action<"Call">;
// Does it in a type with wider elements. That this gives the same value is proved.
class Promote<ValueType type> : Action<"Promote", type>;
// Takes two steps, with a value of the type in between. For a conversion, that is proved too.
class Through<ValueType type> : Action<"Through", type>;

// Sets the action of each operation for each first type and, where it has two, each second type.
class Actions<list<Op> ops, list<ValueType> types, Action action, list<ValueType> secondTypes = [void]> : Conditional {
  list<Op> Ops = ops;
  list<ValueType> Types = types;
  list<ValueType> SecondTypes = secondTypes;
  Action Action = action;
}

class ExtLoads<list<ValueType> results, list<ValueType> inMemory, Action action,
               list<Op> kinds = [anyextload, zextload, sextload]> : Actions<kinds, results, action, inMemory>;
class TruncStores<list<ValueType> values, list<ValueType> inMemory, Action action>
    : Actions<[truncstore], values, action, inMemory>;

// The library routine that does an operation on the types of its key.
class LibCall<Op op, list<ValueType> types, string name> : ForPointers {
  Op Op = op;
  list<ValueType> Types = types;
  string Name = name;
}
