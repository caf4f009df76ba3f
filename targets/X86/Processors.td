// Features and processors. Every processor has SSE2, but kernels do without.

def SSE1 : Feature<"sse">;
def SSE2 : Feature<"sse2", [SSE1]>;
def SSE3 : Feature<"sse3", [SSE2]> { let HostName = "pni"; }
def SSSE3 : Feature<"ssse3", [SSE3]>;
def SSE41 : Feature<"sse4.1", [SSSE3]> { let HostName = "sse4_1"; }
def SSE42 : Feature<"sse4.2", [SSE41]> { let HostName = "sse4_2"; }
def AVX : Feature<"avx", [SSE42]>;
def AVX2 : Feature<"avx2", [AVX]>;
def FMA : Feature<"fma", [AVX]>;
def F16C : Feature<"f16c", [AVX]>;
def AVX512F : Feature<"avx512f", [AVX2, FMA, F16C]>;
def AVX512VL : Feature<"avx512vl", [AVX512F]>;
def AVX512BW : Feature<"avx512bw", [AVX512F]>;
def AVX512DQ : Feature<"avx512dq", [AVX512F]>;
def AVX512CD : Feature<"avx512cd", [AVX512F]>;
// AVX-512 is used only where all its common parts are there.
defvar AVX512 = [AVX512VL, AVX512BW, AVX512DQ];
def POPCNT : Feature<"popcnt">;
def LZCNT : Feature<"lzcnt"> { let HostName = "abm"; }
def BMI : Feature<"bmi"> { let HostName = "bmi1"; }
def BMI2 : Feature<"bmi2">;

// Only intrinsics and prefetches ask for these.
def AES : Feature<"aes", [SSE2]>;
def PCLMUL : Feature<"pclmul", [SSE2]> { let HostName = "pclmulqdq"; }
def VAES : Feature<"vaes", [AES, AVX2]>;
def VPCLMULQDQ : Feature<"vpclmulqdq", [PCLMUL, AVX]>;
def SHA : Feature<"sha", [SSE2]> { let HostName = "sha_ni"; }
def CRC32 : Feature<"crc32"> { let HostName = "sse4_2"; }
def RDRND : Feature<"rdrnd"> { let HostName = "rdrand"; }
def RDSEED : Feature<"rdseed">;
def PRFCHW : Feature<"prfchw"> { let HostName = "3dnowprefetch"; }
def CLFLUSHOPT : Feature<"clflushopt">;
def CLWB : Feature<"clwb">;

multiclass CPUs<list<string> names, list<Feature> features> {
  foreach name = names in
    def : CPU<name, [SSE2] # features>;
}

def : ABI<"sysv">;

defvar Level2 = [SSE42, POPCNT];
defvar Level3 = Level2 # [AVX2, FMA, F16C, LZCNT, BMI, BMI2];
defvar Level4 = Level3 # [AVX512VL, AVX512BW, AVX512DQ, AVX512CD];
defvar OfBulldozer = [LZCNT, AES, PCLMUL, PRFCHW];
defvar OfBroadwell = [PCLMUL, RDRND, RDSEED, PRFCHW];
defvar OfSkylake = OfBroadwell # [AES, CLFLUSHOPT];
defvar OfIceLake = OfSkylake # [SHA, VAES, VPCLMULQDQ];

defm : CPUs<["x86-64", "generic", "k8", "opteron", "athlon64", "athlon-fx"], []>;
defm : CPUs<["nocona", "k8-sse3", "athlon64-sse3", "opteron-sse3"], [SSE3]>;
defm : CPUs<["amdfam10", "barcelona"], [SSE3, POPCNT, LZCNT]>;
defm : CPUs<["core2", "atom", "bonnell", "core_2_duo_ssse3"], [SSSE3]>;
defm : CPUs<["btver1"], [SSSE3, POPCNT, LZCNT]>;
defm : CPUs<["penryn", "core_2_duo_sse4_1"], [SSE41]>;
defm : CPUs<["x86-64-v2", "corei7", "nehalem", "atom_sse4_2", "atom_sse4_2_movbe", "core_i7_sse4_2"], Level2>;
defm : CPUs<["westmere", "core_aes_pclmulqdq"], Level2 # [PCLMUL]>;
defm : CPUs<["silvermont", "slm"], Level2 # [PCLMUL, RDRND, PRFCHW]>;
defm : CPUs<["goldmont", "goldmont-plus", "goldmont_plus"], Level2 # OfSkylake # [SHA]>;
defm : CPUs<["tremont"], Level2 # OfSkylake # [SHA, CLWB]>;
defm : CPUs<["sandybridge", "corei7-avx", "core_2nd_gen_avx"], Level2 # [AVX, PCLMUL]>;
defm : CPUs<["ivybridge", "core-avx-i", "core_3rd_gen_avx"], Level2 # [F16C, PCLMUL, RDRND]>;
defm : CPUs<["bdver1"], Level2 # OfBulldozer # [AVX]>;
defm : CPUs<["btver2"], Level2 # OfBulldozer # [F16C, BMI]>;
defm : CPUs<["bdver2", "bdver3"], Level2 # OfBulldozer # [F16C, FMA, BMI]>;
defm : CPUs<["x86-64-v3"], Level3>;
defm : CPUs<["bdver4"], Level3 # OfBulldozer # [RDRND]>;
defm : CPUs<["haswell", "core-avx2", "core_4th_gen_avx", "core_4th_gen_avx_tsx"], Level3 # [PCLMUL, RDRND]>;
defm : CPUs<["broadwell", "core_5th_gen_avx", "core_5th_gen_avx_tsx"], Level3 # OfBroadwell>;
defm : CPUs<["skylake"], Level3 # OfSkylake>;
defm : CPUs<["znver1"], Level3 # OfSkylake # [SHA]>;
defm : CPUs<["znver2"], Level3 # OfSkylake # [SHA, CLWB]>;
defm : CPUs<["alderlake", "raptorlake", "meteorlake", "arrowlake", "arrowlake-s", "arrowlake_s", "lunarlake",
             "pantherlake", "wildcatlake", "gracemont", "sierraforest", "grandridge", "clearwaterforest", "znver3"],
            Level3 # OfIceLake # [CLWB]>;
defm : CPUs<["knl", "knm", "mic_avx512"], Level3 # OfBroadwell # [AVX512F, AES]>;
defm : CPUs<["x86-64-v4"], Level4>;
defm : CPUs<["skylake-avx512", "skylake_avx512", "skx", "cascadelake", "cooperlake"], Level4 # OfSkylake # [CLWB]>;
defm : CPUs<["cannonlake"], Level4 # OfSkylake # [SHA]>;
defm : CPUs<["icelake-client", "icelake_client", "rocketlake"], Level4 # OfIceLake>;
defm : CPUs<["icelake-server", "icelake_server", "tigerlake", "sapphirerapids", "emeraldrapids", "graniterapids",
             "graniterapids-d", "graniterapids_d", "diamondrapids", "novalake", "znver4", "znver5"],
            Level4 # OfIceLake # [CLWB]>;
