	.text
	.globl f
f:	addi sp, sp, -16
1:	auipc a0, %pcrel_hi(variable)
	addi a0, a0, %pcrel_lo(1b)
	beqz a0, 2f
	beqz a1, 3f
	beqz a2, 4f
2:	.option push
	.option norvc
	.rept 100
	addi a0, a0, 1
	.endr
	.option pop
3:	addi a0, a0, 1
	.skip 5000
4:	j 1b
	.option arch, -m
	.option arch, +m
	mul a0, a0, a1
	call elsewhere
	ret
	.data
	.half 1
	.word 4b - 1b
	.dword f
	.align 4
variable: .uleb128 4b - 1b
