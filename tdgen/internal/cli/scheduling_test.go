package cli

import (
	"fmt"
	"strings"
	"testing"
)

func unselected(name, text, meaning, more string) string {
	return fmt.Sprintf("def %s : Inst<%q, [%s]> { let Selected = false; %s }\n", name, text, meaning, more)
}

func loadPair(second string) string {
	return unselected("LP", "lp $d, $e, $p", "(set GPR:$d, (load mem:$p)), (set GPR:$e, "+second+")", "") +
		"def : Fusion<(LW $x, (add $p, $n)), (LW $y, (add $p, (add $n, 4))), (LP $x, $y, (add $p, $n))>;"
}

func storeAndStep(value, step string) string {
	return unselected("SP1", "sw $a, $b, $n", "(store "+value+", (tied GPR:$b)), (set GPR:$e, "+step+")", "") +
		"def : Fusion<(SW $x, $p), (ADDI $p, $p, $n), (SP1 $p, $x, $p, $n)>;"
}

func guardedStore(value, guard string) string {
	return unselected("SWIF", "swif $c, $a, $p", "(store "+value+", mem:$p)", "let Guard = "+guard+";") +
		"def : Predication<SW, BODD, SWIF>;"
}

func TestFalseFusionsAndGuardsAreRefuted(t *testing.T) {
	for _, m := range []mistake{
		{"Small.td", "", loadPair("(load (add $p, 8))"), "the address of access 2 of LP for LW and LW"},
		{"Small.td", "", loadPair("(not (load (add $p, 4)))"), "$y of LP for LW and LW"},
		{"Small.td", "", storeAndStep("GPR:$a", "(sub $b, imm:$n)"), "$p of SP1 for SW and ADDI"},
		{"Small.td", "", storeAndStep("(not GPR:$a)", "(add $b, imm:$n)"), "the value of access 1 of SP1 for SW and ADDI"},
		{"Small.td", "", guardedStore("GPR:$a", "(not (i1 GPR:$c))"), "the guard of SWIF for BODD"},
	} {
		t.Run(m.want, func(t *testing.T) {
			status, _, stderr := tdgen("prove", "-solver", "none", "-cache", "none", "-rule", m.want, m.plant(t))
			if status != 1 || !strings.Contains(stderr, "error: "+m.want+" is wrong") {
				t.Errorf("prove exits with %d and says:\n%s", status, stderr)
			}
		})
	}
}

func TestMistakesInSchedulingAndFormsAreErrors(t *testing.T) {
	const kinds = "def Slow : InstKind;\n"
	const slow = `def I : Inst<"i $d, $a", [(set GPR:$d, (bswap GPR:$a))]>, OfKinds<[Slow]>;` + "\n"
	nop := unselected("NOP", "nop", "", "") + "def : NoOperation<NOP>;\n"
	for _, m := range []mistake{
		{"Small.td", "", loadPair("$p"), "LP must have the loads and stores of LW and then those of LW"},
		{"Small.td", "", "def : Fusion<(LW $x, $p), (ADDI $p, $p, 4), (LW $x, $p)>;", "LW writes 1 registers, but the two instructions write 2"},
		{"Small.td", "", "def : Fusion<(SW $x, $p), (LW $y, $p), (MOV $y, $x)>;", "LW may load what SW stores"},
		{"Small.td", "", "def : Fusion<(MOV $x, $y), (CALL $x), (CALL $y)>;", "CALL cannot be part of a Fusion"},
		{"Small.td", "", "def : Fusion<(MOV $x, $y), (MOV $x, $x), (MOV $x, $z)>;", "$z is no operand of the two"},
		{"Small.td", "", "def : Fusion<(MOV $x), (MOV $x, $x), (MOV $x, $x)>;", "MOV has 2 operands"},
		{"Small.td", "", guardedStore("(not GPR:$a)", "(i1 GPR:$c)"), "SWIF must have the meaning of SW"},
		{"Small.td", "", guardedStore("GPR:$a", "(i1 GPR:$c)") + "def : Pat<(store i32:$a, $p), (SWIF $a, $p, $a)>;", "only a Predication can use it"},
		{"Small.td", "", kinds + slow + `def : Hazard<[Slow], "Always", [Slow], 2>;`, "needs an instruction that does nothing"},
		{"Small.td", "", kinds + nop + `def : Hazard<[Slow], "Always", [Slow], 2>;`, "no instruction is of the kinds in Second"},
		{"Small.td", "", kinds + slow + nop + "def : DelaySlots<[Slow], 1, []>;", "the meaning of I is no branch"},
		{"Small.td", "", "def : NoOperation<MOV>;", "MOV must be one line without a meaning"},
		{"Small.td", "", `def : Addresses<GPR, [AddressForm<"$d($b)", 4, 8>]>;`, "its displacement may be zero"},
		{"Small.td", "", `def : Addresses<GPR, [AddressForm<"$d($b)", 0, 9, 3>]>;`, "a power of two that divides"},
		{"Small.td", "", `def : Addresses<GPR, [IndexedForm<"($b,$i)", [1], GPR, true>]>;`, "SignExtends needs an index that is narrower"},
		{"Small.td", "", `def I : Inst<"i $d", [(set GPR:$d, (bswap (tied GPR:$a, $e)))]>;`, "tied to $e, which is no result"},
		{"Small.td", "", `def : SignedRange<0, 64>, Computed<1, 0, 4>;`, "a MultipleRange whose values 4 divides"},
		{"Small.td", "", `def : TableImmediate<[1, 2], ["one"]>;`, "a text of its own for each"},
		{"Small.td", `[(br)]> {`, `[(br)]> { let Reach = 64;`, "Reach would be ignored"},
	} {
		t.Run(m.want, func(t *testing.T) {
			status, _, stderr := tdgen("check", m.plant(t))
			if status != 1 || !strings.Contains(stderr, m.want) {
				t.Errorf("check exits with %d and says:\n%s", status, stderr)
			}
		})
	}
}
