package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/runtime/target/opdef"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

// mistake is one edit of a right description. Without old, new is added at the end of the file.
type mistake struct{ file, old, new, want string }

// plant returns the main file of a copy of the description, with the mistake in it.
func (m mistake) plant(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	source, main := os.DirFS("testdata"), m.file
	if m.file != "Small.td" && m.file != "Claims.td" {
		source = targets.FS
		main = strings.TrimSuffix(strings.Split(m.file, "/")[0], ".td") + ".td"
	}
	if err := os.CopyFS(dir, source); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, m.file)
	text, err := os.ReadFile(file)
	if err != nil || !strings.Contains(string(text), m.old) {
		t.Fatalf("%s has no %q: %v", m.file, m.old, err)
	}
	edited := string(text) + m.new
	if m.old != "" {
		edited = strings.Replace(string(text), m.old, m.new, 1)
	}
	if err := os.WriteFile(file, []byte(edited), 0o666); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, main)
}

const (
	smallMode       = "AddressMode<GPR, -32768, 32767>;"
	smallFrame      = "Frame<SP, R7, ADDI, JUMP>;"
	smallConvention = "let SlotBytes = 4;"
	extraRegister   = "def E : Register { let ExistsWith = [Fast]; }\ndef Extra : RegisterClass<[i32], [E], [\"e\"]>;\n"
)

// Here a mistake wants the name of the claim that is refuted.
func TestFalseClaimsAreRefuted(t *testing.T) {
	const compare = "def below : Op<BoolOf<AnyInt>, TwoInts, (ult $a, $b)>;\n"
	for _, m := range []mistake{
		{"Small.td", "", "def less : Op<AnyInt, TwoInts, (sub $a, $b)> { let Commutative = true; }", "less as Commutative"},
		{"Small.td", "", "def halve : Op<AnyInt, OneInt, (lshr $a, 1)> { let Promotion = [AnyBits]; }", "the Promotion of halve"},
		{"Small.td", "", "def less : Op<BoolOf<AnyInt>, TwoInts, (slt $a, $b)> { let Promotion = [ZeroBits, ZeroBits]; }", "the Promotion of less"},
		{"Small.td", "", compare + "def : Swapped<below, uge>;", "uge as the swapped below"},
		{"Small.td", "", compare + "def : Inverse<below, ugt>;", "ugt as the inverse of below"},
		{"Small.td", "", compare + "def : MaskOf<below, mask_slt>;", "mask_slt as the mask of below"},
		{"RISCV.td", "", "def : Actions<[sitofp], [f64], Through<f32>, [i64]>;", "sitofp of f64 by way of f32"},
		{"RISCV.td", "", "def : Actions<[zext], [i64], Through<i8>, [i16]>;", "zext of i64 by way of i8"},
		{"RISCV.td", "", "def : Actions<[fneg], [f32], Promote<f64>>;", "fneg of f32 by way of f64"},
		{"Small.td", "GPR, MOV, LW, SW", "GPR, MOV, LBU, SW", "LBU as Load"},
		{"Small.td", "GPR, MOV, LW, SW", "GPR, MOV, LW, SB", "SB as Store"},
		{"Small.td", "(set GPR:$d, GPR:$a)", "(set GPR:$d, (and GPR:$a, 0xffff))", "MOV as Copy"},
		{"Small.td", "(add GPR:$a, SignedRange", "(xor GPR:$a, SignedRange", "ADDI as Add"},
		{"Small.td", "SignedRange<-32768, 32767>:$b", "Immediate<(sgt $value, 0)>:$b", "ADDI as Add"},
		{"RISCV/Calls.td", "(add GPR:$a, simm32:$b)", "(sub GPR:$a, simm32:$b)", "ADDFar as AddFar"},
		{"X86/Control.td", "RSP, -8)", "RSP, -16)", "the address of PUSH as Push"},
		{"X86/Control.td", "(add RSP, 8)", "(add RSP, 4)", "the stack pointer after POP as Pop"},
		{"AMDGPU.td", "AndNot = S_ANDN2_B64", "AndNot = S_AND_B64", "S_AND_B64 as AndNot"},
		{"AMDGPU.td", "MoveMask = S_MOV_B64", "MoveMask = S_MOV_B32", "S_MOV_B32 as MoveMask"},
		{"AMDGPU.td", "SaveOr = S_OR_", "SaveOr = S_AND_", "the mask after S_AND_SAVEEXEC_B64 as SaveOr"},
		{"AMDGPU.td", "IfAny = S_CBRANCH_EXECNZ", "IfAny = S_CBRANCH_EXECZ", "S_CBRANCH_EXECZ as BranchIfAny"},
		{"AMDGPU.td", "MaxIdle = 8", "MaxIdle = 16", "S_NOP as Idle"},
		{"AMDGPU/Memory.td", "(lshr S32:$p, 6)", "(lshr S32:$p, 5)", "SPILL as Spill"},
	} {
		t.Run(m.want, func(t *testing.T) {
			status, _, stderr := tdgen("prove", "-solver", "none", "-cache", "none", "-rule", m.want, m.plant(t))
			if status != 1 || !strings.Contains(stderr, "error: "+m.want+" is wrong") {
				t.Errorf("prove exits with %d and says:\n%s", status, stderr)
			}
		})
	}
}

func TestMistakesInAMachineAreErrors(t *testing.T) {
	mode := func(fields string) string { return "AddressMode<GPR, -32768, 32767> { " + fields + " }" }
	frame := func(fields string) string { return "Frame<SP, R7, ADDI, JUMP> { " + fields + " }" }
	for _, m := range []mistake{
		{"Small.td", smallMode, mode(`let Base = "[$b, $o]";`), "names $o, but the parts of its form are"},
		{"Small.td", smallMode, mode(`let Base = "[$b]";`), "leaves out $d"},
		{"Small.td", smallMode, mode(`let Scales = [1, 4]; let BaseIndex = "$d($b,$i)";`), "leaves out $s"},
		{"Small.td", smallMode, mode(`let Scales = [3]; let BaseIndex = "$d($b,$i,$s)";`), "a scale is a power of two"},
		{"Small.td", smallMode, mode(`let Index = "$d(,$i,$s)";`), "Index would be ignored"},
		{"Small.td", smallMode, mode(`let Symbol = "$d($b)";`), "names $b, but the parts of its form are"},
		{"Small.td", "", `def : LibCall<udiv, [i32], "__divsi3">;`, "__divsi3 does sdiv"},
		{"Small.td", "", `def I : Inst<"i $d, $a", [(set GPR:$d, (bswap GPR:$a))]> { let Clobbers = [SP]; }`, "which holds the frame"},
		{"Small.td", "", `def I : Inst<"i $d, $a", [(set GPR:$d, (bswap Fixed<GPR, SP>:$a))]>;`, "$a is fixed in SP, which is Reserved"},
		{"Small.td", "", `def I : Inst<"i $d", [(set GPR:$d, (smax Fixed<GPR, R2>:$a, Fixed<GPR, R2>:$b))]>;`, "a register of their own"},
		{"Small.td", "", `def I : Inst<"i $d", [(set (early GPR:$d), (bswap (tied GPR:$a)))]>;`, "tied to a result that is early"},
		{"Small.td", "", `def I : Inst<"i", [(ret)]> { let Clobbers = [R1]; }`, "I ends a block"},
		{"Small.td", "", `def Wide : RegisterClass<[i64], [R0, R2], ["w0", "w1"]>;`, "Wide seems to take R0 and R1 of GPR together"},
		{"Small.td", "", "def : RegisterReservation<R0>;", "R0 cannot be reserved, since a Convention needs it"},
		{"Small.td", "", "def : RegisterReservation<SP>;", "since the Frame needs it"},
		{"Small.td", "def R#n : Register;", "def R#n : Register { let ExistsWith = !if(n, []<Feature>, [Fast]); }", "must have R0, since a Convention needs it"},
		{"Small.td", "def R#n : Register;", "def R#n : Register { let ExistsWith = !if(!eq(n, 7), [Fast], []<Feature>); }", "must have R7, since the Frame needs it"},
		{"Small.td", "", extraRegister + `def I : Inst<"i $d, $a", [(set Extra:$d, (bswap GPR:$a))]> { let Selected = false; }`, "$d has no register on some processors"},
		{"Small.td", "", extraRegister + `def I : Inst<"i $d", [(set GPR:$d, (bswap Fixed<Extra, E>:$a))]> { let Selected = false; }`, "$a has no register on some processors"},
		{"Small.td", "", "def E : Register { let ExistsWith = [Fast]; let Reserved = true; }", "ExistsWith would be ignored"},
		{"X86/VectorMasks.td", "(mask_eq $a, $b), [SSE41], LowSizes>", "(mask_eq $a, $b), [SSE41], SizesBefore512>", "which no form can encode"},
		{"X86/VectorPredicates.td", "(and test, VK:$m)", "(and test, VKX:$m)", `{%k0}", which no form can encode`},
		{"Small.td", "", "def P : RegisterTuple<[R0]>;", "a tuple needs two parts"},
		{"Small.td", "", "def P : RegisterTuple<[R0, R1]>;\ndef Q : RegisterTuple<[P, R1]>;", "the parts of Q overlap in R1"},
		{"Small.td", "", "def P : RegisterTuple<[R7, SP]>;", "SP cannot be part of P"},
		{"Small.td", "", "def H : Register;\ndef P : RegisterTuple<[R0, H]>;", "H is in no class"},
		{"Small.td", "", `def Wide : RegisterClass<[i128], [RegisterTuple<[R0, R1]>], ["w0"]>;`, "but its parts have only 8"},
		{"Small.td", "[R5, R6, R7]>", "[R5, R6, R7, RegisterTuple<[R4, R5]>]>", "so list only one of them"},
		{"Small.td", smallFrame, frame("let Address = ADDI;"), "Address needs an instruction with the operands (result, address)"},
		{"Small.td", `"r1", "r2"`, `"r1", "r1"`, `R1 and R2 are both called "r1"`},
		{"Small.td", `"r1", "r2"`, `"r1", ""`, "R2 has no name"},
		{"Small.td", "def : " + smallFrame, "def FP : Register;\ndef : Frame<SP, FP, ADDI, JUMP>;", "GPR holds pointers, so it needs the Frame's FP"},
		{"Small.td", smallFrame, "Frame<SP, SP, ADDI, JUMP>;", "a register of its own for each purpose"},
		{"Small.td", smallFrame, "Frame<SP, R7, ADDI, RET>;", "RET cannot serve as Jump"},
		{"Small.td", smallFrame, frame("let Link = R5;"), "R5 cannot be Preserved"},
		{"Small.td", smallFrame, frame("let Link = R1;"), "no value can be passed in R1"},
		{"Small.td", smallFrame, frame("let Align = 2;"), "aligned at least like a pointer"},
		{"Small.td", smallFrame, frame("let Scratch = R4;"), "Scratch would be ignored"},
		{"Small.td", "SignedRange<-32768, 32767>:$b", "SignedRange<-128, 127>:$b", "give the Frame an AddFar"},
		{"Small.td", `"j $target"`, `"j"`, "leaves out $target"},
		{"Small.td", "(set GPR:$d, GPR:$a)]>;", "(set GPR:$d, GPR:$a)]> { let Clobbers = [R4]; }", "since it destroys R4"},
		{"Small.td", "(load mem:$p))]>;", "(load mem:$p))]> { let Align = 8; }", "a slot for GPR is aligned to 4 bytes"},
		{"Small.td", "(set GPR:$d, GPR:$a)]>;", "(set GPR:$d, GPR:$a)]> { let Align = 4; }", "Align would be ignored"},
		{"Small.td", "[R0, R1, R2, R3]", "[R0, R1, R1, R3]", "R1 is among the Arguments twice"},
		{"Small.td", "[R0, R1]>]", "[R0, SP]>]", "no value can be passed in SP"},
		{"Small.td", "[R5, R6, R7]", "[R5, R6]", "the frame pointer R7 must be Preserved"},
		{"Small.td", smallConvention, "let CountRegister = R0;", "must have no other use in a call"},
		{"Small.td", smallConvention, "let VaListSavedAt = 0;", "VaStack and VaSavedStart overlap"},
		{"Small.td", smallConvention, "let VaList = [];", "needs one VaStack"},
		{"Small.td", smallConvention, "let VaList = [VaStack<0>, VaOffset<4, Arguments[0], 0>];", "count from a VaSavedStart"},
		{"Small.td", smallConvention, "let ArgumentRules = [PassInRegisters<[], Pool<[i32], [R4]>>];", "not among the Arguments"},
		{"Small.td", smallConvention, "let ArgumentRules = [PassOnStack<[]>, PassInRegisters<>];", "puts everything on the stack"},
		{"Small.td", smallConvention, "let ArgumentRules = [];", "gives out its registers"},
		{"Small.td", smallConvention, "let ArgumentRules = [PassInRegisters<[IfWide, IfNot<IfWide>]>];", "a test and its opposite"},
		{"Small.td", smallConvention, "let ResultRules = [PassAs<[IfType<[f64]>], i32>];", "have the size of i32"},
		{"Small.td", smallConvention, `let Routines = ["none"];`, "no LibCall names it"},
		{"Small.td", smallConvention, "let VaListStackAt = 8;", "leave room in the 8 VaListBytes"},
		{"Small.td", smallConvention, "let ExtendTo = f32;", "must be an integer"},
		{"Small.td", "", "def : Convention<[], [], [R7]>;", "this convention would be ignored"},
		{"Small.td", "", "def : Actions<[mul], [i64], Call>;", "no LegalTypes lists i64"},
		{"Small.td", "", "def : Actions<[add], [i32], Through<i1>>;", "add of i32 cannot be done by way of i1"},
		{"Small.td", "", "def : Actions<[phi], [i32], Expand>;", "the action Expand is not supported for phi"},
		{"Small.td", "", "def same : Op<i1, (ins i1:$a, i1:$b), (eq $a, $b)>;\ndef : MaskOf<same, same>;", "wider than i1"},
		{"RISCV.td", "", "def : Actions<[rotl], [i8], Promote<i64>>;", "rotl cannot be done in a wider type"},
		{"Small.td", "(set GPR:$d, GPR:$a)]>;", "(set GPR:$d, GPR:$a)]> { let Requires = [Fast]; }", "on plain, MOV is needed here"},
		{"Small.td", "def LBU", "//", "of i32 and i8 has no pattern"},
		{"Small.td", "", `def : LibCall<mul, [i32], "">;`, "a LibCall needs a name"},
		{"Small.td", "", `def twice : Op<AnyInt, OneInt, (add $a, $a)> { let Static = ["b"]; }`, "twice has no operand $b"},
		{"Small.td", "", "def low : Op<i1, OneInt, (i1 1)> { let Promotion = [AnyBits]; }", "a Promotion needs integer operands"},
		{"Small.td", "", "def : Inverse<add, sub>;", "Inverse relates comparisons"},
		{"Claims.td", ", (set CC, (undef))", "", "CALL calls a routine, which may change the flags"},
		{"RISCV/Moves.td", "[T0, RA]", "[T0]", "its Clobbers need RA"},
		{"RISCV/Calls.td", "[FA0, FA1]", "[FA0, A2]", "A2 cannot carry f32"},
		{"RISCV/Calls.td", "let SaveAs = i64;", "let SaveAs = i128;", "saved as i128, which no LegalTypes lists"},
		{"RISCV.td", "", "def : Moves<GPR32, MV, LD, SD>;", "values of GPR32 are moved as GPR"},
		{"RISCV.td", "", "def : Moves<GPR, FMVD, LD, SD>;", "which is not in FPR64"},
		{"X86/Calls.td", "VaOffset<4,", "VaOffset<0,", "VaOffset and VaOffset overlap"},
		{"AMDGPU.td", "MoveVector = V_MOV_B32", "MoveVector = S_MOV_B32", "whose PerLane is true"},
		{"AMDGPU/Timing.td", "[VMCNT], S_WAITCNT_VM", "[VMCNT], S_WAITCNT_LGKM", "must mean (await 0, $lgkm)"},
		{"AMDGPU.td", "", `def : LibCall<frem, [f32], "fmodf">;`, "with a Wave would ignore this LibCall"},
	} {
		t.Run(m.want, func(t *testing.T) {
			status, _, stderr := tdgen("check", m.plant(t))
			if status != 1 || !strings.Contains(stderr, m.want) {
				t.Errorf("check exits with %d and says:\n%s", status, stderr)
			}
		})
	}
}

func TestTraitsFollowFromTheMeaning(t *testing.T) {
	file := mistake{file: "Small.td", new: `
		def ratio : Op<AnyInt, TwoInts, (udiv $a, $b)>;
		def third : Op<AnyInt, OneInt, (udiv $a, 3)>;
		def first : Op<AnyVector, (ins AnyVector:$a), (splat (extract $a, 0))>;
		def flipped : Op<AnyFloat, OneFloat, (bits_float (not (float_bits $a)))>;`}.plant(t)
	records, err := tdlang.Config{Fallbacks: []fs.FS{targets.FS}}.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(records, file)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]opdef.Traits{"ratio": opdef.Lanewise | opdef.MayTrap, "third": opdef.Lanewise, "first": 0, "flipped": opdef.Lanewise}
	got := map[string]opdef.Traits{}
	for name := range want {
		got[name] = m.Op(name).Traits
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("traits (-want +got):\n%s", diff)
	}
}
