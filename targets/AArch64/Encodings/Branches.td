// Branches, exceptions and the system's instructions.

class JumpFormat<bit links> {
  bits<28> target;
  bits<32> Bits = { links, 0b00101, target{27-2} };
}
def : Form<"b $target", (ins Reached<R_JUMP26, 26>:$target)>, JumpFormat<0>;
def : Form<"bl $target", (ins Reached<R_CALL26, 26>:$target)>, JumpFormat<1> { let Implicit = [X30]; }

def near_label : Reached<R_CONDBR19, 19>;
def : Form<"b.$c $target", (ins any_cond:$c, near_label:$target)> {
  bits<4> c;
  bits<21> target;
  bits<32> Bits = { 0b01010100, target{20-2}, 0, c };
  let OtherTexts = ["b$c $target"];
}

foreach s = Sizes in
  foreach ifSet = [false, true]<bit> in {
    def : Form<!if(ifSet, "cbnz", "cbz") # " $a, $target", (ins s.Regs:$a, near_label:$target)>, SizeBit<s> {
      bits<5> a;
      bits<21> target;
      bits<32> Bits = { Is64, 0b011010, ifSet, target{20-2}, a };
    }
    // The size is the top bit of the position, so either name of a register serves for the lower half.
    def : Form<!if(ifSet, "tbnz", "tbz") # " $a, #$n, $target",
               (ins s.Regs:$a, s.Amount:$n, Reached<R_TSTBR14, 14>:$target)> {
      bits<5> a;
      bits<6> n;
      bits<16> target;
      bits<32> Bits = { n{5}, 0b011011, ifSet, n{4-0}, target{15-2}, a };
      let Specializes = !eq(s, Word);
    }
  }

class RegisterJump<bits<2> opcode> {
  bits<5> a;
  bits<32> Bits = { 0b110101100, opcode, 0b11111000000, a, 0b00000 };
}
def : Form<"br $a", (ins X:$a)>, RegisterJump<0>;
def : Form<"blr $a", (ins X:$a)>, RegisterJump<1> { let Implicit = [X30]; }
def : Form<"ret $a", (ins X:$a)>, RegisterJump<2>;
def : Form<"ret", (ins 30:$a)>, RegisterJump<2>, Special { let Implicit = [X30]; }

// It only marks the call that follows for the linker.
def : Form<".tlsdesccall $s", (ins SymbolOperand<R_TLSDESC_CALL>:$s)>, Fallback { list<InstPart> Parts = []; }

// ---- Exceptions

def hex16 : NumberOperand<0, 0xffff> { let Hex = true; }
class Raising<string mnemonic, bits<3> opcode, bits<2> level> : Form<mnemonic # " #$n", (ins hex16:$n)> {
  bits<16> n;
  bits<32> Bits = { 0b11010100, opcode, n, 0b000, level };
}
def : Raising<"svc", 0b000, 1>;
def : Raising<"hvc", 0b000, 2>;
def : Raising<"smc", 0b000, 3>;
def : Raising<"brk", 0b001, 0>;
def : Raising<"hlt", 0b010, 0>;
def : Form<"udf #$n", (ins uimm16:$n)> {
  bits<16> n;
  bits<32> Bits = { 0b0000000000000000, n };
}

// ---- Hints and barriers

class HintFormat {
  bits<7> n;
  bits<32> Bits = { 0b11010101000000110010, n, 0b11111 };
}
class Hint<string asm, int number> : Form<asm, (ins number:$n)>, HintFormat, Special;
def : Form<"hint #$n", (ins UnsignedRange<0, 127>:$n)>, HintFormat;
def : Hint<"nop", 0>;
def : Hint<"yield", 1>;
def : Hint<"wfe", 2>;
def : Hint<"wfi", 3>;
def : Hint<"sev", 4>;
def : Hint<"sevl", 5>;
def : Hint<"csdb", 20>;

class BarrierFormat<bits<3> opcode> {
  bits<4> domain;
  bits<32> Bits = { 0b11010101000000110011, domain, opcode, 0b11111 };
}
def barrier_domain : Spellings<["oshld", "oshst", "osh", "nshld", "nshst", "nsh", "ishld", "ishst", "ish", "ld", "st",
                                "sy"],
                               [1, 2, 3, 5, 6, 7, 9, 10, 11, 13, 14, 15]>;
def : Form<"clrex", (ins 15:$domain)>, BarrierFormat<0b010>;
def : Form<"dsb $domain", (ins barrier_domain:$domain)>, BarrierFormat<0b100>;
def : Form<"dmb $domain", (ins barrier_domain:$domain)>, BarrierFormat<0b101>;
def : Form<"isb", (ins 15:$domain)>, BarrierFormat<0b110> { let OtherTexts = ["isb sy"]; }

// ---- The system registers that programs may use

class SystemRegister<string name, int op1, int crn, int crm, int op2> {
  string Name = name;
  int Number = !or(0x4000, !shl(op1, 11), !shl(crn, 7), !shl(crm, 3), op2);
}
defvar SystemRegisters = [
  SystemRegister<"midr_el1", 0, 0, 0, 0>, SystemRegister<"ctr_el0", 3, 0, 0, 1>,
  SystemRegister<"dczid_el0", 3, 0, 0, 7>,
  SystemRegister<"nzcv", 3, 4, 2, 0>, SystemRegister<"fpcr", 3, 4, 4, 0>, SystemRegister<"fpsr", 3, 4, 4, 1>,
  SystemRegister<"tpidr_el0", 3, 13, 0, 2>, SystemRegister<"tpidrro_el0", 3, 13, 0, 3>,
  SystemRegister<"cntfrq_el0", 3, 14, 0, 0>, SystemRegister<"cntpct_el0", 3, 14, 0, 1>,
  SystemRegister<"cntvct_el0", 3, 14, 0, 2>];
class SystemRegisterNames<list<SystemRegister> all>
    : Spellings<!foreach(r, all, r.Name) # !foreach(r, all, !toupper(r.Name)), !foreach(r, all # all, r.Number)>;

class SystemMove<bit reads> {
  bits<5> t;
  bits<15> r;
  bits<32> Bits = { 0b1101010100, reads, 1, r, t };
}
def : Form<"mrs $t, $r", (ins X:$t, SystemRegisterNames<SystemRegisters>:$r)>, SystemMove<1>;
def : Form<"msr $r, $t", (ins X:$t, SystemRegisterNames<SystemRegisters[3...6]>:$r)>, SystemMove<0>;
