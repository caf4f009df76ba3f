	.section .rodata.str1.1, "aMS", @progbits, 1
.La:	.asciz "a"
.Lb:	.asciz "bc"
	.pushsection .data.mine
	.long .La, .Lb + 1
	.pushsection notes, "", %note
	.long 0, 0, 1
	.popsection
	.long 2
	.section ".odd name", "aw"
	.long 3
	.previous
	.long 4
	.previous
	.long 5
	.popsection
	.asciz "d"

	.data 2
	.byte 2
	.subsection 1
	.byte 1
	.data
	.byte 0

	.section .data.f, "awG", @progbits, f, comdat
	.weak f
f:	.long g
	.section .rodata.f, "a?", @progbits
g:	.long f
	.section .data.h, "awG", @progbits, nameless
	.byte 1
	.section follower, "ao", @progbits, g
	.byte 1
	.section kept, "awR", @progbits, unique, 7
	.byte 1
	.section .tdata, "awT", @progbits
local:	.long 1
	.bss
	.p2align 12
	.zero 100000
	.section .init_array.00005, "aw"
	.long f
	.ident "made by hand"
