package conform

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/test/testtool"
	"github.com/tdgen/tdgen/targets"
)

// mips is as much of MIPS32 as the harness needs. Unlike the shipped targets, it has delay slots and implicit addends.
const mips = `
include "prelude/Target.td"

def : Target<"mips-unknown-linux-gnu", i32> {
  let BigEndian = true;
  let Preamble = [".set noreorder"];
}
def : CPU<"mips32", []>;

defvar numbers = [2, 4, 5, 6, 29, 30, 31];
foreach n = numbers in
  def R#n : Register { let HardwareNumber = n; let Reserved = !eq(n, 29); }
def GPR : RegisterClass<[i32, i1], !foreach(n, numbers, !cast<Register>("R" # n)), !foreach(n, numbers, "$" # n)>;
def : LegalTypes<[i1, i32], GPR>;
def simm16 : SignedRange<-32768, 32767>;
def addr : AddressMode<GPR, -32768, 32767>;

def Jumping : InstKind;
def NOP : Inst<"nop", []> { let Selected = false; }
def : NoOperation<NOP>;
def : DelaySlots<[Jumping], 1, []>;

def MOVE : Inst<"move $d, $a", [(set GPR:$d, GPR:$a)]>;
def ADDIU : Inst<"addiu $d, $a, $b", [(set GPR:$d, (add GPR:$a, simm16:$b))]>;
def LW : Inst<"lw $d, $p", [(set GPR:$d, (load addr:$p))]>;
def SW : Inst<"sw $a, $p", [(store GPR:$a, addr:$p)]>;
def LA : Inst<"la $d, $s", [(set GPR:$d, symbol:$s)]>;
def LEA : Inst<"lea $d, $p", [(set GPR:$d, addr:$p)]>;
def B : Inst<"b $target", [(br)]>, OfKinds<[Jumping]> { let Selected = false; }
def BEQ : Inst<"beq $a, $b, $target", [(brcond (eq GPR:$a, GPR:$b))]>, OfKinds<[Jumping]>;
def JR : Inst<"jr $a", [(indirect_br GPR:$a)]>, OfKinds<[Jumping]>;
def JAL : Inst<"jal $s", [(call symbol:$s)]>, OfKinds<[Jumping]>;
def RET : Inst<"jr $$31", [(ret)]>, OfKinds<[Jumping]>;

def near : SymbolOperand<BranchFixup<10>, "$value", -131068, 131072, 4> { let Bias = -4; }
def BEQBits : InstForm<"beq $a, $b, $target", (ins GPR:$a, GPR:$b, near:$target)> {
  bits<5> a; bits<5> b; bits<18> target;
  bits<32> Bits = { 0b000100, a, b, target{17-2} };
}
def : ObjectFormat<8> { let ImplicitAddends = true; }

def : Moves<GPR, MOVE, LW, SW>;
def : Frame<R29, R30, ADDIU, B> {
  let Link = R31;
  let Address = LEA;
}
def : Convention<[Pool<[i32], [R4, R5, R6]>], [Pool<[i32], [R2]>], [R30]>;

def : Oracle {
  let Run = "qemu-mips $in";
  let Runtime = [".globl __start", "__start: b main", "nop",
                 "read: li $2, 4003", "syscall", "jr $31", "nop",
                 "write: li $2, 4004", "syscall", "jr $31", "nop",
                 "exit: li $2, 4001", "syscall"];
}
`

func loadMIPS(t *testing.T) (*model.Model, Options) {
	m, options := loadFrom(t, fstest.MapFS{"MIPS.td": {Data: []byte(mips)}}, targets.FS, "MIPS.td")
	options.Oracle.Assemble = testtool.Need(t, "llvm-mc") + " -triple=mips -filetype=obj $in -o $out"
	return m, options
}

func TestImplicitAddendsAgree(t *testing.T) {
	t.Parallel()
	m, options := loadMIPS(t)
	options.Only = []string{"BEQBits"}
	findings, err := Bits(m, options)
	wantAgreement(t, findings, err)
}

func TestDelaySlotsAreFilled(t *testing.T) {
	t.Parallel()
	m, options := loadMIPS(t)
	testtool.Need(t, "qemu-mips")
	options.Oracle.Link = fmt.Sprintf("%s.o && %s --section-start=.conform=0x20000000 $out.o -o $out",
		options.Oracle.Assemble, testtool.Need(t, "ld.lld"))
	findings, err := Behaviour(m, options)
	wantAgreement(t, findings, err, "it is the Frame's Address, which no processor has")
}
