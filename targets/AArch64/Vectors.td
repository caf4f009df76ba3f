// Advanced SIMD: the arrangements of a register, and the shapes in which an instruction comes.

class VectorOf<ValueType element, int lanes> {
  ValueType T = !cast<ValueType>("v" # lanes # !substr(element.Kind, 0, 1) # element.Width);
}

// A vector type as it lies in a register.
class Arranged<ValueType t> {
  ValueType Element = !cast<ValueType>(!substr(t.Kind, 0, 1) # t.Width);
  ValueType Ints = VectorOf<!cast<ValueType>("i" # t.Width), t.Lanes>.T;
  ValueType Bytes = VectorOf<i8, !div(t.Bits, 8)>.T;
  // The type with the same elements that fills 128 bits.
  ValueType Whole = VectorOf<Element, !div(128, t.Width)>.T;
  bit IsWhole = !eq(t.Bits, 128);
  RegisterClass Regs = !if(IsWhole, V128, V64);
  // A lane has 1 << Log bytes.
  int Log = !sub(!logtwo(t.Width), 3);
  string Letter = !substr("bhsd", Log, 1);
  string Name = t.Lanes # Letter;
  Immediate Index = UnsignedRange<0, !sub(t.Lanes, 1)>;
}

// In a text, .T stands for the arrangement, .E for its element, .B for as many bytes, and .W for the wider arrangement.
class Spelt<string text, ValueType t, ValueType wide = t> {
  string Text = !subst(".T", "." # Arranged<t>.Name, !subst(".E", "." # Arranged<t>.Letter,
                                                            !subst(".B", "." # !div(t.Bits, 8) # "b",
                                                                   !subst(".W", "." # Arranged<wide>.Name, text))));
}
// The instruction of a family for a type.
class At<string family, ValueType t> { Inst I = !cast<Inst>(family # "_" # t); }

defvar ByteVectors = [v8i8, v16i8];
defvar HalfVectors = [v4i16, v8i16];
defvar WordVectors = [v2i32, v4i32];
defvar UpToWords = ByteVectors # HalfVectors # WordVectors;
defvar IntVectors = UpToWords # [v2i64];
defvar FloatVectors = [v2f32, v4f32, v2f64];

// An operation of ours whose result's lanes depend on other lanes.
class CrossLaneOp<Type result, dag operands, dag meaning> : Op<result, operands, meaning> { let Lanewise = false; }

// An instruction for each type, whose body is a term over $a.
multiclass OfOneVector<string mnemonic, list<ValueType> types, dag body, string operands = "$d.T, $a.T"> {
  foreach t = types in {
    defvar R = Arranged<t>.Regs;
    defvar meaning = Fragment<t, (ins t:$a), body>;
    def _#t : Inst<Spelt<mnemonic # " " # operands, t>.Text, [(set R:$d, (meaning R:$a))]>;
  }
}
// Over $a and $b.
multiclass OfTwoVectors<string mnemonic, list<ValueType> types, dag body, string operands = "$d.T, $a.T, $b.T"> {
  foreach t = types in {
    defvar R = Arranged<t>.Regs;
    defvar meaning = Fragment<t, (ins t:$a, t:$b), body>;
    def _#t : Inst<Spelt<mnemonic # " " # operands, t>.Text, [(set R:$d, (meaning R:$a, R:$b))]>;
  }
}
// Over $a, $b and $c, which is what the destination held.
multiclass Accumulating<string mnemonic, list<ValueType> types, dag body> {
  foreach t = types in {
    defvar R = Arranged<t>.Regs;
    defvar meaning = Fragment<t, (ins t:$a, t:$b, t:$c), body>;
    def _#t : Inst<Spelt<mnemonic # " $d.T, $a.T, $b.T", t>.Text, [(set R:$d, (meaning R:$a, R:$b, (tied R:$c)))]>;
  }
}

include "AArch64/VectorMoves.td"
include "AArch64/VectorConstants.td"
include "AArch64/VectorShuffles.td"
include "AArch64/VectorIntegers.td"
include "AArch64/VectorWidths.td"
include "AArch64/VectorFloats.td"
include "AArch64/VectorMasks.td"
include "AArch64/VectorReductions.td"
