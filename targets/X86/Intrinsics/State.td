// Intrinsics on state that has no meaning here, as assembly.

class Stateful<string name, list<string> lines, string constraints = "">
    : AssemblyIntrinsic<"llvm.x86." # name, lines, constraints>;

// Each pair of the constant's bits is C's number for a rounding mode.
let Pushes = true in
  def : AssemblyIntrinsic<"llvm.get.rounding", ["pushq %rcx",
                                                "fnstcw (%rsp)",
                                                "popq %rcx",
                                                "shrl $$9, %ecx",
                                                "andl $$6, %ecx",
                                                "movl $$0x2d, $0",
                                                "shrl %cl, $0",
                                                "andl $$3, $0"], "=&r,~{cx}">;

let Pushes = true in {
  def : Stateful<"flags.read.u64", ["pushfq", "popq $0"], "=r">;
  def : Stateful<"flags.write.u64", ["pushq $0", "popfq"], "r">;
}

// Saving and restoring registers. A restored one may hold anything.
class Loses<list<Register> registers> { string S = !interleave(!foreach(r, registers, ",~{" # r # "}"), ""); }
foreach wide = ["", "64"] in {
  def : Stateful<"fxsave" # wide, ["fxsave" # wide # " ($0)"], "r">;
  def : Stateful<"fxrstor" # wide, ["fxrstor" # wide # " ($0)"], "r" # Loses<XMMs>.S>;
  foreach stem = ["xsave", "xsaveopt", "xsavec", "xsaves"] in
    def : Stateful<stem # wide, [stem # wide # " ($0)"], "r,{dx},{ax}">;
  foreach stem = ["xrstor", "xrstors"] in
    def : Stateful<stem # wide, [stem # wide # " ($0)"], "r,{dx},{ax}" # Loses<AllXMMs # AllMasks>.S>;
}
def : Stateful<"xsetbv", ["xsetbv"], "{cx},{dx},{ax}">;

foreach segment = ["fs", "gs"] in
  foreach width = ["32", "64"] in {
    def : Stateful<"rd" # segment # "base." # width, ["rd" # segment # "base $0"], "=r">;
    def : Stateful<"wr" # segment # "base." # width, ["wr" # segment # "base $0"], "r">;
  }
def : Stateful<"rdpid", ["rdpid ${0:q}"], "=r">;
def : Stateful<"rdpkru", ["xorl %ecx, %ecx", "rdpkru"], "={ax},~{cx},~{dx}">;
def : Stateful<"wrpkru", ["xorl %ecx, %ecx", "xorl %edx, %edx", "wrpkru"], "{ax},~{cx},~{dx}">;

// Transactions. One that is aborted goes on after its xbegin, with the cause in eax and all else as it was.
def : Stateful<"xbegin", ["movl $$-1, %eax", "xbegin 1f", "1:"], "={ax}">;
def : Stateful<"xend", ["xend"]>;
def : Stateful<"xabort", ["xabort $0"], "i">;
def : Stateful<"xtest", ["xtest"], "={@ccnz}">;

// Waiting. The result says whether the system's limit ended it.
def : Stateful<"umonitor", ["umonitor $0"], "r">;
foreach mnemonic = ["umwait", "tpause"] in
  def : Stateful<mnemonic, [mnemonic # " $1"], "={@ccc},r,{dx},{ax}">;

def : Stateful<"serialize", ["serialize"]>;
def : Stateful<"wbinvd", ["wbinvd"]>;
def : Stateful<"cldemote", ["cldemote ($0)"], "r">;
foreach width = ["32", "64"] in
  def : Stateful<"directstore" # width, ["movdiri $1, ($0)"], "r,r">;
