// Arithmetic on vectors of integers.

// Sums and differences

defm : Vector<"paddb", "66 0F FC", Commuting, InAll>;
defm : Vector<"paddw", "66 0F FD", Commuting, InAll>;
defm : Vector<"paddd", "66 0F FE", Commuting, InAll, 32>;
defm : Vector<"paddq", "66 0F D4", Commuting, InAll, 64>;
defm : Vector<"paddsb", "66 0F EC", Commuting, InAll>;
defm : Vector<"paddsw", "66 0F ED", Commuting, InAll>;
defm : Vector<"paddusb", "66 0F DC", Commuting, InAll>;
defm : Vector<"paddusw", "66 0F DD", Commuting, InAll>;
defm : Vector<"psubb", "66 0F F8", TwoSources, InAll>;
defm : Vector<"psubw", "66 0F F9", TwoSources, InAll>;
defm : Vector<"psubd", "66 0F FA", TwoSources, InAll, 32>;
defm : Vector<"psubq", "66 0F FB", TwoSources, InAll, 64>;
defm : Vector<"psubsb", "66 0F E8", TwoSources, InAll>;
defm : Vector<"psubsw", "66 0F E9", TwoSources, InAll>;
defm : Vector<"psubusb", "66 0F D8", TwoSources, InAll>;
defm : Vector<"psubusw", "66 0F D9", TwoSources, InAll>;
defm : Vector<"pavgb", "66 0F E0", Commuting, InAll>;
defm : Vector<"pavgw", "66 0F E3", Commuting, InAll>;
defm : Vector<"phaddw", "66 0F38 01", TwoSources, UpToVex>;
defm : Vector<"phaddd", "66 0F38 02", TwoSources, UpToVex>;
defm : Vector<"phaddsw", "66 0F38 03", TwoSources, UpToVex>;
defm : Vector<"phsubw", "66 0F38 05", TwoSources, UpToVex>;
defm : Vector<"phsubd", "66 0F38 06", TwoSources, UpToVex>;
defm : Vector<"phsubsw", "66 0F38 07", TwoSources, UpToVex>;
defm : Vector<"psignb", "66 0F38 08", TwoSources, UpToVex>;
defm : Vector<"psignw", "66 0F38 09", TwoSources, UpToVex>;
defm : Vector<"psignd", "66 0F38 0A", TwoSources, UpToVex>;
defm : Vector<"pabsb", "66 0F38 1C", OneSource, InAll>;
defm : Vector<"pabsw", "66 0F38 1D", OneSource, InAll>;
defm : Vector<"pabsd", "66 0F38 1E", OneSource, InAll, 32>;
defm : Vector<"vpabsq", "66 0F38 1F", OneSource, InEvex, 64>;
defm : Vector<"mpsadbw", "66 0F3A 42", TwoSourcesImm, UpToVex>;

defvar TwoSourcesUnmasked = [Operands<(ins VM:$rm, V:$src, V:$reg), NoMask>];
defm : Vector<"psadbw", "66 0F F6", TwoSourcesUnmasked # Commuted, InAll>;

// Products

defm : Vector<"pmullw", "66 0F D5", Commuting, InAll>;
defm : Vector<"pmulld", "66 0F38 40", TwoSources, InAll, 32>;
defm : Vector<"vpmullq", "66 0F38 40", TwoSources, InEvex, 64>;
defm : Vector<"pmulhw", "66 0F E5", Commuting, InAll>;
defm : Vector<"pmulhuw", "66 0F E4", Commuting, InAll>;
defm : Vector<"pmulhrsw", "66 0F38 0B", TwoSources, InAll>;
defm : Vector<"pmuludq", "66 0F F4", Commuting, InAll, 64>;
defm : Vector<"pmuldq", "66 0F38 28", TwoSources, InAll, 64>;
defm : Vector<"pmaddwd", "66 0F F5", Commuting, InAll>;
defm : Vector<"pmaddubsw", "66 0F38 04", TwoSources, InAll>;
defm : Vector<"vpdpbusd", "66 0F38 50", TwoSources, InEvex, 32>;
defm : Vector<"vpdpwssd", "66 0F38 52", TwoSources, InEvex, 32>;
defm : Vector<"vpmadd52luq", "66 0F38 B4", TwoSources, InEvex, 64>;
defm : Vector<"vpmadd52huq", "66 0F38 B5", TwoSources, InEvex, 64>;

// The lesser and the greater

defm : Vector<"pminsb", "66 0F38 38", TwoSources, InAll>;
defm : Vector<"pminsw", "66 0F EA", Commuting, InAll>;
defm : Vector<"pminsd", "66 0F38 39", TwoSources, InAll, 32>;
defm : Vector<"vpminsq", "66 0F38 39", TwoSources, InEvex, 64>;
defm : Vector<"pminub", "66 0F DA", Commuting, InAll>;
defm : Vector<"pminuw", "66 0F38 3A", TwoSources, InAll>;
defm : Vector<"pminud", "66 0F38 3B", TwoSources, InAll, 32>;
defm : Vector<"vpminuq", "66 0F38 3B", TwoSources, InEvex, 64>;
defm : Vector<"pmaxsb", "66 0F38 3C", TwoSources, InAll>;
defm : Vector<"pmaxsw", "66 0F EE", Commuting, InAll>;
defm : Vector<"pmaxsd", "66 0F38 3D", TwoSources, InAll, 32>;
defm : Vector<"vpmaxsq", "66 0F38 3D", TwoSources, InEvex, 64>;
defm : Vector<"pmaxub", "66 0F DE", Commuting, InAll>;
defm : Vector<"pmaxuw", "66 0F38 3E", TwoSources, InAll>;
defm : Vector<"pmaxud", "66 0F38 3F", TwoSources, InAll, 32>;
defm : Vector<"vpmaxuq", "66 0F38 3F", TwoSources, InEvex, 64>;
defm : Vector<"phminposuw", "66 0F38 41", OneSource, UpToVex128>;

// Comparisons. Masks.td has those that write a mask register.

defm : Vector<"pcmpeqb", "66 0F 74", Commuting, UpToVex>;
defm : Vector<"pcmpeqw", "66 0F 75", Commuting, UpToVex>;
defm : Vector<"pcmpeqd", "66 0F 76", Commuting, UpToVex>;
defm : Vector<"pcmpeqq", "66 0F38 29", TwoSources, UpToVex>;
defm : Vector<"pcmpgtb", "66 0F 64", TwoSources, UpToVex>;
defm : Vector<"pcmpgtw", "66 0F 65", TwoSources, UpToVex>;
defm : Vector<"pcmpgtd", "66 0F 66", TwoSources, UpToVex>;
defm : Vector<"pcmpgtq", "66 0F38 37", TwoSources, UpToVex>;
defm : Vector<"ptest", "66 0F38 17", OneSource, UpToVex>;
defm : Vector<"pcmpestrm", "66 0F3A 60", OneSourceImm, UpToVex128>;
defm : Vector<"pcmpestri", "66 0F3A 61", OneSourceImm, UpToVex128>;
defm : Vector<"pcmpistrm", "66 0F3A 62", OneSourceImm, UpToVex128>;
defm : Vector<"pcmpistri", "66 0F3A 63", OneSourceImm, UpToVex128>;

// Bits

defm : Vector<"pand", "66 0F DB", Commuting, UpToVex>;
defm : Vector<"pandn", "66 0F DF", TwoSources, UpToVex>;
defm : Vector<"por", "66 0F EB", Commuting, UpToVex>;
defm : Vector<"pxor", "66 0F EF", Commuting, UpToVex>;
defm : Vector<"vpandd", "66 0F DB", TwoSources, InEvex, 32>;
defm : Vector<"vpandq", "66 0F DB", TwoSources, InEvex, 64>;
defm : Vector<"vpandnd", "66 0F DF", TwoSources, InEvex, 32>;
defm : Vector<"vpandnq", "66 0F DF", TwoSources, InEvex, 64>;
defm : Vector<"vpord", "66 0F EB", TwoSources, InEvex, 32>;
defm : Vector<"vporq", "66 0F EB", TwoSources, InEvex, 64>;
defm : Vector<"vpxord", "66 0F EF", TwoSources, InEvex, 32>;
defm : Vector<"vpxorq", "66 0F EF", TwoSources, InEvex, 64>;
defm : Vector<"vpternlogd", "66 0F3A 25", TwoSourcesImm, InEvex, 32>;
defm : Vector<"vpternlogq", "66 0F3A 25", TwoSourcesImm, InEvex, 64>;
defm : Vector<"vplzcntd", "66 0F38 44", OneSource, InEvex, 32>;
defm : Vector<"vplzcntq", "66 0F38 44", OneSource, InEvex, 64>;
defm : Vector<"vpopcntd", "66 0F38 55", OneSource, InEvex, 32>;
defm : Vector<"vpopcntq", "66 0F38 55", OneSource, InEvex, 64>;

// Shifts. By a constant, only EVEX can read memory.

class ShiftByConstant<Place source, list<string> formats, list<FormOperand> masks = AnyMask>
    : Operands<(ins Ib:$imm, source:$rm, V:$src), masks> { let Formats = formats; }
defvar RegisterByConstant = ShiftByConstant<V, ["legacy", "VEX"]>;
defvar ByConstant = [RegisterByConstant, ShiftByConstant<VB, ["EVEX"]>];
defvar ByBytes = [RegisterByConstant, ShiftByConstant<VM, ["EVEX"], NoMask>];
defvar ByCount = [Operands<(ins VMBytes<16>:$rm, V:$src, V:$reg)>];
defm : Vector<"psllw", "66 0F 71 /6", ByConstant, InAll>;
defm : Vector<"pslld", "66 0F 72 /6", ByConstant, InAll, 32>;
defm : Vector<"psllq", "66 0F 73 /6", ByConstant, InAll, 64>;
defm : Vector<"psrlw", "66 0F 71 /2", ByConstant, InAll>;
defm : Vector<"psrld", "66 0F 72 /2", ByConstant, InAll, 32>;
defm : Vector<"psrlq", "66 0F 73 /2", ByConstant, InAll, 64>;
defm : Vector<"psraw", "66 0F 71 /4", ByConstant, InAll>;
defm : Vector<"psrad", "66 0F 72 /4", ByConstant, InAll, 32>;
defm : Vector<"vpsraq", "66 0F 72 /4", ByConstant, InEvex, 64>;
defm : Vector<"vprord", "66 0F 72 /0", ByConstant, InEvex, 32>;
defm : Vector<"vprorq", "66 0F 72 /0", ByConstant, InEvex, 64>;
defm : Vector<"vprold", "66 0F 72 /1", ByConstant, InEvex, 32>;
defm : Vector<"vprolq", "66 0F 72 /1", ByConstant, InEvex, 64>;
defm : Vector<"pslldq", "66 0F 73 /7", ByBytes, InAll>;
defm : Vector<"psrldq", "66 0F 73 /3", ByBytes, InAll>;
defm : Vector<"psllw", "66 0F F1", ByCount, InAll>;
defm : Vector<"pslld", "66 0F F2", ByCount, InAll>;
defm : Vector<"psllq", "66 0F F3", ByCount, InAll, 64>;
defm : Vector<"psrlw", "66 0F D1", ByCount, InAll>;
defm : Vector<"psrld", "66 0F D2", ByCount, InAll>;
defm : Vector<"psrlq", "66 0F D3", ByCount, InAll, 64>;
defm : Vector<"psraw", "66 0F E1", ByCount, InAll>;
defm : Vector<"psrad", "66 0F E2", ByCount, InAll>;
defm : Vector<"vpsraq", "66 0F E2", ByCount, InEvex, 64>;
defm : Vector<"vpsllvw", "66 W1 0F38 12", TwoSources, InEvex>;
defm : Vector<"vpsllvd", "66 0F38 47", TwoSources, FromVex, 32>;
defm : Vector<"vpsllvq", "66 W1 0F38 47", TwoSources, FromVex, 64>;
defm : Vector<"vpsrlvw", "66 W1 0F38 10", TwoSources, InEvex>;
defm : Vector<"vpsrlvd", "66 0F38 45", TwoSources, FromVex, 32>;
defm : Vector<"vpsrlvq", "66 W1 0F38 45", TwoSources, FromVex, 64>;
defm : Vector<"vpsravw", "66 W1 0F38 11", TwoSources, InEvex>;
defm : Vector<"vpsravd", "66 0F38 46", TwoSources, FromVex, 32>;
defm : Vector<"vpsravq", "66 0F38 46", TwoSources, InEvex, 64>;
defm : Vector<"vprorvd", "66 0F38 14", TwoSources, InEvex, 32>;
defm : Vector<"vprorvq", "66 0F38 14", TwoSources, InEvex, 64>;
defm : Vector<"vprolvd", "66 0F38 15", TwoSources, InEvex, 32>;
defm : Vector<"vprolvq", "66 0F38 15", TwoSources, InEvex, 64>;

// Changes of width

defvar FromHalf = From<VMPart<2>>.Shapes;
defvar FromQuarter = From<VMPart<4>>.Shapes;
defvar FromEighth = From<VMPart<8>>.Shapes;
defvar ToHalf = Storing<2>.Shapes;
defvar ToQuarter = Storing<4>.Shapes;
defvar ToEighth = Storing<8>.Shapes;
defm : Vector<"pmovsxbw", "66 0F38 20", FromHalf, InAll>;
defm : Vector<"pmovsxbd", "66 0F38 21", FromQuarter, InAll>;
defm : Vector<"pmovsxbq", "66 0F38 22", FromEighth, InAll>;
defm : Vector<"pmovsxwd", "66 0F38 23", FromHalf, InAll>;
defm : Vector<"pmovsxwq", "66 0F38 24", FromQuarter, InAll>;
defm : Vector<"pmovsxdq", "66 0F38 25", FromHalf, InAll>;
defm : Vector<"pmovzxbw", "66 0F38 30", FromHalf, InAll>;
defm : Vector<"pmovzxbd", "66 0F38 31", FromQuarter, InAll>;
defm : Vector<"pmovzxbq", "66 0F38 32", FromEighth, InAll>;
defm : Vector<"pmovzxwd", "66 0F38 33", FromHalf, InAll>;
defm : Vector<"pmovzxwq", "66 0F38 34", FromQuarter, InAll>;
defm : Vector<"pmovzxdq", "66 0F38 35", FromHalf, InAll>;
defm : Vector<"vpmovwb", "F3 0F38 30", ToHalf, InEvex>;
defm : Vector<"vpmovdb", "F3 0F38 31", ToQuarter, InEvex>;
defm : Vector<"vpmovqb", "F3 0F38 32", ToEighth, InEvex>;
defm : Vector<"vpmovdw", "F3 0F38 33", ToHalf, InEvex>;
defm : Vector<"vpmovqw", "F3 0F38 34", ToQuarter, InEvex>;
defm : Vector<"vpmovqd", "F3 0F38 35", ToHalf, InEvex>;
defm : Vector<"vpmovswb", "F3 0F38 20", ToHalf, InEvex>;
defm : Vector<"vpmovsdb", "F3 0F38 21", ToQuarter, InEvex>;
defm : Vector<"vpmovsdw", "F3 0F38 23", ToHalf, InEvex>;
defm : Vector<"vpmovsqd", "F3 0F38 25", ToHalf, InEvex>;
defm : Vector<"vpmovuswb", "F3 0F38 10", ToHalf, InEvex>;
defm : Vector<"vpmovusdb", "F3 0F38 11", ToQuarter, InEvex>;
defm : Vector<"vpmovusdw", "F3 0F38 13", ToHalf, InEvex>;
defm : Vector<"vpmovusqd", "F3 0F38 15", ToHalf, InEvex>;
defm : Vector<"packsswb", "66 0F 63", TwoSources, InAll>;
defm : Vector<"packssdw", "66 0F 6B", TwoSources, InAll, 32>;
defm : Vector<"packuswb", "66 0F 67", TwoSources, InAll>;
defm : Vector<"packusdw", "66 0F38 2B", TwoSources, InAll, 32>;

// Cryptography

defvar ByHalves = [NotDecoded<(ins Just<NamedControl<["lqlq", "hqlq", "lqhq", "hqhq"], [0x00, 0x01, 0x10, 0x11]>>:$imm,
                                   VM:$rm, V:$src, V:$reg), NoMask>];
defm : Vector<"aesenc", "66 0F38 DC", TwoSourcesUnmasked, InAll>;
defm : Vector<"aesenclast", "66 0F38 DD", TwoSourcesUnmasked, InAll>;
defm : Vector<"aesdec", "66 0F38 DE", TwoSourcesUnmasked, InAll>;
defm : Vector<"aesdeclast", "66 0F38 DF", TwoSourcesUnmasked, InAll>;
defm : Vector<"aesimc", "66 0F38 DB", OneSource, UpToVex128>;
defm : Vector<"aeskeygenassist", "66 0F3A DF", OneSourceImm, UpToVex128>;
defm : Vector<"pclmulqdq", "66 0F3A 44", Inserting<VM>.Shapes, InAll>;
defm : Vector<"pclmul${imm}dq", "66 0F3A 44", ByHalves, InAll>;
defm : Vector<"sha1rnds4", "0F3A CC", OneSourceImm, [Sse128]>;
defm : Vector<"sha1nexte", "0F38 C8", OneSource, [Sse128]>;
defm : Vector<"sha1msg1", "0F38 C9", OneSource, [Sse128]>;
defm : Vector<"sha1msg2", "0F38 CA", OneSource, [Sse128]>;
defm : Vector<"sha256rnds2", "0F38 CB", WithXmm0, [Sse128]>;
defm : Vector<"sha256msg1", "0F38 CC", OneSource, [Sse128]>;
defm : Vector<"sha256msg2", "0F38 CD", OneSource, [Sse128]>;
