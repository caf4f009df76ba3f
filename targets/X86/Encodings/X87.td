// The x87 unit. On memory, s, l and t are floats of 32, 64 and 80 bits, and s, l and ll integers of 16, 32 and 64.

def StackReg : Spellings<!foreach(n, !range(8), "%st(" # n # ")") # ["%st"], !range(8) # [0]>;
def BelowTop : Numbered<"%st(", !range(1, 8), ")">;
def StackTop : Spellings<["%st", "%st(0)"], [0, 0]>;

class OnStack<string mnemonic, string opcode, string text = "$rm">
    : LegacyForm<mnemonic # " " # text,
                 !con((ins StackReg:$rm), !if(Contains<text, "$top">.Yes, (ins StackTop:$top), (ins))), opcode>;
// The same, and its short text that means %st(1).
multiclass OnStackOrNext<string mnemonic, string opcode, string text = "$rm"> {
  def : OnStack<mnemonic, opcode, text>;
  defvar op = Opcode<opcode>;
  let Decoded = false in {
    def : InstForm<mnemonic> { list<InstPart> Parts = FixedBytes<[op.Byte, !add(0xC1, !mul(op.Digit, 8))]>.Parts; }
    if !ne(text, "$rm") then
      def : OnStack<mnemonic, opcode>;
  }
}

// Loads and stores

def : OnMemory<"flds", "D9 /0">;
def : OnMemory<"fldl", "DD /0">;
def : OnMemory<"fldt", "DB /5">;
def : OnMemory<"fsts", "D9 /2">;
def : OnMemory<"fstl", "DD /2">;
def : OnMemory<"fstps", "D9 /3">;
def : OnMemory<"fstpl", "DD /3">;
def : OnMemory<"fstpt", "DB /7">;
def : OnMemory<"filds", "DF /0">;
def : OnMemory<"fildl", "DB /0">;
def : OnMemory<"fildll", "DF /5"> { let OtherTexts = ["fildq $rm"]; }
def : OnMemory<"fists", "DF /2">;
def : OnMemory<"fistl", "DB /2">;
def : OnMemory<"fistps", "DF /3">;
def : OnMemory<"fistpl", "DB /3">;
def : OnMemory<"fistpll", "DF /7"> { let OtherTexts = ["fistpq $rm"]; }
def : OnMemory<"fisttps", "DF /1">;
def : OnMemory<"fisttpl", "DB /1">;
def : OnMemory<"fisttpll", "DD /1"> { let OtherTexts = ["fisttpq $rm"]; }
def : OnMemory<"fbld", "DF /4">;
def : OnMemory<"fbstp", "DF /6">;
def : OnStack<"fld", "D9 /0">;
def : OnStack<"fst", "DD /2">;
def : OnStack<"fstp", "DD /3">;
def : OnStack<"ffree", "DD /0">;
def : OnStack<"ffreep", "DF /0">;
defm : OnStackOrNext<"fxch", "D9 /1">;
def : OnStack<"fcmovb", "DA /0", "$rm, $top">;
def : OnStack<"fcmove", "DA /1", "$rm, $top">;
def : OnStack<"fcmovbe", "DA /2", "$rm, $top">;
def : OnStack<"fcmovu", "DA /3", "$rm, $top">;
def : OnStack<"fcmovnb", "DB /0", "$rm, $top">;
def : OnStack<"fcmovne", "DB /1", "$rm, $top">;
def : OnStack<"fcmovnbe", "DB /2", "$rm, $top">;
def : OnStack<"fcmovnu", "DB /3", "$rm, $top">;

def : Bare<"fld1", "D9 E8">;
def : Bare<"fldl2t", "D9 E9">;
def : Bare<"fldl2e", "D9 EA">;
def : Bare<"fldpi", "D9 EB">;
def : Bare<"fldlg2", "D9 EC">;
def : Bare<"fldln2", "D9 ED">;
def : Bare<"fldz", "D9 EE">;

// Arithmetic

multiclass WithMemory<string stem, string onIntegers, int n> {
  def : OnMemory<stem # "s", "D8 /" # n>;
  def : OnMemory<stem # "l", "DC /" # n>;
  def : OnMemory<onIntegers # "s", "DE /" # n>;
  def : OnMemory<onIntegers # "l", "DA /" # n>;
}
// In AT&T syntax a mnemonic keeps its digit when the result is not the top, where Intel's exchanges fsub and fsubr.
multiclass StackArithmetic<string stem, string onIntegers, string popping, int n> {
  defm : WithMemory<stem, onIntegers, n>;
  def : OnStack<stem, "D8 /" # n, "$rm, $top">;
  def : OnStack<stem, "D8 /" # n> { let Decoded = false; }
  def : LegacyForm<stem # " $top, $rm", (ins StackTop:$top, BelowTop:$rm), "DC /" # n>;
  defm : OnStackOrNext<popping, "DE /" # n, "$top, $rm">;
}
defm : StackArithmetic<"fadd", "fiadd", "faddp", 0>;
defm : StackArithmetic<"fmul", "fimul", "fmulp", 1>;
defm : StackArithmetic<"fsub", "fisub", "fsubp", 4>;
defm : StackArithmetic<"fsubr", "fisubr", "fsubrp", 5>;
defm : StackArithmetic<"fdiv", "fidiv", "fdivp", 6>;
defm : StackArithmetic<"fdivr", "fidivr", "fdivrp", 7>;

def : Bare<"fchs", "D9 E0">;
def : Bare<"fabs", "D9 E1">;
def : Bare<"f2xm1", "D9 F0">;
def : Bare<"fyl2x", "D9 F1">;
def : Bare<"fptan", "D9 F2">;
def : Bare<"fpatan", "D9 F3">;
def : Bare<"fxtract", "D9 F4">;
def : Bare<"fprem1", "D9 F5">;
def : Bare<"fprem", "D9 F8">;
def : Bare<"fyl2xp1", "D9 F9">;
def : Bare<"fsqrt", "D9 FA">;
def : Bare<"fsincos", "D9 FB">;
def : Bare<"frndint", "D9 FC">;
def : Bare<"fscale", "D9 FD">;
def : Bare<"fsin", "D9 FE">;
def : Bare<"fcos", "D9 FF">;

// Comparisons

defm : WithMemory<"fcom", "ficom", 2>;
defm : WithMemory<"fcomp", "ficomp", 3>;
defm : OnStackOrNext<"fcom", "D8 /2">;
defm : OnStackOrNext<"fcomp", "D8 /3">;
defm : OnStackOrNext<"fucom", "DD /4">;
defm : OnStackOrNext<"fucomp", "DD /5">;
defm : OnStackOrNext<"fucomi", "DB /5", "$rm, $top">;
defm : OnStackOrNext<"fcomi", "DB /6", "$rm, $top">;
defm : OnStackOrNext<"fucomip", "DF /5", "$rm, $top">;
defm : OnStackOrNext<"fcomip", "DF /6", "$rm, $top">;
let Decoded = false in {
  defm : OnStackOrNext<"fucompi", "DF /5", "$rm, $top">;
  defm : OnStackOrNext<"fcompi", "DF /6", "$rm, $top">;
}
def : Bare<"fcompp", "DE D9">;
def : Bare<"fucompp", "DA E9">;
def : Bare<"ftst", "D9 E4">;
def : Bare<"fxam", "D9 E5">;

// Control. Without its n, a mnemonic waits for exceptions first.

def : Bare<"wait", "9B", ["fwait"]>;
def : Bare<"fnop", "D9 D0">;
def : Bare<"fdecstp", "D9 F6">;
def : Bare<"fincstp", "D9 F7">;
def : Bare<"emms", "0F 77">;
def : Bare<"fnclex", "DB E2">;
def : Bare<"fninit", "DB E3">;
def : Bare<"fnstsw %ax", "DF E0", ["fnstsw"]>;
def : OnMemory<"fldenv", "D9 /4">;
def : OnMemory<"fldcw", "D9 /5">;
def : OnMemory<"fnstenv", "D9 /6">;
def : OnMemory<"fnstcw", "D9 /7">;
def : OnMemory<"frstor", "DD /4">;
def : OnMemory<"fnsave", "DD /6">;
def : OnMemory<"fnstsw", "DD /7">;
class Waiting<string mnemonic, string opcode> : OnMemory<mnemonic, opcode> {
  let Parts = [FixedByte<0x9B>, HeadOf<"rm">, Rex<0>, FixedByte<Opcode<opcode>.Byte>, ModRM, TailOf<"rm">];
  let Specializes = true;
}
def : Bare<"fclex", "9B DB E2"> { let Specializes = true; }
def : Bare<"finit", "9B DB E3"> { let Specializes = true; }
def : Bare<"fstsw %ax", "9B DF E0", ["fstsw"]> { let Specializes = true; }
def : Waiting<"fstenv", "D9 /6">;
def : Waiting<"fstcw", "D9 /7">;
def : Waiting<"fsave", "DD /6">;
def : Waiting<"fstsw", "DD /7">;
