// Registers.

// A unit of storage. Its low half, and so on, are not registers: each class names it at one width.
class Register {
  // It is never allocated.
  bit Reserved = false;
  // Its number in the processor's ABI for DWARF. If any register has one, functions get unwind tables,
  // and the stack pointer, the frame pointer, the link and each preserved register need one.
  int DwarfNumber = ?;
  // Its number in instructions, which it needs if a form has its class for an operand.
  int HardwareNumber = ?;
  // Further names that the assembler reads for it, in any class.
  list<string> OtherNames = [];
  // Only processors with all these features have it; on others, every class is without it. Instructions
  // may list it among their Clobbers on any processor, but neither the Frame nor a Convention may name it.
  list<Feature> ExistsWith = [];
}

// A register that is made of two or more others, from its lowest bits on. Each part is as wide as its
// widest class, and may be a tuple itself. Tuples may share parts, and no value is kept in a register
// while another lies in one that overlaps it. A tuple with a Reserved part must be Reserved.
class RegisterTuple<list<Register> parts> : Register { list<Register> Parts = parts; }

// It always reads as zero, and stands for that constant in any operand whose class lists it.
class ZeroRegister : Register { let Reserved = true; }

// On these processors a register is never allocated, so that it keeps what the program around the code
// has put there. Neither C's convention, the Frame nor an instruction may need it; other conventions that do are refused.
class RegisterReservation<Register register> : Conditional { Register Register = register; }

// Registers seen at one width, best first. In a meaning, CLASS:$a is an operand in any of
// them; where nothing else fixes its type, it has the first of the class's types.
class RegisterClass<list<ValueType> types, list<Register> members, list<string> names> {
  list<ValueType> Types = types;
  list<Register> Members = members;
  // How instructions spell each member.
  list<string> Names = names;
  // Pairs of one of the Names and another that the assembler reads for it, in this class alone.
  list<list<string>> Synonyms = [];
  // The class at whose width values are copied and spilled, if not this one.
  RegisterClass Holder = ?;
  // Writing a register clears the rest of its holder.
  bit ZeroesHolder = false;
}

// An operand that must be in one register. Without a name it is no operand: the
// instruction destroys that register, or reads a reserved one.
class Fixed<RegisterClass registers, Register register> {
  RegisterClass Registers = registers;
  Register Register = register;
}

// The condition flags. They are never allocated or saved: operations that give them are
// Recomputed, so that they come right before each reader.
class FlagsRegister<FlagsType type> { FlagsType Type = type; }
