// The operands of instructions, as they are written and as bits.
//
// A source has nine bits: 0 to 127 are the scalar registers, 128 to 248 constants, 255 is a literal
// in the word after the instruction, and the vector registers follow. Scalar instructions keep eight.

// A case whose number is its operand's.
class Plainly<FormOperand kind, string text = "$r"> : OperandCase<text, (ins kind:$r)> {
  bits<9> r;
  bits<9> Bits = r;
}
class Unsigned<int width> : NumberOperand<0, !sub(!shl(1, width), 1)>;

// ---- Registers

class InVectors<RegisterClass registers> : OperandCase<"$r", (ins registers:$r)> {
  bits<8> r;
  bits<9> Bits = { 1, r };
}
def vector_word : InVectors<V32>;
def vector_pair : InVectors<V64>;

def plain_word : RegisterNames<S32>;
def special_word : Spellings<["flat_scratch_lo", "flat_scratch_hi", "m0", "exec_lo", "exec_hi"],
                             [102, 103, 124, 126, 127]>;
def scalar_word : OperandChoice<[plain_word, special_word]>;
def scalar_pair : OperandChoice<[RegisterNames<S64>, RegisterNames<FlatScratchPair>]>;
// Any pair but exec.
def plain_pair : RegisterNames<S64, Bools.Members>;
def only_vcc : RegisterNames<S64, [VCC_LO]>;
// Where local and private memory lie among flat addresses.
def aperture : Spellings<["src_shared_base", "src_shared_limit", "src_private_base", "src_private_limit"],
                         [235, 236, 237, 238]>;

// ---- Constants

// 0.5, 1, 2 and 4, with either sign, and 1 / (2 pi).
defvar FloatCodes = !range(240, 249);
defvar FloatNames = ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0"];
defvar FloatWords = !foreach(top, [0x3F0, 0xBF0, 0x3F8, 0xBF8, 0x400, 0xC00, 0x408, 0xC08], !shl(top, 20));
defvar FloatPairs = !foreach(top, [0x3FE, 0xBFE, 0x3FF, 0xBFF, 0x400, 0xC00, 0x401, 0xC01], !shl(top, 52));

class InlineIntegers : NumberTable<!range(65) # !range(-1, -17, -1), !range(128, 209)>;

// A float may also be written as the integer that has its bits.
let Wraps = 32 in {
  def word_integer : InlineIntegers;
  def word_float_bits : NumberTable<FloatWords # [0x3E22F983], FloatCodes>;
}
def word_float : Spellings<FloatNames # ["0.15915494"], FloatCodes>;
def inline_word : OperandChoice<[word_integer, word_float, word_float_bits]>;

def pair_integer : InlineIntegers;
def pair_float_bits : NumberTable<FloatPairs # [0x3FC45F306DC9C882], FloatCodes>;
def pair_float : Spellings<FloatNames # ["0.15915494309189532"], FloatCodes>;
def inline_pair : OperandChoice<[pair_integer, pair_float, pair_float_bits]>;

// ---- Literals

let Hex = true in {
  def any_word : Unsigned<32> { let Wraps = 32; }
  def unsigned_word : Unsigned<32>;
}

// Half of the distance to a symbol, or to its entry in the global offset table.
class DistanceFixup<int relocation, bit toEntry> : Fixup<relocation> {
  let PCRelative = true;
  let KeepsSymbol = toEntry;
}
class HalfDistance<string suffix, int relocation, bit toEntry>
    : SymbolOperand<DistanceFixup<relocation, toEntry>, "$value@" # suffix>;

class LiteralWord : InstPart {
  bits<32> n;
  bits<32> Bits = n;
}
// An instruction has room for one.
class Literal<FormOperand kind> : OperandCase<"$n", (ins kind:$n)> {
  bits<9> Bits = 255;
  let Tail = [LiteralWord<>];
  let Shared = true;
}
def literal_word : Literal<any_word>;
// An integer is extended with zeros, and a float gets zeros for its lower word.
def literal_pair : Literal<unsigned_word>;
def literal_distance : OperandChoice<[
  Literal<HalfDistance<"gotpcrel32@lo", 8, true>>, Literal<HalfDistance<"gotpcrel32@hi", 9, true>>,
  Literal<HalfDistance<"rel32@lo", 10, false>>, Literal<HalfDistance<"rel32@hi", 11, false>>]>;

// ---- Sources of scalar instructions

def ssrc32 : OperandChoice<[scalar_word, inline_word, literal_word, literal_distance]>;
def ssrc64 : OperandChoice<[scalar_pair, aperture, inline_pair, literal_pair]>;

// ---- Sources of vector instructions

// One scalar or one literal reaches the lanes over the constant bus.
let Shared = true in {
  def bus_word : Plainly<scalar_word>;
  def bus_pair : Plainly<scalar_pair>;
  def bus_mask : Plainly<plain_pair>;
  def bus_vcc : Plainly<only_vcc>;
}

// A source of a long encoding. A float in a register may lose its sign, and then be negated.
class Modified<string text, FormOperand source, bit negated, bit absolute> : OperandCase<text, (ins source:$r)> {
  bits<9> r;
  bits<11> Bits = { negated, absolute, r };
}
class Negatable<FormOperand registers, FormOperand inline>
    : OperandChoice<[registers, inline, Modified<"-$r", registers, true, false>]>;
class WithModifiers<FormOperand registers, FormOperand inline>
    : OperandChoice<[Negatable<registers, inline>, Modified<"|$r|", registers, false, true>,
                     Modified<"-|$r|", registers, true, true>]>;

def word_registers : OperandChoice<[vector_word, bus_word]>;
def pair_registers : OperandChoice<[vector_pair, bus_pair]>;

// The first source of a short encoding.
def src32 : OperandChoice<[word_registers, inline_word, literal_word]>;
def src64 : OperandChoice<[pair_registers, inline_pair, literal_pair]>;
// A double's literal is its upper word, which may be that of an inline constant.
def upper_word : NumberTable<!foreach(n, FloatPairs, !srl(n, 32)), !range(240, 248)>;
def double_src : OperandChoice<[pair_registers, inline_pair, upper_word, literal_pair]>;
// Any source of a long one.
def int_src32 : OperandChoice<[word_registers, inline_word]>;
def int_src64 : OperandChoice<[pair_registers, inline_pair]>;
def float_src32 : WithModifiers<word_registers, inline_word>;
def float_src64 : WithModifiers<pair_registers, inline_pair>;

// The type of an operand of a vector instruction.
class LaneType<RegisterClass registers, FormOperand short, FormOperand long, bit isFloat> {
  // As a result, or as the second source of a short encoding.
  RegisterClass Registers = registers;
  FormOperand Short = short;
  FormOperand Long = long;
  bit IsFloat = isFloat;
}
def B32 : LaneType<V32, src32, int_src32, false>;
def B64 : LaneType<V64, src64, int_src64, false>;
def F32 : LaneType<V32, src32, float_src32, true>;
def F64 : LaneType<V64, double_src, float_src64, true>;

// ---- What may follow the operands

class Flag<string name> : Spellings<["", " " # name]>;
def clamp_flag : Flag<"clamp">;
def glc_flag : Flag<"glc">;
def slc_flag : Flag<"slc">;
def output_scale : Spellings<["", " mul:2", " mul:4", " div:2"]>;

class Offset<int least, int greatest, string name = "offset"> : NumberOperand<least, greatest> {
  let Text = " " # name # ":$value";
  let Optional = true;
  let OmitZero = true;
}
