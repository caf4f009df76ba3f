// The legacy, VEX and EVEX formats. The name of an operand says where it goes:
//
//   $reg   ModRM.reg       $src   VEX.vvvv       $cc     the low bits of the opcode
//   $rm    ModRM.rm        $imm   at the end     $mask   EVEX.z and EVEX.aaa

class HexByte<string text> {
  defvar digits = "0123456789ABCDEF";
  int Value = !add(!mul(!find(digits, !substr(text, 0, 1)), 16), !find(digits, !substr(text, 1, 1)));
}
class Contains<string text, string part> { bit Yes = !ne(!find(text, part), -1); }

// An opcode as the manuals write it, in this order:
//
//   66, F3 or F2         the prefix that is part of it
//   W1                   REX.W, VEX.W or EVEX.W is set
//   0F, 0F38 or 0F3A     its map
//   two digits           its byte
//   +r or +cc            $rm or $cc is added to that
//   /0 to /7             what ModRM.reg holds
class Opcode<string text> {
  defvar slash = !find(text, " /");
  defvar plus = !find(text, " +");
  defvar end = !cond(!ge(plus, 0) : plus, !ge(slash, 0) : slash, true : !size(text));
  defvar before = !substr(text, 0, !sub(end, 2));
  defvar first = !substr(before, 0, 2);
  // As VEX numbers them.
  int Prefix = !cond(!eq(first, "66") : 1, !eq(first, "F3") : 2, !eq(first, "F2") : 3, true : 0);
  int Map = !cond(Contains<before, "0F38">.Yes : 2, Contains<before, "0F3A">.Yes : 3, Contains<before, "0F">.Yes : 1,
                  true : 0);
  bit W = Contains<before, "W1">.Yes;
  int Byte = HexByte<!substr(text, !sub(end, 2), 2)>.Value;
  bit AddsRegister = Contains<text, "+r">.Yes;
  bit AddsCondition = Contains<text, "+cc">.Yes;
  int Digit = !if(!ge(slash, 0), !find("01234567", !substr(text, !add(slash, 2), 1)), 0);
}

def ModRM : InstPart {
  bits<3> reg;
  bits<7> rm;
  bits<8> Bits = { rm{6-5}, reg, rm{2-0} };
  let Inverted = 0xC0;
}
class PlusRegister<bits<8> opcode> : InstPart { bits<3> rm; bits<8> Bits = { opcode{7-3}, rm }; }
class PlusCondition<bits<8> opcode> : InstPart { bits<4> cc; bits<8> Bits = { opcode{7-4}, cc }; }

class Rex<bit w> : InstPart {
  bits<9> reg;
  bits<9> rm;
  bits<8> Bits = { 0b0100, w, reg{3}, rm{4-3} };
  bits<6> IfAny = { w, reg{3}, rm{4-3}, reg{7}, rm{7} };
  bits<2> Refuses = { reg{8}, rm{8} };
}

class Vex3<bits<5> map, bit w, bit l, bits<2> pp> : InstPart {
  bits<4> reg;
  bits<4> src;
  bits<5> rm;
  bits<24> Bits = { w, src, l, pp, reg{3}, rm{4-3}, map, 0b11000100 };
  let Inverted = 0x78E000;
}
// The short prefix has no map, W, X or B.
class Vex2<bit l, bits<2> pp> : InstPart {
  bits<4> reg;
  bits<4> src;
  bits<5> rm;
  bits<16> Bits = { reg{3}, src, l, pp, 0b11000101 };
  bits<2> IfNone = rm{4-3};
  let Inverted = 0xF800;
}
class Vex3IfNeeded<bit l, bits<2> pp> : Vex3<1, 0, l, pp> { bits<2> IfAny = rm{4-3}; }

class Evex<bits<3> map, bit w, bits<2> ll, bits<2> pp, bit vectorIndex> : InstPart {
  bits<5> reg;
  bits<5> src;
  bits<11> rm;
  bits<4> mask;
  bits<32> Bits = { mask{3}, ll, rm{9}, !if(vectorIndex, rm{10}, src{4}), mask{2-0},
                    w, src{3-0}, 1, pp,
                    reg{3}, rm{4-3}, reg{4}, 0, map,
                    0b01100010 };
  let Inverted = 0x0878F000;
}

// The value of a field whose operand the text lacks.
class Unless<string asm, string name, int value = 0> {
  dag Operand = !if(Contains<asm, "$" # name>.Yes, (ins), !dag(ins, [value], [name]));
}

class PartOf<Trailing kind> { InstPart Part = kind.Part; }

// What all formats share: the prefixes of the address, those of the format, and all from the opcode's byte on.
class OpcodeForm<string asm, dag operands, Opcode op, int byte, list<InstPart> prefixes, dag absent = (ins)>
    : InstForm<asm> {
  defvar hasRM = Contains<asm, "$rm">.Yes;
  defvar all = !con(operands, Unless<asm, "rm">.Operand, Unless<asm, "imm">.Operand);
  defvar mayBeAddress = !initialized(!getdagarg<OperandChoice>(all, "rm"));
  defvar hasImmediate = !or(Contains<asm, "$imm">.Yes, Contains<asm, "${imm}">.Yes);
  defvar none = []<InstPart>;
  let OperandKinds = !con(operands, !if(hasRM, Unless<asm, "reg", op.Digit>.Operand, (ins)), absent);
  list<InstPart> Parts = !listconcat(
      !if(mayBeAddress, [HeadOf<"rm">]<InstPart>, none),
      prefixes,
      !cond(op.AddsRegister : [PlusRegister<byte>]<InstPart>, op.AddsCondition : [PlusCondition<byte>]<InstPart>,
            true : [FixedByte<byte>]<InstPart>),
      !if(!and(hasRM, !not(op.AddsRegister)), [ModRM]<InstPart>, none),
      !if(mayBeAddress, [TailOf<"rm">]<InstPart>, none),
      !foreach(name, !if(hasImmediate, ["imm"], []<string>), PartOf<!getdagarg<Trailing>(all, name)>.Part));
}

class FixedBytes<list<int> values> { list<InstPart> Parts = !foreach(value, values, FixedByte<value>); }
class LegacyPrefixes<Opcode op, int size, string asm> {
  defvar w = !or(op.W, !eq(size, 64));
  defvar none = []<int>;
  defvar spelt = !cond(Contains<asm, "lock ">.Yes : [0xF0], Contains<asm, "notrack ">.Yes : [0x3E], true : none);
  defvar mandatory = !if(op.Prefix, [!cond(!eq(op.Prefix, 1) : 0x66, !eq(op.Prefix, 2) : 0xF3, true : 0xF2)], none);
  defvar escape = !cond(!eq(op.Map, 0) : none, !eq(op.Map, 1) : [0x0F], !eq(op.Map, 2) : [0x0F, 0x38],
                        true : [0x0F, 0x3A]);
  list<InstPart> Parts = !listconcat(
      FixedBytes<!listconcat(!if(!eq(size, 16), [0x66], none), spelt, mandatory)>.Parts,
      !if(Contains<asm, "$rm">.Yes, [Rex<w>]<InstPart>, FixedBytes<!if(w, [0x48], none)>.Parts),
      FixedBytes<escape>.Parts);
}
// An operand size of 16 or 64 brings its prefix, and one of 8 clears the lowest bit of the opcode.
class LegacyForm<string asm, dag operands, string opcode, int size = 32, int plus = 0>
    : OpcodeForm<asm, operands, Opcode<opcode>, !and(!add(Opcode<opcode>.Byte, plus), !if(!eq(size, 8), 0xFE, 0xFF)),
                 LegacyPrefixes<Opcode<opcode>, size, asm>.Parts>;

class VexPrefixes<Opcode op, bit w, bit l> {
  list<InstPart> Parts = !if(!and(!eq(op.Map, 1), !not(w)), [Vex2<l, op.Prefix>, Vex3IfNeeded<l, op.Prefix>]<InstPart>,
                             [Vex3<op.Map, w, l, op.Prefix>]<InstPart>);
}
class VexForm<string asm, dag operands, string opcode, int length = 128, bit w = false>
    : OpcodeForm<asm, operands, Opcode<opcode>, Opcode<opcode>.Byte,
                 VexPrefixes<Opcode<opcode>, !or(w, Opcode<opcode>.W), !eq(length, 256)>.Parts,
                 Unless<asm, "src">.Operand>;

class EvexForm<string asm, dag operands, string opcode, int length, bit w>
    : OpcodeForm<asm, operands, Opcode<opcode>, Opcode<opcode>.Byte,
                 [Evex<Opcode<opcode>.Map, !or(w, Opcode<opcode>.W), !sub(!logtwo(length), 7), Opcode<opcode>.Prefix,
                       !initialized(!getdagarg<VectorAddress>(operands, "rm"))>],
                 !con(Unless<asm, "src">.Operand, Unless<asm, "mask">.Operand)>;

// An instruction that is always the same bytes.
class Bare<string asm, string bytes, list<string> otherTexts = []> : InstForm<asm> {
  let OtherTexts = otherTexts;
  list<InstPart> Parts = FixedBytes<!foreach(at, !range(0, !size(bytes), 3),
                                             HexByte<!substr(bytes, at, 2)>.Value)>.Parts;
}

// Instructions on general registers, whose mnemonics end in a letter for the operand size.

class OperandSize<int bits_, string suffix, FormOperand register, string accumulator, FormOperand immediate> {
  int Bits = bits_;
  string Suffix = suffix;
  FormOperand Reg = register;
  FormOperand RM = OrMemory<register>;
  FormOperand Acc = Only<accumulator>;
  FormOperand Imm = immediate;
}
def Byte : OperandSize<8, "b", Reg8, "%al", Imm8>;
def Word : OperandSize<16, "w", Reg16, "%ax", Imm16>;
def Long : OperandSize<32, "l", Reg32, "%eax", Imm32>;
def Quad : OperandSize<64, "q", Reg64, "%rax", Imm32In64>;
// The stack and branches have 64 bits without a prefix.
def QuadByDefault : OperandSize<32, "q", Reg64, "%rax", Imm32In64>;
defvar BWLQ = [Byte, Word, Long, Quad];
defvar WLQ = [Word, Long, Quad];
defvar LQ = [Long, Quad];

// The letter may be left out where a register shows the size.
class IntForm<string stem, OperandSize s, string text, dag operands, string opcode, int plus = 0>
    : LegacyForm<stem # s.Suffix # " " # text, operands, opcode, s.Bits, plus> {
  defvar showing = !filter(i, !range(!size(operands)),
                           !or(!eq(!getdagarg<FormOperand>(operands, i), s.Reg),
                               !eq(!getdagarg<FormOperand>(operands, i), s.Acc)));
  let OtherTexts = !if(!or(!not(!empty(showing)), !eq(s, QuadByDefault)), [stem # " " # text], []<string>);
}
class IntVexForm<string stem, OperandSize s, string text, dag operands, string opcode>
    : VexForm<stem # s.Suffix # " " # text, operands, opcode, w = !eq(s, Quad)> {
  let OtherTexts = [stem # " " # text];
}

// The forms with a register and with memory for $rm. A lock goes after the prefixes of address and size.
multiclass OnEither<string stem, OperandSize s, string text, dag others, string opcode, bit lockable = false,
                    int plus = 0> {
  def : IntForm<stem, s, text, !con(others, (ins s.Reg:$rm)), opcode, plus>;
  foreach lock = !if(lockable, ["", "lock "], [""]) in
    def : IntForm<lock # stem, s, text, !con(others, (ins Mem:$rm)), opcode, plus>;
}
