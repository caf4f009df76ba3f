// Atomic operations, in the mapping of the ELF psABI that has a fence after a sequentially consistent store.

// Aligned accesses are indivisible, but only fences order them.
def : MemoryModel<8, Relaxed, Relaxed>;

def ordering : NamedImmediate<["", ".aq", ".rl", ".aqrl", ".aqrl"]>;

def FENCE : Inst<"fence rw, rw", [(fence SequentiallyConsistent, SystemScope)]> { let Selected = false; }
def FENCEAcquire : Inst<"fence r, rw", [(fence Acquire, SystemScope)]>;
def FENCERelease : Inst<"fence rw, w", [(fence Release, SystemScope)]>;
def FENCETSO : Inst<"fence.tso", [(fence AcquireRelease, SystemScope)]>;
def FENCEThread : Inst<"# fence", [(fence SequentiallyConsistent, ThreadScope)]> { let Selected = false; }
def : Pat<(fence imm, ThreadScope), (FENCEThread)>;
def : Pat<(fence imm, imm), (FENCE)>;

multiclass AtomicLoad<Size s, int order, string before, string after> {
  def "" : Inst<before # "l" # s.Letter # " $d, 0($p)" # after,
                [(set GPR:$d, SignFilled<s, (atomic_load GPR:$p, order)>.Term)]> {
    let Selected = false;
  }
  def : Pat<(s.Type !if(!eq(order, SequentiallyConsistent), (atomic_load $p, imm), (atomic_load $p, order))),
            (!cast<Inst>(NAME) $p)>;
}
multiclass AtomicStore<Size s, int order, string before, string after> {
  def "" : Inst<before # "s" # s.Letter # " $a, 0($p)" # after, [(atomic_store s.Regs:$a, GPR:$p, order)]>;
}

class Lines<list<string> lines> { string Text = !interleave(lines, "\n"); }

let Requires = [A] in {
  foreach s = [Byte, Half, Word, Full] in {
    defm LoadRelaxed#s.Name : AtomicLoad<s, Relaxed, "", "">;
    defm LoadAcquire#s.Name : AtomicLoad<s, Acquire, "", "\nfence r, rw">;
    defm LoadSequential#s.Name : AtomicLoad<s, SequentiallyConsistent, "fence rw, rw\n", "\nfence r, rw">;
    defm StoreRelaxed#s.Name : AtomicStore<s, Relaxed, "", "">;
    defm StoreRelease#s.Name : AtomicStore<s, Release, "fence rw, w\n", "">;
    defm StoreSequential#s.Name : AtomicStore<s, SequentiallyConsistent, "fence rw, w\n", "\nfence rw, rw">;
    def : Pat<(atomic_store s.Type:$a, $p, imm), (Named<"StoreSequential" # s.Name>.I $a, $p)>;
  }

  foreach s = [Word, Full] in {
    foreach update = ["swap", "add", "and", "or", "xor", "smin", "smax", "umin", "umax"] in {
      defvar op = !cast<Op>("atomic_" # update);
      defvar mnemonic = "amo" # !cond(!eq(!substr(update, 0, 2), "sm") : !substr(update, 1),
                                      !eq(!substr(update, 0, 2), "um") : !substr(update, 1) # "u", true : update);
      def !toupper(mnemonic)#s.Name : Inst<mnemonic # "." # s.Letter # "$order $d, $a, ($p)",
                                           [(set GPR:$d,
                                                 SignFilled<s, (op GPR:$p, s.Regs:$a, ordering:$order)>.Term)]> {
        let Selected = false;
      }
      def : Pat<(op $p, s.Type:$a, ordering:$order), (Named<!toupper(mnemonic) # s.Name>.I $p, $a, $order)>;
    }

    // Nothing may come between the reservation and the store, not even a spill, so the loop is one record.
    def CMPXCHG#s.Name : Inst<Lines<[".Lretry$unique:",
                                     !if(!eq(s, Word), "sext.w", "mv") # " t1, $old",
                                     "lr." # s.Letter # ".aqrl $d, ($p)",
                                     "bne $d, t1, .Ldone$unique",
                                     "sc." # s.Letter # ".rl t1, $new, ($p)",
                                     "bnez t1, .Lretry$unique",
                                     ".Ldone$unique:"]>.Text,
                              [(set (early GPR:$d),
                                    SignFilled<s,
                                               (cmpxchg GPR:$p, s.Regs:$old, s.Regs:$new,
                                                        SequentiallyConsistent)>.Term)]> {
      let Selected = false;
    }
  }

  // A byte or a half is exchanged within its word. Shifts use the low five bits of $n, which say where it lies.
  foreach s = [Byte, Half] in {
    defvar spare = !sub(64, s.Type.Bits);
    def CMPXCHG#s.Name : Inst<Lines<["andi $word, $p, -4",
                                     "slli $n, $p, 3",
                                     "xor $change, $old, $new",
                                     "slli $change, $change, " # spare,
                                     "srli $change, $change, " # spare,
                                     "sllw $change, $change, $n",
                                     ".Lretry$unique:",
                                     "lr.w.aqrl $all, ($word)",
                                     "srlw $d, $all, $n",
                                     "xor t1, $d, $old",
                                     "slli t1, t1, " # spare,
                                     "bnez t1, .Ldone$unique",
                                     "xor $all, $all, $change",
                                     "sc.w.rl t1, $all, ($word)",
                                     "bnez t1, .Lretry$unique",
                                     ".Ldone$unique:"]>.Text,
                              [(set (early s.Regs:$d),
                                    (cmpxchg GPR:$p, s.Regs:$old, s.Regs:$new, SequentiallyConsistent)),
                               (set (early GPR:$word), (undef)), (set (early GPR:$n), (undef)),
                               (set (early GPR:$change), (undef)), (set (early GPR:$all), (undef))]> {
      let Selected = false;
    }
  }
  foreach s = [Byte, Half, Word, Full] in
    def : Pat<(cmpxchg $p, s.Type:$old, $new, imm), (Named<"CMPXCHG" # s.Name>.I $p, $old, $new)>;
}
