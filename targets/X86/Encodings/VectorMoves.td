// Vectors to and from memory, general registers and each other.

def : Bare<"vzeroupper", "C5 F8 77">;
def : Bare<"vzeroall", "C5 FC 77">;

// Whole vectors

multiclass VectorMove<string mnemonic, string load, string store, list<VectorEncoding> encodings, int element = 0> {
  defm : Vector<mnemonic, load, Loading, encodings, element>;
  defm : Vector<mnemonic, store, [Operands<(ins V:$reg, M:$rm), MergeMask>, Unusual<(ins V:$reg, V:$rm)>,
                                  ForShortVex<(ins VHigh:$reg, VLow:$rm)>], encodings, element>;
}
defm : VectorMove<"movups", "0F 10", "0F 11", InAll>;
defm : VectorMove<"movupd", "66 0F 10", "66 0F 11", InAll, 64>;
defm : VectorMove<"movaps", "0F 28", "0F 29", InAll>;
defm : VectorMove<"movapd", "66 0F 28", "66 0F 29", InAll, 64>;
defm : VectorMove<"movdqa", "66 0F 6F", "66 0F 7F", UpToVex>;
defm : VectorMove<"movdqu", "F3 0F 6F", "F3 0F 7F", UpToVex>;
defm : VectorMove<"vmovdqa32", "66 0F 6F", "66 0F 7F", InEvex>;
defm : VectorMove<"vmovdqa64", "66 0F 6F", "66 0F 7F", InEvex, 64>;
defm : VectorMove<"vmovdqu8", "F2 0F 6F", "F2 0F 7F", InEvex>;
defm : VectorMove<"vmovdqu16", "F2 W1 0F 6F", "F2 W1 0F 7F", InEvex>;
defm : VectorMove<"vmovdqu32", "F3 0F 6F", "F3 0F 7F", InEvex>;
defm : VectorMove<"vmovdqu64", "F3 0F 6F", "F3 0F 7F", InEvex, 64>;

defvar OnlyLoading = [Operands<(ins M:$rm, V:$reg), NoMask>];
defvar OnlyStoring = [Operands<(ins V:$reg, M:$rm), NoMask>];
defm : Vector<"lddqu", "F2 0F F0", OnlyLoading, UpToVex>;
defm : Vector<"movntdqa", "66 0F38 2A", OnlyLoading, InAll>;
defm : Vector<"movntdq", "66 0F E7", OnlyStoring, InAll>;
defm : Vector<"movntps", "0F 2B", OnlyStoring, InAll>;
defm : Vector<"movntpd", "66 0F 2B", OnlyStoring, InAll, 64>;

// Low lanes and halves

multiclass ScalarMove<string mnemonic, string load, string store, int element> {
  defvar memory = MBytes<!div(element, 8)>;
  defm : Vector<mnemonic, load, [Operands<(ins memory:$rm, V:$reg)>, Operands<(ins V:$rm, V:$src, V:$reg)>], InAll128,
                element>;
  defm : Vector<mnemonic, store, [Operands<(ins V:$reg, memory:$rm), MergeMask>, Unusual<(ins V:$reg, V:$src, V:$rm)>,
                                  ForShortVex<(ins VHigh:$reg, V:$src, VLow:$rm)>], InAll128, element>;
}
defm : ScalarMove<"movss", "F3 0F 10", "F3 0F 11", 32>;
defm : ScalarMove<"movsd", "F2 0F 10", "F2 0F 11", 64>;

defvar StoringQuad = Operands<(ins V:$reg, MBytes<8>:$rm), NoMask>;
multiclass HalfMove<string mnemonic, string load, string store, int element = 0> {
  defm : Vector<mnemonic, load, [Operands<(ins MBytes<8>:$rm, V:$src, V:$reg), NoMask>], InAll128, element>;
  defm : Vector<mnemonic, store, [StoringQuad], InAll128, element>;
}
defm : HalfMove<"movlps", "0F 12", "0F 13">;
defm : HalfMove<"movlpd", "66 0F 12", "66 0F 13", 64>;
defm : HalfMove<"movhps", "0F 16", "0F 17">;
defm : HalfMove<"movhpd", "66 0F 16", "66 0F 17", 64>;
defm : Vector<"movhlps", "0F 12", [Operands<(ins V:$rm, V:$src, V:$reg), NoMask>], InAll128>;
defm : Vector<"movlhps", "0F 16", [Operands<(ins V:$rm, V:$src, V:$reg), NoMask>], InAll128>;

defm : Vector<"movd", "66 0F 6E", [Operands<(ins JustOrMemory<Reg32, 4>:$rm, V:$reg), NoMask>], InAll128>;
defm : Vector<"movd", "66 0F 7E", [Operands<(ins V:$reg, JustOrMemory<Reg32, 4>:$rm), NoMask>], InAll128>;
defm : Vector<"movq", "66 W1 0F 6E", [Operands<(ins Just<Reg64>:$rm, V:$reg), NoMask>], InAll128>;
defm : Vector<"movq", "66 W1 0F 7E", [Operands<(ins V:$reg, Just<Reg64>:$rm), NoMask>], InAll128>;
defm : Vector<"movq", "F3 0F 7E", [Operands<(ins VMBytes<8>:$rm, V:$reg), NoMask>], InAll128, 64>;
defm : Vector<"movq", "66 0F D6", [StoringQuad, Unusual<(ins V:$reg, V:$rm), NoMask>,
                                   ForShortVex<(ins VHigh:$reg, VLow:$rm)>], InAll128, 64>;
let Decoded = false in {
  def : LegacyForm<"movd $rm, $reg", (ins Reg64:$rm, VR128:$reg), "66 W1 0F 6E">;
  def : LegacyForm<"movd $reg, $rm", (ins VR128:$reg, Reg64:$rm), "66 W1 0F 7E">;
}

// Single lanes

class Inserting<Place from> { list<Operands> Shapes = [Operands<(ins Ib:$imm, from:$rm, V:$src, V:$reg), NoMask>]; }
class Extracting<Place to> { list<Operands> Shapes = [Operands<(ins Ib:$imm, V:$reg, to:$rm), NoMask>]; }
defm : Vector<"pinsrb", "66 0F3A 20", Inserting<JustOrMemory<Reg32, 1>>.Shapes, InAll128>;
defm : Vector<"pinsrw", "66 0F C4", Inserting<JustOrMemory<Reg32, 2>>.Shapes, InAll128>;
defm : Vector<"pinsrd", "66 0F3A 22", Inserting<JustOrMemory<Reg32, 4>>.Shapes, InAll128>;
defm : Vector<"pinsrq", "66 W1 0F3A 22", Inserting<JustOrMemory<Reg64, 8>>.Shapes, InAll128>;
defm : Vector<"insertps", "66 0F3A 21", Inserting<VMBytes<4>>.Shapes, InAll128>;
defm : Vector<"pextrb", "66 0F3A 14", Extracting<JustOrMemory<Reg32, 1>>.Shapes, InAll128>;
defm : Vector<"pextrw", "66 0F3A 15", Extracting<MBytes<2>>.Shapes, InAll128>;
defm : Vector<"pextrd", "66 0F3A 16", Extracting<JustOrMemory<Reg32, 4>>.Shapes, InAll128>;
defm : Vector<"pextrq", "66 W1 0F3A 16", Extracting<JustOrMemory<Reg64, 8>>.Shapes, InAll128>;
defm : Vector<"extractps", "66 0F3A 17", Extracting<JustOrMemory<Reg32, 4>>.Shapes, InAll128>;
defm : Vector<"pextrw", "66 0F C5", [Operands<(ins Ib:$imm, V:$rm, Just<Reg32>:$reg), NoMask>], InAll128>;

defvar Signs = [Operands<(ins V:$rm, Just<Reg32>:$reg)>, NotDecoded<(ins V:$rm, Just<Reg64>:$reg)>];
defm : Vector<"pmovmskb", "66 0F D7", Signs, UpToVex>;
defm : Vector<"movmskps", "0F 50", Signs, UpToVex>;
defm : Vector<"movmskpd", "66 0F 50", Signs, UpToVex>;

// Parts of 128 and 256 bits

multiclass VectorPart<string insert, string extract, string opcode, string extractOpcode, int bytes,
                      list<VectorEncoding> encodings, int element = 0> {
  defm : Vector<insert, opcode, [Operands<(ins Ib:$imm, VMBytes<bytes>:$rm, V:$src, V:$reg)>], encodings, element>;
  defm : Vector<extract, extractOpcode, Storing<1, bytes, (ins Ib:$imm)>.Shapes, encodings, element>;
}
defm : VectorPart<"vinsertf128", "vextractf128", "66 0F3A 18", "66 0F3A 19", 16, [Vex256]>;
defm : VectorPart<"vinserti128", "vextracti128", "66 0F3A 38", "66 0F3A 39", 16, [Vex256]>;
defm : VectorPart<"vinsertf32x4", "vextractf32x4", "66 0F3A 18", "66 0F3A 19", 16, WideEvex>;
defm : VectorPart<"vinserti32x4", "vextracti32x4", "66 0F3A 38", "66 0F3A 39", 16, WideEvex>;
defm : VectorPart<"vinsertf64x2", "vextractf64x2", "66 0F3A 18", "66 0F3A 19", 16, WideEvex, 64>;
defm : VectorPart<"vinserti64x2", "vextracti64x2", "66 0F3A 38", "66 0F3A 39", 16, WideEvex, 64>;
defm : VectorPart<"vinsertf32x8", "vextractf32x8", "66 0F3A 1A", "66 0F3A 1B", 32, [Evex512]>;
defm : VectorPart<"vinserti32x8", "vextracti32x8", "66 0F3A 3A", "66 0F3A 3B", 32, [Evex512]>;
defm : VectorPart<"vinsertf64x4", "vextractf64x4", "66 0F3A 1A", "66 0F3A 1B", 32, [Evex512], 64>;
defm : VectorPart<"vinserti64x4", "vextracti64x4", "66 0F3A 3A", "66 0F3A 3B", 32, [Evex512], 64>;

// Broadcasts

defm : Vector<"vpbroadcastb", "66 0F38 78", From<VMBytes<1>>.Shapes, FromVex>;
defm : Vector<"vpbroadcastw", "66 0F38 79", From<VMBytes<2>>.Shapes, FromVex>;
defm : Vector<"vpbroadcastd", "66 0F38 58", From<VMBytes<4>>.Shapes, FromVex>;
defm : Vector<"vpbroadcastq", "66 0F38 59", From<VMBytes<8>>.Shapes, FromVex, 64>;
defm : Vector<"vpbroadcastb", "66 0F38 7A", From<Just<Reg32>>.Shapes, InEvex>;
defm : Vector<"vpbroadcastw", "66 0F38 7B", From<Just<Reg32>>.Shapes, InEvex>;
defm : Vector<"vpbroadcastd", "66 0F38 7C", From<Just<Reg32>>.Shapes, InEvex>;
defm : Vector<"vpbroadcastq", "66 0F38 7C", From<Just<Reg64>>.Shapes, InEvex, 64>;
defm : Vector<"vbroadcastss", "66 0F38 18", From<VMBytes<4>>.Shapes, FromVex>;
defm : Vector<"vbroadcastsd", "66 0F38 19", From<VMBytes<8>>.Shapes, [Vex256] # WideEvex, 64>;
defm : Vector<"vbroadcastf128", "66 0F38 1A", From<MBytes<16>>.Shapes, [Vex256]>;
defm : Vector<"vbroadcasti128", "66 0F38 5A", From<MBytes<16>>.Shapes, [Vex256]>;
defm : Vector<"vbroadcastf32x4", "66 0F38 1A", From<MBytes<16>>.Shapes, WideEvex>;
defm : Vector<"vbroadcasti32x4", "66 0F38 5A", From<MBytes<16>>.Shapes, WideEvex>;
defm : Vector<"vbroadcastf64x4", "66 0F38 1B", From<MBytes<32>>.Shapes, [Evex512], 64>;
defm : Vector<"vbroadcasti64x4", "66 0F38 5B", From<MBytes<32>>.Shapes, [Evex512], 64>;
defm : Vector<"movsldup", "F3 0F 12", Loading, InAll>;
defm : Vector<"movshdup", "F3 0F 16", Loading, InAll>;
defm : Vector<"movddup", "F2 0F 12", From<VMBytes<8>>.Shapes, InAll128, 64>;
defm : Vector<"movddup", "F2 0F 12", Loading, [Vex256] # WideEvex, 64>;

// Some of the lanes

multiclass MaskedMove<string mnemonic, string load, string store> {
  defm : Vector<mnemonic, load, [Operands<(ins M:$rm, V:$src, V:$reg)>], InVex>;
  defm : Vector<mnemonic, store, [Operands<(ins V:$reg, V:$src, M:$rm)>], InVex>;
}
defm : MaskedMove<"vmaskmovps", "66 0F38 2C", "66 0F38 2E">;
defm : MaskedMove<"vmaskmovpd", "66 0F38 2D", "66 0F38 2F">;
defm : MaskedMove<"vpmaskmovd", "66 0F38 8C", "66 0F38 8E">;
defm : MaskedMove<"vpmaskmovq", "66 W1 0F38 8C", "66 W1 0F38 8E">;
defm : Vector<"maskmovdqu", "66 0F F7", From<V>.Shapes, UpToVex128>;

let ByElement = true in {
  def VMElements : VMPart<1>;
  def MElements : MPart<1>;
}
defvar Compressing = [Operands<(ins V:$reg, V:$rm)>, Operands<(ins V:$reg, MElements:$rm), MergeMask>];
defm : Vector<"vexpandps", "66 0F38 88", From<VMElements>.Shapes, InEvex, 32>;
defm : Vector<"vexpandpd", "66 0F38 88", From<VMElements>.Shapes, InEvex, 64>;
defm : Vector<"vpexpandd", "66 0F38 89", From<VMElements>.Shapes, InEvex, 32>;
defm : Vector<"vpexpandq", "66 0F38 89", From<VMElements>.Shapes, InEvex, 64>;
defm : Vector<"vcompressps", "66 0F38 8A", Compressing, InEvex, 32>;
defm : Vector<"vcompresspd", "66 0F38 8A", Compressing, InEvex, 64>;
defm : Vector<"vpcompressd", "66 0F38 8B", Compressing, InEvex, 32>;
defm : Vector<"vpcompressq", "66 0F38 8B", Compressing, InEvex, 64>;
foreach row = [["b", "66 0F38 "], ["w", "66 W1 0F38 "]] in {
  defm : Vector<"vpexpand" # row[0], row[1] # "62", From<V>.Shapes, InEvex>;
  defm : Vector<"vpcompress" # row[0], row[1] # "63", [Compressing[0]], InEvex>;
}

// Of the indices and the data, those with the narrower elements fill half of the length.
class LaneIndices<int part> : MPart<part> { let ByElement = true; let IsIndex = true; }
multiclass Gather<string gather, string scatter, string opcode, string scatterOpcode, int index, int element> {
  defvar addresses = LaneIndices<!if(!lt(index, element), 2, 1)>;
  defvar data = VPart<!if(!lt(element, index), 2, 1)>;
  defm : Vector<gather, opcode, [Operands<(ins data:$src, addresses:$rm, data:$reg)>], InVex>;
  defm : Vector<gather, opcode, [Operands<(ins addresses:$rm, data:$reg), [Merging]>], InEvex, element>;
  defm : Vector<scatter, scatterOpcode, [Operands<(ins data:$reg, addresses:$rm), [Merging]>], InEvex, element>;
}
defm : Gather<"vpgatherdd", "vpscatterdd", "66 0F38 90", "66 0F38 A0", 32, 32>;
defm : Gather<"vpgatherdq", "vpscatterdq", "66 W1 0F38 90", "66 0F38 A0", 32, 64>;
defm : Gather<"vpgatherqd", "vpscatterqd", "66 0F38 91", "66 0F38 A1", 64, 32>;
defm : Gather<"vpgatherqq", "vpscatterqq", "66 W1 0F38 91", "66 0F38 A1", 64, 64>;
defm : Gather<"vgatherdps", "vscatterdps", "66 0F38 92", "66 0F38 A2", 32, 32>;
defm : Gather<"vgatherdpd", "vscatterdpd", "66 W1 0F38 92", "66 0F38 A2", 32, 64>;
defm : Gather<"vgatherqps", "vscatterqps", "66 0F38 93", "66 0F38 A3", 64, 32>;
defm : Gather<"vgatherqpd", "vscatterqpd", "66 W1 0F38 93", "66 0F38 A3", 64, 64>;
