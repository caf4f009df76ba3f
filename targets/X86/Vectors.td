// Vectors: their registers, and the forms in which an instruction comes.

defvar IntElements = [i8, i16, i32, i64];
defvar FloatElements = [f32, f64];
defvar Elements = FloatElements # IntElements;

class VectorOf<ValueType element, int lanes> {
  ValueType T = !cast<ValueType>("v" # lanes # !substr(element.Kind, 0, 1) # element.Width);
}
class Filling<int size, ValueType element> : VectorOf<element, !div(size, element.Width)>;
class IntElement<int width> { ValueType T = !cast<ValueType>("i" # width); }
class VectorsOfSize<int size, list<ValueType> elements = Elements> {
  list<ValueType> Types = !foreach(e, elements, Filling<size, e>.T);
}
// The end of a mnemonic that names the elements.
class Letters<ValueType t> {
  string S = !cond(!eq(t.Kind, "float") : !if(!eq(t.Width, 32), "ps", "pd"),
                   true : !substr("bwdq", !sub(!logtwo(t.Width), 3), 1));
}

defm VR128 : VectorClasses<VectorsOfSize<128>.Types, "xmm">;
defm VR256 : VectorClasses<VectorsOfSize<256>.Types, "ymm">;
def VR512 : VectorRegisters<VectorsOfSize<512>.Types, "zmm", AllXMMs>;
class RegistersOfSize<int size, bit low = false> {
  RegisterClass R = !cast<RegisterClass>("VR" # size # !if(!or(low, !eq(size, 512)), "", "X"));
}
class RegistersOf<ValueType t, bit low = false> : RegistersOfSize<t.Bits, low>;

// A size of register in an encoding.
class Size<int size, Encoding e, list<Feature> features = [], bit low = false> {
  string Name = NAME;
  int Bits = size;
  bit IsLow = low;
  RegisterClass Regs = RegistersOfSize<size, low>.R;
  Encoding E = e;
  list<Feature> Requires = e.Requires # features;
  list<Feature> Forbids = e.Forbids;
  // The names of the sizes whose instructions serve where the registers allow.
  list<string> Older = [];
}
def SSE : Size<128, Legacy>;
def XMM : Size<128, Vex>;
def YMM : Size<256, Vex>;
def ZMM : Size<512, Vex, AVX512>;
// For an instruction that has no EVEX encoding.
class Low<Size s> : Size<s.Bits, s.E, low = true> { let Name = s.Name; }
foreach s = [SSE, XMM, YMM] in
  def "Low"#s : Low<s>;
// For one that has another mnemonic there.
def EXMM : Size<128, Vex, AVX512> { let Older = ["XMM"]; }
def EYMM : Size<256, Vex, AVX512> { let Older = ["YMM"]; }
defvar Sizes128 = [SSE, XMM];
defvar SizesBefore512 = [SSE, XMM, YMM];
defvar VexSizes = [XMM, YMM, ZMM];
defvar Sizes = [SSE, XMM, YMM, ZMM];
defvar LowSizes128 = [LowSSE, LowXMM]<Size>;
defvar LowSizes = LowSizes128 # [LowYMM];
defvar EvexSizes = [EXMM, EYMM, ZMM];

// What arithmetic on a type needs, besides the features that brought an instruction.
class Needs<ValueType t, list<Feature> since = []> {
  list<Feature> Features = since # !cond(!eq(t.Bits, 512) : AVX512,
                                         !eq(t.Bits, 256) : [!if(!eq(t.Kind, "int"), AVX2, AVX)],
                                         true : []<Feature>);
}

// The instruction of a family for a size.
class Sized<string family, Size s, string form = ""> { Inst I = !cast<Inst>(family # "_" # s.Name # form); }
class OlderForms<string family, Size s, string form = ""> {
  list<Inst> Insts = !foreach(name, s.Older, !cast<Inst>(family # "_" # name # form));
}

def byte : Immediate { let Unsigned = true; }

// The register and memory forms of an instruction whose body is a term over $a and $b.
// The text may begin with a constant operand.
multiclass BinaryForms<Size s, string text, ValueType to, ValueType from, dag body, list<Feature> since = []> {
  defvar meaning = Fragment<to, (ins from:$a, from:$b), body>;
  defvar a = First<s.E, s.Regs>.Term;
  let Requires = s.Requires # since, Forbids = s.Forbids in {
    def _#s.Name#rr : Inst<s.E.Prefix # text # " $b, " # s.E.Rest, [(set s.Regs:$d, (meaning a, s.Regs:$b))]> {
      let Shorter = OlderForms<NAME, s, "rr">.Insts;
    }
    def _#s.Name#rm : Inst<s.E.Prefix # text # " $p, " # s.E.Rest, [(set s.Regs:$d, (meaning a, (load addr:$p)))]> {
      let Align = !if(s.E.IsVex, 1, 16);
      let Shorter = OlderForms<NAME, s, "rm">.Insts;
    }
  }
}

// Likewise over $a alone, whose size may differ from the result's.
multiclass UnaryForms<Size s, string text, ValueType to, ValueType from, dag body, list<Feature> since = [],
                      string suffix = ""> {
  defvar meaning = Fragment<to, (ins from:$a), body>;
  defvar result = RegistersOf<to, s.IsLow>.R;
  let Requires = s.Requires # since, Forbids = s.Forbids in {
    def _#s.Name#rr : Inst<s.E.Prefix # text # " $a, $d",
                           [(set result:$d, (meaning RegistersOf<from, s.IsLow>.R:$a))]> {
      let Shorter = OlderForms<NAME, s, "rr">.Insts;
    }
    def _#s.Name#rm : Inst<s.E.Prefix # text # suffix # " $p, $d", [(set result:$d, (meaning (load addr:$p)))]> {
      let Align = !if(s.E.IsVex, 1, 16);
      let Shorter = OlderForms<NAME, s, "rm">.Insts;
    }
  }
}

// An instruction that treats all lanes alike, for each element and size. Its mnemonic ends
// in the element's letters, unless the stem has a * for them.
class Mnemonic<string stem, ValueType element> {
  string S = !if(!eq(!find(stem, "*"), -1), stem # Letters<element>.S, !subst("*", Letters<element>.S, stem));
}
multiclass BinaryLanes<string stem, list<ValueType> elements, dag body, list<Feature> since = [],
                       list<Size> sizes = Sizes> {
  foreach e = elements in
    foreach s = sizes in {
      defvar t = Filling<s.Bits, e>.T;
      defm !toupper(Letters<e>.S) : BinaryForms<s, Mnemonic<stem, e>.S, t, t, body, Needs<t, since>.Features>;
    }
}
multiclass UnaryLanes<string stem, list<ValueType> elements, dag body, list<Feature> since = [],
                      list<Size> sizes = Sizes> {
  foreach e = elements in
    foreach s = sizes in {
      defvar t = Filling<s.Bits, e>.T;
      defm !toupper(Letters<e>.S) : UnaryForms<s, Mnemonic<stem, e>.S, t, t, body, Needs<t, since>.Features>;
    }
}

// An operation of ours whose result's lanes depend on other lanes.
class CrossLaneOp<Type result, dag operands, dag meaning> : Op<result, operands, meaning> { let Lanewise = false; }

// A bitcast in which a poison lane does not spoil its neighbours.
def recast : Fragment<SameSize, (ins Any:$a), (bitcast (freeze $a))>;
// A shuffle that keeps the type.
def reordered : Fragment<AnyVector, (ins AnyVector:$a, AnyVector:$b, IntShapedAsVector:$mask), (shuffle $a, $b, $mask)>;

include "X86/VectorMoves.td"
include "X86/VectorIntegers.td"
include "X86/VectorFloats.td"
include "X86/VectorConversions.td"
include "X86/VectorShuffles.td"
include "X86/VectorBits.td"
include "X86/VectorSums.td"
include "X86/VectorPairs.td"
include "X86/VectorNarrowing.td"
include "X86/VectorMasks.td"
include "X86/VectorChoices.td"
include "X86/VectorPredicates.td"
include "X86/VectorTernary.td"
