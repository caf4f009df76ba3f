// Registers, legal types and kinds of operand.

// DWARF numbers x0 to x31, and then f0 to f31.
class IntRegister<int n> : Register {
  let HardwareNumber = n;
  let DwarfNumber = n;
  let OtherNames = ["x" # n] # !if(!eq(n, 8), ["fp"], []<string>);
}
class FloatRegister<int n> : Register {
  let HardwareNumber = n;
  let DwarfNumber = !add(32, n);
  let OtherNames = ["f" # n];
}

def ZERO : ZeroRegister {
  let HardwareNumber = 0;
  let DwarfNumber = 0;
  let OtherNames = ["x0"];
}
def RA : IntRegister<1>;
// T1 is scratch for the sequences here, for large frames and for the assembler's "tail".
let Reserved = true in {
  def SP : IntRegister<2>;
  def GP : IntRegister<3>;
  def TP : IntRegister<4>;
  def T1 : IntRegister<6>;
}

foreach n = [0, 2, 3, 4, 5, 6] in
  def T#n : IntRegister<!add(n, !if(!lt(n, 3), 5, 25))>;
foreach n = 0...7 in
  def A#n : IntRegister<!add(n, 10)>;
foreach n = 0...11 in
  def S#n : IntRegister<!add(n, !if(!lt(n, 2), 8, 16))>;
foreach n = 0...11 in
  def FT#n : FloatRegister<!add(n, !if(!lt(n, 8), 0, 20))>;
foreach n = 0...7 in
  def FA#n : FloatRegister<!add(n, 10)>;
foreach n = 0...11 in
  def FS#n : FloatRegister<!add(n, !if(!lt(n, 2), 8, 16))>;

class Series<string stem, int count> { list<Register> All = !foreach(n, !range(count), !cast<Register>(stem # n)); }
defvar IntArguments = Series<"A", 8>.All;
defvar IntSaved = Series<"S", 12>.All;
defvar FloatArguments = Series<"FA", 8>.All;
defvar FloatSaved = Series<"FS", 12>.All;

// Those that a call destroys come first, and of them those that compressed instructions can name.
defvar IntScratch = IntArguments # [T2, T3, T4, T5, T6];
defvar FloatScratch = FloatArguments # Series<"FT", 12>.All;
defvar Ints = IntScratch # [T0] # IntSaved # [RA, ZERO, SP, GP, TP, T1];
defvar Floats = FloatScratch # FloatSaved;

class Registers<list<ValueType> types, list<Register> members>
    : RegisterClass<types, members, !foreach(r, members, !tolower(!cast<string>(r)))>;

// Every instruction writes all 64 bits. The narrower classes are what some of them read.
def GPR : Registers<[i64], Ints>;
let Holder = GPR in {
  def GPR32 : Registers<[i32], Ints>;
  def GPR16 : Registers<[i16], Ints>;
  def GPR8 : Registers<[i8], Ints>;
  def GPR1 : Registers<[i1], Ints>;
  // A jump through RA or T0 would be predicted as a return.
  def GPRJump : Registers<[i64], IntScratch # IntSaved>;
  // Survives the epilogue before a tail call.
  def GPRTail : Registers<[i64], IntScratch>;
}
def FPR64 : Registers<[f64], Floats>;
// The upper half of such a register is all ones, which every instruction that writes one sees to.
def FPR32 : Registers<[f32], Floats> { let Holder = FPR64; }

foreach registers = [GPR1, GPR8, GPR16, GPR32, GPR, FPR32, FPR64] in
  def : LegalTypes<registers.Types, registers>;

defvar NarrowTypes = [i1, i8, i16, i32];
defvar IntTypes = NarrowTypes # [i64];

// A size of integer, with what mnemonics and accesses have for it.
class Size<RegisterClass registers, string letter> {
  bits<3> Funct3 = !logtwo(!div(registers.Types[0].Bits, 8));
  RegisterClass Regs = registers;
  ValueType Type = registers.Types[0];
  string Letter = letter;
  string Name = !toupper(letter);
}
def Byte : Size<GPR8, "b">;
def Half : Size<GPR16, "h">;
def Word : Size<GPR32, "w">;
def Full : Size<GPR, "d">;

class Named<string name> { Inst I = !cast<Inst>(name); }
// A value of a size as an instruction leaves it in a register.
class SignFilled<Size s, dag value> { dag Term = !if(!eq(s, Full), value, (sext (s.Type value))); }

def simm12 : SignedRange<-2048, 2047>;
def simm32 : SignedRange<-2147483648, 2147483647>;
def uimm5 : UnsignedRange<0, 31>;
def uimm6 : UnsignedRange<0, 63>;
def uimm20 : UnsignedRange<0, 0xfffff>;

// With a symbol the assembler puts an auipc first. That goes to the result of an integer load,
// and otherwise to a register that the text names.
def addr : AddressMode<GPR, -2048, 2047> { let Symbol = "$d, t1"; }
def load_addr : AddressMode<GPR, -2048, 2047> { let Symbol = "$d"; }
def sum : AddressMode<GPR, -2048, 2047> { let Base = "$b, $d"; }
