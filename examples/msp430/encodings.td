// The MSP430's instructions as bits, as its user's guide lists them, and its object files.
// The generator assembles each line of msp430.td against these forms.

// ---- Objects

def : ObjectFormat<105> {
  let OSABI = 255;
  let Separator = "{";
}
def : DataRelocation<1, 9>;
def : DataRelocation<2, 5>;
def : DataRelocation<4, 1>;
def : Nop<[0x03, 0x43]>;

// The first instruction set, and 16 bits for the addresses of both code and data.
def : AttributeSection<".MSP430.attributes", 0x70000003, "mspabi">;
let Number = 1 in {
  def : ObjectAttribute<4, "isa">;
  def : ObjectAttribute<6, "code_model">;
  def : ObjectAttribute<8, "data_model">;
}

def R_MSP430_16_BYTE : Fixup<5>;
def R_MSP430_10_PCREL : BranchFixup<2>;

// ---- Operands

def AnyRegister : Words<!range(16)>;
// With r2 and r3, the modes that address memory stand for constants instead. So does @r0+.
def Base : RegisterNames<AnyRegister, !listremove(AnyRegister.Members, [R2, R3])>;
def Stepped : RegisterNames<AnyRegister, !listremove(Base.Members, [R0])>;
def Direct : RegisterNames<AnyRegister, !listremove(AnyRegister.Members, [R3])>;

// A number or an address, in a word of its own after the instruction's first.
def word : NumberOperand<-32768, 32767> {
  let Wraps = 16;
  let Fixup = R_MSP430_16_BYTE;
}
def ExtensionWord : InstPart {
  bits<16> x;
  bits<16> Bits = x;
}

// An operand's value is its two bits of mode, and then its register.
class InRegister<string asm, FormOperand registers, bits<2> mode> : OperandCase<asm, (ins registers:$r)> {
  bits<4> r;
  bits<6> Bits = { mode, r };
}
class WithWord<string asm, bits<2> mode, bits<4> register> : OperandCase<asm, (ins word:$x)> {
  bits<6> Bits = { mode, register };
  let Tail = [ExtensionWord];
}
def with_offset : OperandCase<"$x($r)", (ins word:$x, Base:$r)> {
  bits<4> r;
  bits<6> Bits = { 0b01, r };
  let Tail = [ExtensionWord];
}
def absolute : WithWord<"&$x", 0b01, 2>;
def indirect : InRegister<"@$r", Base, 0b10>;
def stepping : InRegister<"@$r+", Stepped, 0b11>;
def immediate : WithWord<"#$x", 0b11, 0>;
// Six constants need no word.
def generated : OperandCase<"#$n", (ins NumberTable<[0, 1, 2, -1, 4, 8], [0x03, 0x13, 0x23, 0x33, 0x22, 0x32]>:$n)> {
  bits<6> n;
  bits<6> Bits = n;
}

def Source : OperandChoice<[InRegister<"$r", Direct, 0b00>, generated, immediate, with_offset, absolute, indirect,
                            stepping]>;
def Destination : OperandChoice<[InRegister<"$r", RegisterNames<AnyRegister>, 0b00>, with_offset, absolute]>;

// ---- Two operands

class DoubleWord<bits<4> opcode, bit byte> : InstPart {
  bits<6> s;
  bits<5> d;
  bits<16> Bits = { opcode, s{3-0}, d{4}, byte, s{5-4}, d{3-0} };
}
class Double<string mnemonic, bits<4> opcode, bit byte>
    : InstForm<mnemonic # " $s, $d", (ins Source:$s, Destination:$d)> {
  list<InstPart> Parts = [DoubleWord<opcode, byte>, TailOf<"s">, TailOf<"d">];
}
defvar Doubles = ["mov", "add", "addc", "subc", "sub", "cmp", "dadd", "bit", "bic", "bis", "xor", "and"];
foreach i = !range(Doubles) in {
  def : Double<Doubles[i], !add(i, 4), false> { let OtherTexts = [Doubles[i] # ".w $s, $d"]; }
  def : Double<Doubles[i] # ".b", !add(i, 4), true>;
}

// ---- One operand

class SingleWord<bits<3> opcode, bit byte> : InstPart {
  bits<6> s;
  bits<16> Bits = { 0b000100, opcode, byte, s };
}
class Single<string mnemonic, bits<3> opcode, bit byte = false> : InstForm<mnemonic # " $s", (ins Source:$s)> {
  list<InstPart> Parts = [SingleWord<opcode, byte>, TailOf<"s">];
}
def : Single<"rrc", 0>;
def : Single<"rrc.b", 0, true>;
def : Single<"swpb", 1>;
def : Single<"rra", 2>;
def : Single<"rra.b", 2, true>;
def : Single<"sxt", 3>;
def : Single<"push", 4>;
def : Single<"push.b", 4, true>;
def : Single<"call", 5>;
def : InstForm<"reti"> { bits<16> Bits = 0x1300; }

// ---- Jumps

// In words, from the end of the jump.
def near : SymbolOperand<R_MSP430_10_PCREL, "$value", -1022, 1024, 2> { let Bias = -2; }
def jump : Spellings<["ne", "eq", "lo", "hs", "n", "ge", "l", "mp", "nz", "z", "nc", "c"], !range(8) # !range(4)>;
def : InstForm<"j$c $to", (ins jump:$c, near:$to)> {
  bits<3> c;
  bits<11> to;
  bits<16> Bits = { 0b001, c, to{10-1} };
}

// ---- What the guide calls emulated instructions

class Plain<string asm, string line> : InstAlias<asm, (ins), [line]>;
def : Plain<"ret", "mov @r1+, r0">;
def : Plain<"nop", "mov #0, r3">;
def : Plain<"clrc", "bic #1, r2">;
def : Plain<"setc", "bis #1, r2">;
def : Plain<"dint", "bic #8, r2">;
def : Plain<"eint", "bis #8, r2">;

def : InstAlias<"br $s", (ins Source:$s), ["mov $s, r0"]>;
class Unary<string mnemonic, string line> : InstAlias<mnemonic # " $d", (ins Destination:$d), [line]>;
def : Unary<"pop", "mov @r1+, $d">;
def : Unary<"clr", "mov #0, $d">;
def : Unary<"inc", "add #1, $d">;
def : Unary<"dec", "sub #1, $d">;
def : Unary<"inv", "xor #-1, $d">;
def : Unary<"tst", "cmp #0, $d">;
def : Unary<"rla", "add $d, $d">;
def : Unary<"rlc", "addc $d, $d">;
