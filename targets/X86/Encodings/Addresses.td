// Memory operands: ModRM's mod and rm, the SIB byte, the displacement, and the prefixes that go with them.

def ScaleFactor : NumberTable<[1, 2, 4, 8]>;

def Sib : InstPart {
  bits<2> scale;
  bits<3> index;
  bits<3> base;
  bits<8> Bits = { scale, index, base };
}
// These numbers in rm, index and base are escapes, so the registers that have them need longer forms.
defvar SibFollows = 0b100;
defvar NoIndex = 4;
defvar NoBase = 5;

// EVEX counts a displacement of one byte in units of the access.
class DispByte<int unit> : InstPart {
  bits<14> disp;
  bits<8> Bits = !cond(!eq(unit, 1) : disp{7-0}, !eq(unit, 2) : disp{8-1}, !eq(unit, 4) : disp{9-2},
                       !eq(unit, 8) : disp{10-3},
                       !eq(unit, 16) : disp{11-4}, !eq(unit, 32) : disp{12-5}, !eq(unit, 64) : disp{13-6});
}
def DispLong : InstPart { bits<32> disp; bits<32> Bits = disp; }

class Offset<int least, int greatest, int multiple = 1> : NumberOperand<least, greatest, multiple> {
  let Optional = true;
  let OmitZero = true;
}
class Offset32<Fixup fixup> : Offset<-2147483648, 2147483647> { let Fixup = fixup; }
defvar ThreadOffsets = At<"TPOFF", R_X86_64_TPOFF32>.Cases # At<"DTPOFF", R_X86_64_DTPOFF32>.Cases;

class Displacement<int mod, FormOperand kind, list<InstPart> parts> {
  int Mod = mod;
  bits<2> InvertedMod = !xor(mod, 3);
  FormOperand Kind = kind;
  list<InstPart> Parts = parts;
}
def NoDisp : Displacement<0, Offset<0, 0>, []>;
class Disp8<int unit> : Displacement<1, Offset<!mul(-128, unit), !mul(127, unit), unit>, [DispByte<unit>]>;
def Disp32 : Displacement<2, OperandChoice<[Offset32<R_X86_64_32S>]<FormOperand> # ThreadOffsets>, [DispLong]>;
def DispWithoutBase : Displacement<0, Disp32.Kind, [DispLong]>;
def DispAlone : Displacement<0, OperandChoice<[Imm32In64]<FormOperand> # ThreadOffsets>, [DispLong]>;
class DispFromRip<Fixup got>
    : Displacement<0, OperandChoice<!listconcat([Offset32<R_X86_64_PC32>]<FormOperand>, At<"GOTPCREL", got>.Cases,
                                                At<"GOTTPOFF", R_X86_64_GOTTPOFF>.Cases,
                                                At<"TLSGD", R_X86_64_TLSGD>.Cases,
                                                At<"TLSLD", R_X86_64_TLSLD>.Cases)>, [DispLong]>;

class AddressCase<string text, Displacement d, dag operands>
    : OperandCase<"$disp" # text, !con((ins d.Kind:$disp), operands)>;
class WithoutSib<string text, Displacement d, dag operands> : AddressCase<text, d, operands> {
  bits<4> base;
  bits<7> Bits = { d.InvertedMod{1-0}, 0, base };
  let Tail = d.Parts;
}
class WithSib<string text, Displacement d, dag operands, bit vector = false> : AddressCase<text, d, operands> {
  bits<4> base;
  bits<5> index;
  bits<11> Bits = { !if(vector, index{4}, false), 0b000, d.InvertedMod{1-0}, index{3}, base{3}, SibFollows };
  let Tail = [Sib]<InstPart> # d.Parts;
}

// The bases that can go with a displacement, of those that a filter keeps.
class Bases<RegisterClass registers, Displacement d, list<Register> members = registers.Members> {
  FormOperand Kind = RegisterNames<registers,
                                   !filter(r, members, !or(!ne(d.Mod, 0), !ne(!and(r.HardwareNumber, 7), NoBase)))>;
}

class IndexedCases<RegisterClass registers, FormOperand index, int unit, bit vector> {
  list<FormOperand> Cases = !listflatten(!foreach(d, [NoDisp, Disp8<unit>, Disp32, DispWithoutBase],
                                                  !foreach(scaled, [true, false],
                                                           WithSib<!if(!eq(d, DispWithoutBase), "(", "($base")
                                                                   # !if(scaled, ",$index,$scale)", ",$index)"), d,
                                                                   !con(!if(!eq(d, DispWithoutBase), (ins NoBase:$base),
                                                                            (ins Bases<registers, d>.Kind:$base)),
                                                                        (ins index:$index),
                                                                        !if(scaled, (ins ScaleFactor:$scale),
                                                                            (ins 0:$scale))),
                                                                   vector>)));
}

class RegisterCases<RegisterClass registers, int unit> {
  defvar displacements = [NoDisp, Disp8<unit>, Disp32];
  defvar plain = !listremove(registers.Members, [SP, R12]);
  list<FormOperand> Cases = !listconcat(
      !foreach(d, displacements,
               !cast<FormOperand>(WithoutSib<"($base)", d, (ins Bases<registers, d, plain>.Kind:$base)>)),
      !foreach(d, displacements, !cast<FormOperand>(
          WithSib<"($base)", d, (ins RegisterNames<registers, [SP, R12]>:$base, NoIndex:$index, 0:$scale)>)),
      IndexedCases<registers, RegisterNames<registers, !listremove(registers.Members, [SP])>, unit, false>.Cases);
}

// An address within another, which adds prefixes or text.
class Around<string text, dag operands, list<InstPart> prefixes, bit vector = false> : OperandCase<text, operands> {
  bits<11> address;
  bits<11> Bits = { !if(vector, address{10}, false), 0b000, address{6-0} };
  let Head = prefixes # [HeadOf<"address">];
  let Tail = [TailOf<"address">];
}
def SegmentPrefix : InstPart { bits<8> segment; bits<8> Bits = segment; }
def Segment : Spellings<SegmentReg.Names, [0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65]>;
class InAnySegment<list<FormOperand> cases, bit vector = false>
    : OperandChoice<cases
                    # [Around<"$segment:$address", (ins Segment:$segment, OperandChoice<cases>:$address),
                              [SegmentPrefix], vector>]>;

// The linker may rewrite a load from the GOT only in the instructions that have a relocation to say so.
class Address<int unit = 1, Fixup got = R_X86_64_GOTPCREL>
    : InAnySegment<RegisterCases<GR64, unit>.Cases # [
      WithoutSib<"(%rip)", DispFromRip<got>, (ins NoBase:$base)>,
      WithSib<"", DispAlone, (ins NoBase:$base, NoIndex:$index, 0:$scale)>,
      Around<"$address", (ins OperandChoice<RegisterCases<GR32, unit>.Cases>:$address), [FixedByte<0x67>]>]<
          FormOperand>>;
// The addresses of a gather or a scatter.
class VectorAddress<FormOperand index, int unit> : InAnySegment<IndexedCases<GR64, index, unit, true>.Cases, true>;

// One element, for each of so many lanes.
class BroadcastAddress<int bytes, int lanes>
    : OperandCase<"${address}{1to" # lanes # "}", (ins Address<bytes>:$address)> {
  bits<7> address;
  bits<10> Bits = { 0b100, address };
  let Head = [HeadOf<"address">];
  let Tail = [TailOf<"address">];
}

defvar Mem = Address<>;
class OrMemory<FormOperand register, OperandChoice address = Mem> : OperandChoice<[register] # address.Cases>;
