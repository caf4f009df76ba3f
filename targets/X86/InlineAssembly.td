// The constraints and modifiers of inline assembly.

defvar AsmInts = [i8, i16, i32, i64];
defvar AsmVectors = [f32, f64] # VR128X.Types # VR256X.Types # VR512.Types;
defvar AsmMasks = [v8i1, v16i1, v32i1, v64i1];

def : AsmRegisters<["r", "q", "l", "p", "g", "X"], AsmInts>;
def : AsmRegisters<["a", "A"], AsmInts, [AX]>;
def : AsmRegisters<["b"], AsmInts, [BX]>;
def : AsmRegisters<["c"], AsmInts, [CX]>;
def : AsmRegisters<["d"], AsmInts, [DX]>;
def : AsmRegisters<["S"], AsmInts, [SI]>;
def : AsmRegisters<["D"], AsmInts, [DI]>;
def : AsmRegisters<["Q"], AsmInts, [AX, CX, DX, BX]>;
def : AsmRegisters<["R"], AsmInts, [AX, CX, DX, SI, DI, BX, BP]>;
def : AsmRegisters<["v"], AsmVectors>;
def : AsmRegisters<["x", "Y2", "Yi", "Yt", "X"], AsmVectors, XMMs>;
def : AsmRegisters<["Yz"], AsmVectors, [XMM0]>;
def : AsmRegisters<["k"], AsmMasks>;
def : AsmRegisters<["Yk"], AsmMasks, MaskRegisters>;

def : AsmRegisterStack<["%st"] # BelowTop.Names, addr, "fstp %st(0)"> {
  let Types = [f32, f64, f80];
  let Pushes = ["flds", "fldl", "fldt"];
  let Pops = ["fstps", "fstpl", "fstpt"];
}
def : AsmOnStack<["t", "st"], 0>;
def : AsmOnStack<["u"], 1>;
foreach depth = 0...7 in
  def : AsmOnStack<["st(" # depth # ")"], depth>;
def : AsmOnStack<["f"], -1>;

def : AsmMemory<["m", "o", "V", "g", "X"], addr>;

def : AsmNumber<["i", "n", "g", "X"]>;
def : AsmSymbol<["i", "s", "Ws", "g", "X"]>;
def : AsmNumber<["I"], 0, 31>;
def : AsmNumber<["J"], 0, 63>;
def : AsmNumber<["K"], -128, 127>;
foreach mask = [0xff, 0xffff, 0xffffffff] in
  def : AsmNumber<["L"], mask, mask>;
def : AsmNumber<["M"], 0, 3>;
def : AsmNumber<["N"], 0, 255>;
def : AsmNumber<["O"], 0, 127>;
def : AsmNumber<["e"], -2147483648, 2147483647>;
def : AsmNumber<["Z"], 0, 0xffffffff>;

foreach name = Condition.Names in
  def : AsmCondition<["@cc" # name], i8, "set" # name # " $value">;

def : AsmNumberModifier<[""], "$$$value">;
def : AsmSymbolModifier<[""], "$$$value">;
def : AsmClassModifier<["b"], GR8>;
def : AsmRegisterModifier<["h"], [AX, CX, DX, BX], ["%ah", "%ch", "%dh", "%bh"]>;
def : AsmClassModifier<["w"], GR16>;
def : AsmClassModifier<["k"], GR32>;
def : AsmClassModifier<["q"], GR64>;
def : AsmClassModifier<["x"], VR128X>;
def : AsmClassModifier<["t"], VR256X>;
def : AsmClassModifier<["g"], VR512>;
def : AsmRegisterModifier<["V"], GR64.Members, !foreach(name, GR64.Names, !substr(name, 1))>;
def : AsmClassModifier<["A"], GR64, "*$value">;
def : AsmClassModifier<["a"], GR64, "($value)">;
def : AsmSymbolModifier<["a"], "$value(%rip)">;
def : AsmNumberModifier<["a", "c", "p", "P"]>;
def : AsmSymbolModifier<["c", "l", "p", "P"]>;
def : AsmNumberModifier<["n"]> { let Negates = true; }
def : AsmMemoryModifier<["H"], 8>;

let OnlyClobbers = true in {
  def : AsmRegisterNames<AX, ["ah"]>;
  def : AsmRegisterNames<BX, ["bh"]>;
  def : AsmRegisterNames<CX, ["ch"]>;
  def : AsmRegisterNames<DX, ["dh"]>;
}
def : AsmIgnoredClobbers<["cc", "flags", "eflags", "dirflag", "fpsr", "fpcr", "mxcsr", "st", "redzone"]>;
foreach n = 0...7 in
  def : AsmIgnoredClobbers<["st(" # n # ")", "mm" # n, "tmm" # n]>;
foreach n = 16...31 in
  def : AsmIgnoredClobbers<["r" # n]>;

def : Honoured<IRAttribute, ["naked"]>;
