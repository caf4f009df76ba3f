// Atomic operations, with exclusive loads and stores or with the instructions of LSE.

// Aligned accesses are indivisible, but nothing orders them.
def : MemoryModel<8, Relaxed, Relaxed>;

let Selected = false in {
  def DMB : Inst<"dmb ish", [(fence SequentiallyConsistent, SystemScope)]>;
  def FreeFence : Inst<"// fence", [(fence SequentiallyConsistent, ThreadScope)]>;
}
def DMBLoads : Inst<"dmb ishld", [(fence Acquire, SystemScope)]>;
def : Pat<(fence imm, ThreadScope), (FreeFence)>;
def : Pat<(fence imm, imm), (DMB)>;

def ordering : NamedImmediate<["", "a", "l", "al", "al"]>;

// A size of access. The instructions compute at the size Wide, where a narrower value needs an extension.
class AtomicSize<RegisterClass registers, string suffix, string name, Size wide = Word> {
  RegisterClass Regs = registers;
  ValueType Type = registers.Types[0];
  string Suffix = suffix;
  string Name = name;
  Size Wide = wide;
  string Scratch = !tolower(wide.Name) # "16";
  string ZeroExtended = !if(!empty(suffix), "", ", uxt" # suffix);
  string SignExtended = !if(!empty(suffix), "", ", sxt" # suffix);
}

// Nothing may come between the exclusive load and its store, not even a spill, so each loop is one record.
// The lines between them leave the new value in the scratch register.
multiclass Exclusive<Op op, AtomicSize s, list<string> lines, list<dag> effects = []> {
  foreach order = [Relaxed, SequentiallyConsistent] in {
    defvar isOrdered = !ne(order, Relaxed);
    def NAME#order : Inst<Lines<[".Lretry$unique:", !if(isOrdered, "ldaxr", "ldxr") # s.Suffix # " $d, [$p]"] #
                                !foreach(line, lines, !subst("NEW", s.Scratch, line)) #
                                [!if(isOrdered, "stlxr", "stxr") # s.Suffix # " $failed, " # s.Scratch # ", [$p]",
                                 "cbnz $failed, .Lretry$unique"]>.Text,
                          [(set (early s.Regs:$d), (op Xsp:$p, s.Regs:$a, order)), (set (early W:$failed), (undef))]
                          # effects> {
      let Selected = false;
      let Clobbers = [X16];
    }
    def : Pat<!if(isOrdered, (op $p, s.Type:$a, imm), (op $p, s.Type:$a, Relaxed)), (!cast<Inst>(NAME # order) $p, $a)>;
  }
}

// It keeps the old value if that compares with the operand as the condition says.
multiclass ExclusiveLimit<Op op, AtomicSize s, bit isSigned, string keeps> {
  defvar compare = !if(!and(isSigned, !not(!empty(s.Suffix))),
                       ["sxt" # s.Suffix # " NEW, $d", "cmp NEW, $a" # s.SignExtended],
                       ["cmp $d, $a" # s.ZeroExtended]);
  defm "" : Exclusive<op, s, compare # ["csel NEW, $d, $a, " # keeps], [SpoilsFlags]>;
}

multiclass Indivisible<string mnemonic, Op op, AtomicSize s> {
  def "" : Inst<mnemonic # "${order}" # s.Suffix # " $a, $d, [$p]",
                [(set s.Regs:$d, (op Xsp:$p, s.Regs:$a, ordering:$order))]>;
}

foreach s = [AtomicSize<W8, "b", "B">, AtomicSize<W16, "h", "H">, AtomicSize<W, "", "W">,
             AtomicSize<X, "", "X", Full>] in {
  defvar R = s.Regs;
  defvar t = s.Type;
  defvar N = s.Name;

  let Selected = false in {
    def LDAR#N : Inst<"ldar" # s.Suffix # " $d, [$p]", [(set R:$d, (atomic_load Xsp:$p, SequentiallyConsistent))]>;
    def STLR#N : Inst<"stlr" # s.Suffix # " $a, [$p]", [(atomic_store R:$a, Xsp:$p, SequentiallyConsistent)]>;
  }
  def : Pat<(t (atomic_load $p, Relaxed)), (Named<"LDR" # N>.I $p)>;
  def : Pat<(t (atomic_load $p, imm)), (Named<"LDAR" # N>.I $p)>;
  def : Pat<(atomic_store t:$a, $p, Relaxed), (Named<"STR" # N>.I $a, $p)>;
  def : Pat<(atomic_store t:$a, $p, imm), (Named<"STLR" # N>.I $a, $p)>;

  defm LoopNand#N : Exclusive<atomic_nand, s, ["and NEW, $d, $a", "mvn NEW, NEW"]>;
  let Forbids = [LSE] in {
    defm LoopSwap#N : Exclusive<atomic_swap, s, ["mov NEW, $a"]>;
    defm LoopAdd#N : Exclusive<atomic_add, s, ["add NEW, $d, $a"]>;
    defm LoopSub#N : Exclusive<atomic_sub, s, ["sub NEW, $d, $a"]>;
    defm LoopAnd#N : Exclusive<atomic_and, s, ["and NEW, $d, $a"]>;
    defm LoopOr#N : Exclusive<atomic_or, s, ["orr NEW, $d, $a"]>;
    defm LoopXor#N : Exclusive<atomic_xor, s, ["eor NEW, $d, $a"]>;
    defm LoopSMin#N : ExclusiveLimit<atomic_smin, s, true, "lt">;
    defm LoopSMax#N : ExclusiveLimit<atomic_smax, s, true, "gt">;
    defm LoopUMin#N : ExclusiveLimit<atomic_umin, s, false, "lo">;
    defm LoopUMax#N : ExclusiveLimit<atomic_umax, s, false, "hi">;

    def LoopCAS#N : Inst<Lines<[".Lretry$unique:",
                                "ldaxr" # s.Suffix # " $d, [$p]",
                                "cmp $d, $old" # s.ZeroExtended,
                                "b.ne .Ldone$unique",
                                "stlxr" # s.Suffix # " w16, $new, [$p]",
                                "cbnz w16, .Lretry$unique",
                                ".Ldone$unique:"]>.Text,
                         [(set (early R:$d), (cmpxchg Xsp:$p, R:$old, R:$new, SequentiallyConsistent)), SpoilsFlags]> {
      let Selected = false;
      let Clobbers = [X16];
    }
    def : Pat<(cmpxchg $p, t:$old, $new, imm), (Named<"LoopCAS" # N>.I $p, $old, $new)>;
  }

  let Requires = [LSE] in {
    defm SWP#N : Indivisible<"swp", atomic_swap, s>;
    defm LDADD#N : Indivisible<"ldadd", atomic_add, s>;
    defm LDSET#N : Indivisible<"ldset", atomic_or, s>;
    defm LDEOR#N : Indivisible<"ldeor", atomic_xor, s>;
    defm LDSMIN#N : Indivisible<"ldsmin", atomic_smin, s>;
    defm LDSMAX#N : Indivisible<"ldsmax", atomic_smax, s>;
    defm LDUMIN#N : Indivisible<"ldumin", atomic_umin, s>;
    defm LDUMAX#N : Indivisible<"ldumax", atomic_umax, s>;
    def CAS#N : Inst<"cas${order}" # s.Suffix # " $d, $new, [$p]",
                     [(set R:$d, (cmpxchg Xsp:$p, (tied R:$old), R:$new, ordering:$order))]>;
    def LDCLR#N : Inst<"ldclr${order}" # s.Suffix # " $a, $d, [$p]",
                       [(set R:$d, (atomic_and Xsp:$p, (not R:$a), ordering:$order))]>;
    def : Pat<(atomic_and $p, t:$a, ordering:$order),
              (Named<"LDCLR" # N>.I $p, (Named<"MVN" # s.Wide.Name>.I $a), $order)>;
  }
}
