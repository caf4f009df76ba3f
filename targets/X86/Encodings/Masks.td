// AVX-512's mask registers.

// The prefix and W give the size, whose letter ends the mnemonic.
multiclass MaskSizes<string stem, string text, dag operands, string opcode, int length = 128> {
  def : VexForm<stem # "b " # text, operands, "66 " # opcode, length>;
  def : VexForm<stem # "w " # text, operands, opcode, length>;
  def : VexForm<stem # "d " # text, operands, "66 W1 " # opcode, length>;
  def : VexForm<stem # "q " # text, operands, "W1 " # opcode, length>;
}
defvar TwoMasks = (ins MaskReg:$rm, MaskReg:$reg);
defvar ThreeMasks = (ins MaskReg:$rm, MaskReg:$src, MaskReg:$reg);
defm : MaskSizes<"kmov", "$rm, $reg", (ins OrMemory<MaskReg>:$rm, MaskReg:$reg), "0F 90">;
defm : MaskSizes<"kmov", "$reg, $rm", (ins MaskReg:$reg, Mem:$rm), "0F 91">;
defm : MaskSizes<"knot", "$rm, $reg", TwoMasks, "0F 44">;
defm : MaskSizes<"kortest", "$rm, $reg", TwoMasks, "0F 98">;
defm : MaskSizes<"ktest", "$rm, $reg", TwoMasks, "0F 99">;
defm : MaskSizes<"kand", "$rm, $src, $reg", ThreeMasks, "0F 41", 256>;
defm : MaskSizes<"kandn", "$rm, $src, $reg", ThreeMasks, "0F 42", 256>;
defm : MaskSizes<"kor", "$rm, $src, $reg", ThreeMasks, "0F 45", 256>;
defm : MaskSizes<"kxnor", "$rm, $src, $reg", ThreeMasks, "0F 46", 256>;
defm : MaskSizes<"kxor", "$rm, $src, $reg", ThreeMasks, "0F 47", 256>;
defm : MaskSizes<"kadd", "$rm, $src, $reg", ThreeMasks, "0F 4A", 256>;
def : VexForm<"kunpckbw $rm, $src, $reg", ThreeMasks, "66 0F 4B", 256>;
def : VexForm<"kunpckwd $rm, $src, $reg", ThreeMasks, "0F 4B", 256>;
def : VexForm<"kunpckdq $rm, $src, $reg", ThreeMasks, "W1 0F 4B", 256>;

multiclass MaskMove<string mnemonic, FormOperand register, string prefix> {
  def : VexForm<mnemonic # " $rm, $reg", (ins register:$rm, MaskReg:$reg), prefix # "0F 92">;
  def : VexForm<mnemonic # " $rm, $reg", (ins MaskReg:$rm, register:$reg), prefix # "0F 93">;
}
defm : MaskMove<"kmovb", Reg32, "66 ">;
defm : MaskMove<"kmovw", Reg32, "">;
defm : MaskMove<"kmovd", Reg32, "F2 ">;
defm : MaskMove<"kmovq", Reg64, "F2 W1 ">;

class MaskShift<string mnemonic, string opcode>
    : VexForm<mnemonic # " $$$imm, $rm, $reg", !con((ins Control8:$imm), TwoMasks), opcode>;
def : MaskShift<"kshiftrb", "66 0F3A 30">;
def : MaskShift<"kshiftrw", "66 W1 0F3A 30">;
def : MaskShift<"kshiftrd", "66 0F3A 31">;
def : MaskShift<"kshiftrq", "66 W1 0F3A 31">;
def : MaskShift<"kshiftlb", "66 0F3A 32">;
def : MaskShift<"kshiftlw", "66 W1 0F3A 32">;
def : MaskShift<"kshiftld", "66 0F3A 33">;
def : MaskShift<"kshiftlq", "66 W1 0F3A 33">;

// To and from vectors

defvar Spreading = [Operands<(ins Kr:$rm, V:$reg), NoMask>];
defvar SignsToMask = [Operands<(ins V:$rm, Kr:$reg), NoMask>];
defvar Testing = [Operands<(ins VB:$rm, V:$src, Kr:$reg), MergeMask>];
defm : Vector<"vpmovm2b", "F3 0F38 28", Spreading, InEvex>;
defm : Vector<"vpmovm2w", "F3 W1 0F38 28", Spreading, InEvex>;
defm : Vector<"vpmovm2d", "F3 0F38 38", Spreading, InEvex>;
defm : Vector<"vpmovm2q", "F3 W1 0F38 38", Spreading, InEvex>;
defm : Vector<"vpmovb2m", "F3 0F38 29", SignsToMask, InEvex>;
defm : Vector<"vpmovw2m", "F3 W1 0F38 29", SignsToMask, InEvex>;
defm : Vector<"vpmovd2m", "F3 0F38 39", SignsToMask, InEvex>;
defm : Vector<"vpmovq2m", "F3 W1 0F38 39", SignsToMask, InEvex>;
defm : Vector<"vptestmb", "66 0F38 26", Testing, InEvex>;
defm : Vector<"vptestmw", "66 W1 0F38 26", Testing, InEvex>;
defm : Vector<"vptestmd", "66 0F38 27", Testing, InEvex, 32>;
defm : Vector<"vptestmq", "66 0F38 27", Testing, InEvex, 64>;
defm : Vector<"vptestnmb", "F3 0F38 26", Testing, InEvex>;
defm : Vector<"vptestnmw", "F3 W1 0F38 26", Testing, InEvex>;
defm : Vector<"vptestnmd", "F3 0F38 27", Testing, InEvex, 32>;
defm : Vector<"vptestnmq", "F3 0F38 27", Testing, InEvex, 64>;
defm : Vector<"vpcmpeqb", "66 0F 74", Testing, InEvex>;
defm : Vector<"vpcmpeqw", "66 0F 75", Testing, InEvex>;
defm : Vector<"vpcmpeqd", "66 0F 76", Testing, InEvex, 32>;
defm : Vector<"vpcmpeqq", "66 0F38 29", Testing, InEvex, 64>;
defm : Vector<"vpcmpgtb", "66 0F 64", Testing, InEvex>;
defm : Vector<"vpcmpgtw", "66 0F 65", Testing, InEvex>;
defm : Vector<"vpcmpgtd", "66 0F 66", Testing, InEvex, 32>;
defm : Vector<"vpcmpgtq", "66 0F38 37", Testing, InEvex, 64>;

// The predicate is an immediate, or part of the mnemonic as in vpcmpltud. Signed equality has the opcodes above.
multiclass MaskCompare<string mnemonic, string opcode, int element = 0> {
  defvar letters = !substr(mnemonic, !size("vpcmp"));
  defvar numbers = !listremove([0, 1, 2, 4, 5, 6], !if(Contains<letters, "u">.Yes, []<int>, [0]));
  defvar predicate = PredicateNames<numbers>;
  defm : Vector<mnemonic, opcode, [Operands<(ins Ib:$imm, VB:$rm, V:$src, Kr:$reg), MergeMask>], InEvex, element>;
  defm : Vector<"vpcmp${imm}" # letters, opcode, [NotDecoded<(ins predicate:$imm, VB:$rm, V:$src, Kr:$reg), MergeMask>],
                InEvex, element>;
}
defm : MaskCompare<"vpcmpb", "66 0F3A 3F">;
defm : MaskCompare<"vpcmpw", "66 W1 0F3A 3F">;
defm : MaskCompare<"vpcmpd", "66 0F3A 1F", 32>;
defm : MaskCompare<"vpcmpq", "66 0F3A 1F", 64>;
defm : MaskCompare<"vpcmpub", "66 0F3A 3E">;
defm : MaskCompare<"vpcmpuw", "66 W1 0F3A 3E">;
defm : MaskCompare<"vpcmpud", "66 0F3A 1E", 32>;
defm : MaskCompare<"vpcmpuq", "66 0F3A 1E", 64>;
