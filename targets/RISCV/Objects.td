// ELF objects, after the RISC-V psABI.

def : ObjectFormat<243>;

def : ObjectFlag<0x1> { let Requires = [C]; } // EF_RISCV_RVC
def : ObjectFlag<0x4>;                        // EF_RISCV_FLOAT_ABI_DOUBLE

def : DataRelocation<4, 1>;          // R_RISCV_32
def : DataRelocation<8, 2>;          // R_RISCV_64
def : RelativeDataRelocation<4, 57>; // R_RISCV_32_PCREL

def : Nop<[0x13, 0, 0, 0]>;
def : Nop<[0x01, 0]> { let Requires = [C]; }

def LinkerRelaxes : Feature<"relax">;
def : LinkerRelaxation<LinkerRelaxes, 51, 43>; // R_RISCV_RELAX and _ALIGN
def : DifferenceRelocations<0, 60, 61>;        // R_RISCV_SET_ULEB128 and _SUB_ULEB128
def : DifferenceRelocations<6, 53, 52>;        // R_RISCV_SET6 and _SUB6
def : DifferenceRelocations<8, 33, 37>;        // R_RISCV_ADD8 and _SUB8, and so on
def : DifferenceRelocations<16, 34, 38>;
def : DifferenceRelocations<32, 35, 39>;
def : DifferenceRelocations<64, 36, 40>;

def : AttributeSection<".riscv.attributes", 0x70000003, "riscv">;
def : ObjectAttribute<4, "stack_align"> { let Number = 16; }
def : ObjectAttribute<6, "unaligned_access">;

// The name of the architecture lists its extensions, with their versions, in this order.
class ArchitecturePart<string text, list<Feature> features = []> : ObjectAttribute<5, "arch"> {
  let Text = text;
  let Requires = features;
}
def : ArchitecturePart<"rv64i2p1">;
def : ArchitecturePart<"_m2p0", [M]>;
def : ArchitecturePart<"_a2p1", [A]>;
def : ArchitecturePart<"_f2p2", [F]>;
def : ArchitecturePart<"_d2p2", [D]>;
def : ArchitecturePart<"_c2p0", [C]>;
def : ArchitecturePart<"_zicsr2p0", [F]>;

def : DataDirective<".half", 2>;
def : DataDirective<".word", 4>;
def : DataDirective<".dword", 8>;

def : AssemblerOption<"rvc", [C]>;
def : AssemblerOption<"norvc", [], [C]>;
def : AssemblerOption<"relax", [LinkerRelaxes]>;
def : AssemblerOption<"norelax", [], [LinkerRelaxes]>;
// With this, "la" allows for a symbol in another module.
def AssemblesPIC : Feature<"pic">;
def : AssemblerOption<"pic", [AssemblesPIC]>;
def : AssemblerOption<"nopic", [], [AssemblesPIC]>;
