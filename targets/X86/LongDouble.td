// long double. A value lives in the low ten bytes of a vector register, and each operation takes it
// through memory to the x87 stack and back. So that stack is empty between instructions, as calls need it.

def FR80 : VectorRegisters<[f80], "xmm", AllXMMs> { let Holder = VR128X; }
def : LegalTypes<[f80], FR80> { let Requires = [SSE2]; }

// The lowest 16 bytes of the ABI's red zone, which the Frame leaves alone.
class Transit<int offset = 0> { string At = !cast<string>(!add(-128, offset)) # "(%rsp)"; }

class X87Inst<list<string> lines, list<dag> meaning> : Inst<!interleave(lines, "\n"), meaning>;
class X87Moves<Encoding e> {
  list<string> PushA = [e.Prefix # "movups $a, " # Transit<>.At, "fldt " # Transit<>.At];
  list<string> PushB = [e.Prefix # "movups $b, " # Transit<>.At, "fldt " # Transit<>.At];
  // A load that is wider than the two parts of the store would wait until those have reached the cache.
  list<string> Pop = ["fstpt " # Transit<>.At, e.Prefix # "movq " # Transit<>.At # ", $d",
                      e.Prefix # "pinsrw $$4, " # Transit<8>.At # !if(e.IsVex, ", $d, $d", ", $d")];
}

foreach e = [Legacy, Vex] in
  let Requires = e.Requires, Forbids = e.Forbids in {
    defvar v = e.Prefix;
    defvar pushA = X87Moves<e>.PushA;
    defvar pushB = X87Moves<e>.PushB;
    defvar pop = X87Moves<e>.Pop;

    def e.Name#LOAD80 : X87Inst<["fldt $p"] # pop, [(set FR80:$d, (load addr:$p))]>;
    def e.Name#STORE80 : X87Inst<pushA # ["fstpt $p"], [(store FR80:$a, addr:$p)]>;
    def : Pat<(f80 imm:$c), (Encoded<e, "LOAD80">.I (pooled $c))>;
    def e.Name#PUSH80 : X87Inst<pushA, [(push_result FR80:$a)]>;
    def e.Name#POP80 : X87Inst<pop, [(set FR80:$d, (pop_result))]>;

    foreach op = [fadd, fsub, fmul, fdiv]<Op> in
      def e.Name#!toupper(!cast<string>(op))#80 : X87Inst<pushB # pushA # [op # "p %st, %st(1)"] # pop,
                                                          [(set FR80:$d, (op FR80:$a, FR80:$b))]>;
    foreach row = [(fneg "fchs"), (fabs "fabs"), (sqrt "fsqrt"), (rint "frndint")] in
      def e.Name#!toupper(!getdagarg<string>(row, 0))#80
          : X87Inst<pushA # [!getdagarg<string>(row, 0)] # pop, [(set FR80:$d, (!getdagop<Op>(row) FR80:$a))]>;

    def e.Name#UCOMI80 : X87Inst<pushB # pushA # ["fucomip %st(1), %st", "fstp %st(0)"],
                                 [(set EFLAGS, (float_flags FR80:$a, FR80:$b))]>;
    def e.Name#SELECT80 : Inst<"j$c .Lskip$unique\n" # v # "movaps $b, $d\n.Lskip$unique:",
                               [(set FR80:$d, (select (holds cond:$c, EFLAGS), (tied FR80:$a), FR80:$b))]>;
    def : Pat<(select $c, f80:$a, $b), (Encoded<e, "SELECT80">.I IfNE, $a, $b, TestsC)>;

    foreach p = [Single, Double] in {
      defvar size = !if(!eq(p, Single), "s ", "l ") # Transit<>.At;
      defvar move = v # "mov" # p.Scalar;
      def e.Name#CVT#!toupper(p.Scalar)#TO80 : X87Inst<[move # " $a, " # Transit<>.At, "fld" # size] # pop,
                                                       [(set FR80:$d, (fpext p.Regs:$a))]>;
      def e.Name#CVT80TO#!toupper(p.Scalar) : X87Inst<pushA # ["fstp" # size, move # " " # Transit<>.At # ", $d"],
                                                      [(set p.Regs:$d, (fptrunc FR80:$a))]>;
    }

    defvar pushInteger = ["movq $a, " # Transit<>.At, "fildll " # Transit<>.At];
    def e.Name#CVTSI64TO80 : X87Inst<pushInteger # pop, [(set FR80:$d, (sitofp GR64:$a))]>;
    // What was taken for negative lacks 2^64.
    def e.Name#CVTUSI64TO80 : X87Inst<pushInteger # ["testq $a, $a", "jns .Lskip$unique",
                                                     "movl $$0x5f800000, " # Transit<>.At, "fadds " # Transit<>.At,
                                                     ".Lskip$unique:"] # pop,
                                      [(set FR80:$d, (uitofp GR64:$a)), SpoilsFlags]>;
    // The control word says for a moment to round toward zero. What is out of range gives the least integer.
    def e.Name#CVTT80TOSI64 : X87Inst<pushA
                                      # ["fnstcw " # Transit<8>.At, "fnstcw " # Transit<10>.At,
                                         "orw $$0xc00, " # Transit<10>.At,
                                         "fldcw " # Transit<10>.At, "fistpll " # Transit<>.At, "fldcw " # Transit<8>.At,
                                         "movq " # Transit<>.At # ", $d"],
                                      [(set GR64:$d,
                                            (select (folt (fabs FR80:$a), (sitofp:$limit (i128 (shl 1, 63)))),
                                                    (fptosi $a), (shl 1, 63))),
                                       SpoilsFlags]> {
      let Selected = false;
    }
    def : Pat<(i64 (fptosi f80:$a)), (Encoded<e, "CVTT80TOSI64">.I $a)>;
  }

defm lower_ : FloatComparisons<f80>;
def : Expansion<(fmuladd f80:$a, $b, $c), (fadd (fmul $a, $b), $c)>;

defm : MathRoutines<f80, "l">;
defm : IntegerConversionRoutines<f80, "xf", i128>;
def : LibCall<fptoui, [i64, f80], "__fixunsxfdi">;

// __float128
defm : QuadRoutines<"f128">;
defm : ResizingRoutines<f80, "xf", f128, "tf">;
