// Branches, the stack, the flags and prefixes.

def : LegacyForm<"jmp $imm", (ins Rel8:$imm), "EB">;
def : LegacyForm<"jmp $imm", (ins Rel32:$imm), "E9">;
def : LegacyForm<"j$cc $imm", (ins Condition:$cc, Rel8:$imm), "70 +cc">;
def : LegacyForm<"j$cc $imm", (ins Condition:$cc, Rel32:$imm), "0F 80 +cc">;
def : LegacyForm<"loopne $imm", (ins Rel8:$imm), "E0"> { let OtherTexts = ["loopnz $imm"]; }
def : LegacyForm<"loope $imm", (ins Rel8:$imm), "E1"> { let OtherTexts = ["loopz $imm"]; }
def : LegacyForm<"loop $imm", (ins Rel8:$imm), "E2">;
def : LegacyForm<"jrcxz $imm", (ins Rel8:$imm), "E3">;
def : IntForm<"call", QuadByDefault, "$imm", (ins Rel32:$imm), "E8">;

defvar BranchPlace = OrMemory<Reg64, Address<1, R_X86_64_GOTPCRELX>>;
def : IntForm<"call", QuadByDefault, "*$rm", (ins BranchPlace:$rm), "FF /2">;
def : IntForm<"jmp", QuadByDefault, "*$rm", (ins BranchPlace:$rm), "FF /4">;

def : IntForm<"notrack call", QuadByDefault, "*$rm", (ins BranchPlace:$rm), "FF /2"> { let Specializes = true; }
def : IntForm<"notrack jmp", QuadByDefault, "*$rm", (ins BranchPlace:$rm), "FF /4"> { let Specializes = true; }

def Count16 : NumberOperand<0, 0xFFFF>, Trailing<ImmWord>;
def : Bare<"retq", "C3", ["ret"]>;
def : IntForm<"ret", QuadByDefault, "$$$imm", (ins Count16:$imm), "C2">;
def : Bare<"leave", "C9", ["leaveq"]>;

foreach s = [Word, QuadByDefault] in {
  def : IntForm<"push", s, "$rm", (ins s.Reg:$rm), "50 +r">;
  def : IntForm<"push", s, "$rm", (ins Mem:$rm), "FF /6">;
  def : IntForm<"push", s, "$$$imm", (ins Imm8In<!if(!eq(s, Word), 16, 64)>:$imm), "6A">;
  def : IntForm<"push", s, "$$$imm", (ins s.Imm:$imm), "68">;
  def : IntForm<"pop", s, "$rm", (ins s.Reg:$rm), "58 +r">;
  def : IntForm<"pop", s, "$rm", (ins Mem:$rm), "8F /0">;
}

def : Bare<"pushfq", "9C", ["pushf"]>;
def : Bare<"popfq", "9D", ["popf"]>;
def : Bare<"sahf", "9E">;
def : Bare<"lahf", "9F">;
def : Bare<"cmc", "F5">;
def : Bare<"clc", "F8">;
def : Bare<"stc", "F9">;
def : Bare<"cld", "FC">;
def : Bare<"std", "FD">;

def : Bare<"nop", "90">;
defm : OneOperand<"nop", "0F 1F /0", sizes = WLQ>;
def : Bare<"pause", "F3 90">;
def : Bare<"endbr64", "F3 0F 1E FA">;
def : Bare<"endbr32", "F3 0F 1E FB">;
def : Bare<"ud2", "0F 0B", ["ud2a"]>;
defm : IntoRegister<"ud1", "0F B9">;
def : Bare<"int3", "CC">;
def : LegacyForm<"int $$$three", (ins Exactly<3>:$three), "CC"> { let Decoded = false; }
def : LegacyForm<"int $$$imm", (ins Control8:$imm), "CD">;

// A form that has the prefix in its text comes first, as it knows where the byte goes.
let IsPrefix = true, Preference = -2 in {
  def : Bare<"lock", "F0">;
  def : Bare<"repne", "F2", ["repnz", "xacquire"]>;
  def : Bare<"rep", "F3", ["repe", "repz", "xrelease"]>;
  def : Bare<"data16", "66">;
  def : Bare<"addr32", "67">;
  def : Bare<"rex64", "48">;
  def : Bare<"es", "26">;
  def : Bare<"cs", "2E">;
  def : Bare<"ss", "36">;
  def : Bare<"ds", "3E">;
  def : Bare<"fs", "64">;
  def : Bare<"gs", "65">;
}

// Prefixes as padding, which GNU as takes only as data.
let Decoded = false in {
  def : Bare<".byte 0x66", "66">;
  def : Bare<".byte 0x66, 0x66, 0x48", "66 66 48">;
}
