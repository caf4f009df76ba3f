	.text
	.globl f
	.type f, @function
f:	.cfi_startproc
	pushq %rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
1:	lock; cmpxchgl %esi, (%rdi)   # a prefix on its own
	jne 1b
	je 2f
	.skip 125, 0x90
	jmp 3f                        # its growth pushes the one before out of reach
2:	.skip 128, 0x90
3:	jmp f
	jne elsewhere
	callq local
	callq elsewhere@PLT
	movq elsewhere@GOTPCREL(%rip), %rax
	movl $(4f - 3b), %eax
	movl $later, counter+4(%rip)
	leaq 4f(%rip), %rax
	.p2align 5
4:	.pushsection fixups, "a"
	.long 1b - ., 4b - 1b
	.word 1
	.popsection
	.cfi_undefined %rip
local:	retq
	.cfi_endproc
	.size f, . - f
	later = 1000
	.data
counter: .quad variable@DTPOFF
	.long elsewhere@PLT - ., elsewhere@GOTPCREL + 4
