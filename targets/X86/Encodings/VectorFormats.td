// A row of the vector tables gives an instruction in several encodings and lengths.

class VectorEncoding<string format, int length> {
  string Format = format;
  int Length = length;
}
def Sse128 : VectorEncoding<"legacy", 128>;
def Vex128 : VectorEncoding<"VEX", 128>;
def Vex256 : VectorEncoding<"VEX", 256>;
def Evex128 : VectorEncoding<"EVEX", 128>;
def Evex256 : VectorEncoding<"EVEX", 256>;
def Evex512 : VectorEncoding<"EVEX", 512>;
defvar InVex = [Vex128, Vex256];
defvar InEvex = [Evex128, Evex256, Evex512];
defvar UpToVex = [Sse128] # InVex;
defvar FromVex = InVex # InEvex;
defvar InAll = UpToVex # InEvex;
defvar UpToVex128 = [Sse128, Vex128];
defvar InAll128 = [Sse128, Vex128, Evex128];
defvar WideEvex = [Evex256, Evex512];

// An operand whose kind depends on the encoding. Its size is so many bytes, or else a part of the length.
class Place<bit register, bit memory, int part = 1, int bytes = 0> {
  bit InRegister = register;
  bit InMemory = memory;
  int Part = part;
  int Bytes = bytes;
  // It is this and no vector register.
  list<FormOperand> Instead = [];
  // The registers that it may be, if not all.
  list<int> Numbers = [];
  // With EVEX it may be one element in memory for all lanes.
  bit Broadcasts = false;
  // Memory is accessed by elements, and with IsIndex at a vector of addresses.
  bit ByElement = false;
  bit IsIndex = false;
}
class Just<FormOperand kind> : Place<true, false> { let Instead = [kind]; }
class JustOrMemory<FormOperand kind, int bytes> : Place<true, true, 1, bytes> { let Instead = [kind]; }

// V is a register, M memory, and B memory that may be broadcast.
class VPart<int part> : Place<true, false, part>;
class MPart<int part> : Place<false, true, part>;
class VMPart<int part> : Place<true, true, part>;
class VBPart<int part> : VMPart<part> { let Broadcasts = true; }
class VBytes<int bytes> : Place<true, false, 1, bytes>;
class MBytes<int bytes> : Place<false, true, 1, bytes>;
class VMBytes<int bytes> : Place<true, true, 1, bytes>;
def V : VPart<1>;
def M : MPart<1>;
def VM : VMPart<1>;
def VB : VBPart<1>;
def VLow : VPart<1> { let Numbers = !range(8); }
def VHigh : VPart<1> { let Numbers = !range(8, 16); }
def Ib : Just<Control8>;
def Kr : Just<MaskReg>;

class PlaceKind<Place p, VectorEncoding e, int element> {
  defvar isEvex = !eq(e.Format, "EVEX");
  defvar bytes = !if(p.Bytes, p.Bytes, !div(e.Length, !mul(8, p.Part)));
  defvar register = !head(p.Instead # [Numbered<!cond(!eq(bytes, 64) : "%zmm", !eq(bytes, 32) : "%ymm", true : "%xmm"),
                                                !if(!empty(p.Numbers), !range(!if(isEvex, 32, 16)), p.Numbers)>]<
                                                    FormOperand>);
  defvar unit = !cond(!not(!and(isEvex, p.InMemory)) : 1, p.ByElement : !div(element, 8), true : bytes);
  defvar broadcast = !foreach(width, !if(!and(isEvex, p.Broadcasts, !ne(element, 0)), [element], []<int>),
                              !cast<FormOperand>(BroadcastAddress<!div(width, 8), !div(!mul(bytes, 8), width)>));
  FormOperand Kind = !cond(!not(p.InMemory) : register,
                           p.IsIndex : VectorAddress<register, unit>,
                           true : OperandChoice<!if(p.InRegister, [register], []<FormOperand>) # Address<unit>.Cases
                                                # broadcast>);
}

def WriteMask : Numbered<"%k", !range(1, 8)>;
class MaskCase<string text, bit zeroes> : OperandCase<text, (ins WriteMask:$k)> {
  bits<3> k;
  bits<4> Bits = { zeroes, k };
}
def Unmasked : OperandCase<"">;
def Merging : MaskCase<" {$k}", false>;
def Zeroing : MaskCase<" {$k}{z}", true>;
defvar NoMask = []<FormOperand>;
defvar MergeMask = [Unmasked, Merging]<FormOperand>;
defvar AnyMask = [Unmasked, Merging, Zeroing]<FormOperand>;

// The operands, in the order of the text. The legacy encoding has no $src, as it overwrites that.
class Operands<dag places, list<FormOperand> masks = AnyMask> {
  dag Places = places;
  list<FormOperand> Masks = masks;
  list<string> Formats = ["legacy", "VEX", "EVEX"];
  int Preference = 0;
  bit Decoded = true;
  // The mnemonic ends in x or y for a length that no register shows.
  bit ShowsLength = false;
}
// Another order of two registers, so that a high one stays out of ModRM.rm and the short VEX prefix will do.
class ForShortVex<dag places> : Operands<places> {
  let Formats = ["VEX"];
  let Preference = 1;
  let Decoded = false;
}
// Another text for the same bytes.
class NotDecoded<dag places, list<FormOperand> masks = AnyMask> : Operands<places, masks> { let Decoded = false; }
// A second opcode for the same text.
class Unusual<dag places, list<FormOperand> masks = AnyMask> : Operands<places, masks> { let Preference = -1; }

// The operands in one encoding.
class Resolved<Operands o, VectorEncoding e, int element, bit namesImmediate> {
  defvar all = !range(!size(o.Places));
  defvar kept = !filter(i, all, !or(!ne(e.Format, "legacy"), !ne(!getdagname(o.Places, i), "src")));
  defvar names = !foreach(i, kept, !getdagname(o.Places, i));
  defvar masked = !and(!eq(e.Format, "EVEX"), !not(!empty(o.Masks)));
  defvar written = !filter(name, names, !not(!and(namesImmediate, !eq(name, "imm"))));
  defvar isNumber = !foreach(i, !filter(i, kept, !eq(!getdagname(o.Places, i), "imm")),
                             !not(!isa<Spellings>(PlaceKind<!getdagarg<Place>(o.Places, i), e, element>.Kind)));
  string Text = !if(!and(o.ShowsLength, !ne(e.Format, "legacy"), !lt(e.Length, 512)),
                    !if(!eq(e.Length, 128), "x ", "y "), " ") #
      !interleave(!foreach(name, written,
                           !if(!eq(name, "imm"), !if(!head(isNumber # [false]), "$$$", "$"), "$") # name),
                  ", ") #
      !if(masked, "$mask", "");
  dag Kinds = !con(!dag(ins, !foreach(i, kept, PlaceKind<!getdagarg<Place>(o.Places, i), e, element>.Kind), names),
                   !if(masked, (ins OperandChoice<o.Masks>:$mask), (ins)));
}

// A mnemonic that starts with v stays as it is, and the others get one for VEX and EVEX.
// An element of 32 or 64 bits is what EVEX may broadcast, and the latter sets EVEX.W.
multiclass Vector<string mnemonic, string opcode, list<Operands> shapes, list<VectorEncoding> encodings,
                  int element = 0> {
  defvar prefixed = !if(!eq(!substr(mnemonic, 0, 1), "v"), "", "v") # mnemonic;
  foreach o = shapes in
    foreach e = !filter(e, encodings, !not(!empty(!filter(f, o.Formats, !eq(f, e.Format))))) in {
      defvar r = Resolved<o, e, !if(!eq(e.Format, "EVEX"), element, 0), Contains<mnemonic, "${imm}">.Yes>;
      let Preference = o.Preference, Decoded = o.Decoded in {
        if !eq(e.Format, "legacy") then
          def : LegacyForm<mnemonic # r.Text, r.Kinds, opcode>;
        else if !eq(e.Format, "VEX") then
          def : VexForm<prefixed # r.Text, r.Kinds, opcode, e.Length>;
        else
          def : EvexForm<prefixed # r.Text, r.Kinds, opcode, e.Length, !eq(element, 64)>;
      }
    }
}

// The common shapes.
defvar OneSource = [Operands<(ins VB:$rm, V:$reg)>];
defvar OneSourceImm = [Operands<(ins Ib:$imm, VB:$rm, V:$reg)>];
defvar TwoSources = [Operands<(ins VB:$rm, V:$src, V:$reg)>];
defvar TwoSourcesImm = [Operands<(ins Ib:$imm, VB:$rm, V:$src, V:$reg)>];
defvar Commuted = [ForShortVex<(ins VHigh:$src, VLow:$rm, V:$reg)>]<Operands>;
defvar Commuting = TwoSources # Commuted;
defvar Loading = [Operands<(ins VM:$rm, V:$reg)>];
// The third source is %xmm0, which the text may leave out.
defvar WithXmm0 = [Operands<(ins Just<Only<"%xmm0">>:$xmm0, VM:$rm, V:$reg)>, NotDecoded<(ins VM:$rm, V:$reg)>];
class From<Place source> { list<Operands> Shapes = [Operands<(ins source:$rm, V:$reg)>]; }
// Memory cannot be zeroed by a mask.
class Storing<int part = 1, int bytes = 0, dag before = (ins)> {
  list<Operands> Shapes = [Operands<!con(before, (ins V:$reg, Place<true, false, part, bytes>:$rm))>,
                           Operands<!con(before, (ins V:$reg, Place<false, true, part, bytes>:$rm)), MergeMask>];
}
