/* A boot sector that enters long mode with AVX-512 on, and calls exit(main(1)). */
	.section .boot,"ax"
	.code16
	.globl start
start:	cli
	xor %ax, %ax
	mov %ax, %ds
	mov %ax, %es
	mov %ax, %ss
	mov $0x7c00, %sp

	/* Load the rest of the disk at 0x7e00, in 14 reads of 64 sectors. */
	mov $14, %cx
1:	mov $packet, %si
	mov $0x42, %ah
	int $0x13
	addw $0x800, packet+6
	addw $64, packet+8
	loop 1b

	/* Open the A20 gate. */
	in $0x92, %al
	or $2, %al
	out %al, $0x92

	/* Map 128 MB one to one, in pages of 2 MB whose directory is at 0x3000. */
	mov $0x1000, %di
	mov $0x1800, %cx
	xor %ax, %ax
	rep stosw
	movl $0x2003, 0x1000
	movl $0x3003, 0x2000
	mov $0x3000, %di
	mov $0x83, %eax
	mov $64, %cx
2:	mov %eax, (%di)
	add $0x200000, %eax
	add $8, %di
	loop 2b

	cli
	mov $0x40620, %eax	/* PAE, OSFXSR, OSXMMEXCPT and OSXSAVE */
	mov %eax, %cr4
	mov $0x1000, %eax
	mov %eax, %cr3
	mov $0xc0000080, %ecx	/* EFER.LME */
	rdmsr
	or $0x100, %eax
	wrmsr
	lgdt table
	mov $0x80000033, %eax	/* paging and protection */
	mov %eax, %cr0
	ljmp $8, $long

	.code64
long:	mov $16, %ax
	mov %ax, %ds
	mov %ax, %es
	mov %ax, %ss
	mov $0x7000000, %rsp
	xor %ecx, %ecx
	xor %edx, %edx
	mov $0xe7, %eax		/* the state of x87, SSE, AVX and AVX-512 */
	xsetbv
	fninit
	mov $1, %edi
	call main
	mov %eax, %edi
	call exit

	.p2align 3
gdt:	.quad 0, 0x00209a0000000000, 0x0000920000000000
table:	.word 23
	.long gdt
packet:	.word 16, 64, 0, 0x7e0
	.quad 1
	.org 510
	.word 0xaa55
