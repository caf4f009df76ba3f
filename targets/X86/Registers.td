// Registers, legal scalar types and kinds of operand.

class X86Register<int number, int dwarfNumber> : Register {
  let HardwareNumber = number;
  let DwarfNumber = dwarfNumber;
}
def AX : X86Register<0, 0>;
def CX : X86Register<1, 2>;
def DX : X86Register<2, 1>;
def SI : X86Register<6, 4>;
def DI : X86Register<7, 5>;
def BX : X86Register<3, 3>;
def BP : X86Register<5, 6>;
def SP : X86Register<4, 7> { let Reserved = true; }
foreach n = 8...15 in
  def R#n : X86Register<n, n>;
foreach n = 0...15 in
  def XMM#n : X86Register<n, !add(17, n)>;
let ExistsWith = AVX512 in
  foreach n = 16...31 in
    def XMM#n : X86Register<n, !add(51, n)>;
foreach n = 0...7 in
  def K#n : X86Register<n, !add(118, n)>;

// Those that a call destroys come first, and of them those that need no prefix.
defvar Scratch = [AX, CX, DX, SI, DI, R8, R9, R10, R11];
defvar CalleeSaved = [BX, R14, R15, R12, R13, BP];

// The old registers are spelt with letters around their stem, the numbered ones with a suffix.
class IntRegisters<list<ValueType> types, string before, string suffix,
                   list<Register> members = Scratch # CalleeSaved # [SP]>
    : RegisterClass<types, members, !foreach(r, !foreach(m, members, !tolower(!cast<string>(m))),
                                             !cond(!eq(!substr(r, 0, 1), "r") : "%" # r # suffix,
                                                   !eq(suffix, "b") : "%" # !subst("x", "", r) # "l",
                                                   true : "%" # before # r))>;

def GR64 : IntRegisters<[i64], "r", "">;
let Holder = GR64 in {
  def GR32 : IntRegisters<[i32], "e", "d"> { let ZeroesHolder = true; }
  def GR16 : IntRegisters<[i16], "", "w">;
  def GR8 : IntRegisters<[i8, i1], "", "b">;
  // Inside an address, where only the long names do without a prefix.
  def GR32InAddress : IntRegisters<[i32], "r", "">;
  // For an instruction that changes only the lowest byte.
  def GR64ByByte : IntRegisters<[i64], "", "b">;
  // Survives the epilogue before a tail call.
  def GR64Scratch : IntRegisters<[i64], "r", "", Scratch>;
}

defvar AllXMMs = !foreach(n, !range(32), !cast<Register>("XMM" # n));
defvar XMMs = AllXMMs[0...15];
defvar AllMasks = !foreach(n, !range(8), !cast<Register>("K" # n));
// An instruction that names k0 as its write mask has none.
defvar MaskRegisters = !tail(AllMasks);

// Only EVEX reaches the upper 16 vector registers. Values live in the classes that end in X, which
// have all that the processor does. The others have the lower 16, for instructions without that encoding.
class VectorRegisters<list<ValueType> types, string stem, list<Register> members = XMMs>
    : RegisterClass<types, members, !foreach(r, members, "%" # stem # r.HardwareNumber)>;
multiclass VectorClasses<list<ValueType> types, string stem> {
  def X : VectorRegisters<types, stem, AllXMMs>;
  def "" : VectorRegisters<types, stem> { let Holder = !cast<RegisterClass>(NAME # "X"); }
}
defm FR32 : VectorClasses<[f32], "xmm">;
defm FR64 : VectorClasses<[f64], "xmm">;

def : LegalTypes<[i1, i8], GR8>;
def : LegalTypes<[i16], GR16>;
def : LegalTypes<[i32], GR32>;
def : LegalTypes<[i64], GR64>;
let Requires = [SSE2] in {
  def : LegalTypes<[f32], FR32X>;
  def : LegalTypes<[f64], FR64X>;
}

def CL : Fixed<GR8, CX>;
def RSP : Fixed<GR64, SP>;

def simm32 : SignedRange<-2147483648, 2147483647>;
def uimm32 : UnsignedRange<0, 0xffffffff>;
def uimm8 : UnsignedRange<0, 255>;

def addr : AddressMode<GR64, -2147483648, 2147483647> {
  let Scales = [1, 2, 4, 8];
  let BaseIndex = "$d($b,$i,$s)";
  let Index = "$d(,$i,$s)";
  let Symbol = "$d(%rip)";
  let OmitZero = true;
}

// What an integer instruction needs to know of its operand size.
class Width<ValueType type, string suffix, RegisterClass registers> {
  ValueType Type = type;
  int Bits = type.Bits;
  string Suffix = suffix;
  RegisterClass Regs = registers;
  Fixed A = Fixed<registers, AX>;
  Fixed D = Fixed<registers, DX>;
}
def W8 : Width<i8, "b", GR8>;
def W16 : Width<i16, "w", GR16>;
def W32 : Width<i32, "l", GR32>;
def W64 : Width<i64, "q", GR64>;
defvar AllWidths = [W8, W16, W32, W64];
defvar WideWidths = [W32, W64];
// Where only the low bits matter these are computed in 32 bits, which needs no prefix
// and does not wait for the register's old value.
defvar NarrowTypes = [i1, i8, i16];

// The instruction of a family for a width and a form, such as ADD32rr.
class Form<string family, Width w, string form> { Inst I = !cast<Inst>(family # w.Bits # form); }
// The one of 32 or 64 bits that holds a type.
class Holding<string family, ValueType t, string form> : Form<family, !if(!eq(t, i64), W64, W32), form>;
