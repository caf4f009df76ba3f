// Branches, calls and the stack.

def JMP : Inst<"jmp $target", [(br)]> { let Selected = false; }
def JMPr : Inst<"jmpq *$a", [(indirect_br GR64:$a)]>;
def JMPm : Inst<"jmpq *$p", [(indirect_br (load addr:$p))]>;

def JCC : Inst<"j$c $target", [(brcond (holds cond:$c, EFLAGS))]>;
def : Pat<(brcond $c), (JCC IfNE, TestsC)>;
def JFloatsDiffer : Inst<"jne $target\njp $target", [(brcond (floats_differ EFLAGS))]>;
def JFloatsEqual : Inst<"jne .Lskip$unique\njnp $target\n.Lskip$unique:", [(brcond (floats_equal EFLAGS))]>;
def : OppositeBranches<JFloatsEqual, JFloatsDiffer>;

def CALLs : Inst<"callq $s", [(call symbol:$s), SpoilsFlags]>;
def CALLplt : Inst<"callq $s@PLT", [(call got_symbol:$s), SpoilsFlags]>;
def CALLr : Inst<"callq *$a", [(call GR64:$a), SpoilsFlags]>;
def CALLm : Inst<"callq *$p", [(call (load addr:$p)), SpoilsFlags]>;
def TAILs : Inst<"jmp $s", [(tail_call symbol:$s)]>;
def TAILplt : Inst<"jmp $s@PLT", [(tail_call got_symbol:$s)]>;
def TAILr : Inst<"jmpq *$a", [(tail_call GR64Scratch:$a)]>;
def RET : Inst<"retq", [(ret)]>;

def UD2 : Inst<"ud2", [(trap)]>;
def INT3 : Inst<"int3", [(debug_trap)]>;

let Selected = false in {
  def PUSH : Inst<"pushq $a", [(store GR64:$a, (add:$top RSP, -8)), (set RSP, $top)]>;
  def POP : Inst<"popq $d", [(set GR64:$d, (load RSP)), (set RSP, (add RSP, 8))]>;
}
