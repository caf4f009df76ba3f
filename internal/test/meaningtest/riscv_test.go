package meaningtest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestRISCV(t *testing.T) {
	as := testtool.Need(t, "riscv64-linux-gnu-as")
	ld := testtool.Need(t, "riscv64-linux-gnu-ld")
	mc := testtool.Need(t, "llvm-mc")
	qemu := testtool.Need(t, "qemu-riscv64")
	m := loadModel(t, "RISCV.td")
	gnu := func(t *testing.T, source string) {
		testtool.Run(t, as, "-march=rv64gc", "--fatal-warnings", "-o", source+".o", source)
	}
	checkTarget(t, m, processor{
		features:    math.MaxUint64,
		jump:        "j",
		boxesFloats: true,
		// The runner keeps the state's address in gp, and t1 is any instruction's scratch.
		hidden: func(name string) bool { return name == "zero" || name == "gp" || name == "t1" },
		runner: riscvRunner,
		assemble: func(t *testing.T, source string) {
			gnu(t, source)
			testtool.Run(t, mc, "-triple", m.Tables.Triple, "-mattr=+m,+a,+d,+c", "-filetype=obj", "--fatal-warnings", "-o", source+".o", source)
		},
		link: func(t *testing.T, source, script, program string) []string {
			gnu(t, source)
			testtool.Run(t, ld, "--no-relax", "-T", script, "-o", program, source+".o")
			return []string{qemu, program}
		},
	})
}

func riscvRunner(b *bench) string {
	moves := func(mnemonic string) string {
		return b.eachRegister(func(name string, _, at int) string {
			if name[0] == 'f' {
				return fmt.Sprintf("f%s %s, %d(gp)", mnemonic, name, at)
			}
			return fmt.Sprintf("%s %s, %d(gp)", mnemonic, name, at)
		})
	}
	return strings.NewReplacer("LOADS", moves("ld"), "STORES", moves("sd"), "BYTES", fmt.Sprint(b.stateBytes),
		"JUMPED", fmt.Sprint(jumpedWord), "CALLED", fmt.Sprint(calledWord)).Replace(`
.option norelax
.section .landing,"ax"
.globl _start, jumped, called
jumped:	sd gp, JUMPED(gp)
	j save
.org 64
called:	sd gp, CALLED(gp)
	ret
_start:	lla gp, state
	li a7, 63  # read
	li a0, 0
	mv a1, gp
	li a2, BYTES
	ecall
	bne a0, a2, exit
	ld a0, 0(gp)
	slli a0, a0, 3
	lla t1, stubs
	add t1, t1, a0
	ld t1, 0(t1)
LOADS	jr t1
save:
STORES	li a7, 64  # write
	li a0, 1
	mv a1, gp
	li a2, BYTES
	ecall
	j _start
exit:	li a7, 93
	ecall
`)
}
