# Data, expressions and symbols, for any target.
	.file "data.s"
	.data
start:	.byte 1, -1, 255, 'a', '\n', 0b101, 017, 0x1F ; .short 0x1234, -2
	.long 1+2*3, (1+2)*3, 1|2+3, 7/2, -7/2, -7%3, 1<<31, 256>>4, ~0, !0, !5, 6&3^1, 6!1
	.long 1<2, 2<=1, 1==1, 1!=1, 1<>2, 1&&0, 1||0, 3>2, 2>=3, - - 1
	.quad 0xfedcba9876543210, -1>>60 /* a comment
	over two lines */ , 3
	.octa 0x0102030405060708090a0b0c0d0e0f10
	.2byte 1
	.4byte 2
	.8byte 3
	.float 1.5, -0.1
	.double 1e300, -2
	.ascii "a;b#c//d", "\"\\\101\x41\t\0"
	.asciz "one", ""
	.string "two"
length = . - start
	.long length, later, end - start, (end - start) / 2 + later
	.uleb128 0, 127, 128, 624485, end - start
	.sleb128 0, 63, 64, -64, -65, start - end
	.zero 3
	.skip 2, 0xaa
	.space 200
	.fill 3, 2, 0x1234
	.fill 2
	.fill 100, 4, -2
	.skip 2f - 1f, 7
	.balign 16
1:	.byte 1
	.p2align 4, 0x55
2:	.byte 2
	.p2align 6, , 3
	.byte 3
	.balignw 4, 0x1234
	.org start + 0x600, 9
1:	.long 1b - 2b, 1f - 1b
1:
end:
	.set later, 42
	.set counter, 0
	.rept 3
	.set counter, counter + 1
	.byte counter
	.endr

	.balign 4
	.long start, end + 4, external, external - 8, visible + 1, external - ., visible - end, .Lprivate, "a b"
	.globl visible, alias
	.hidden visible
	.type visible, @object
visible:
.Lprivate: .long 5
	.size visible, . - visible
	.set alias, visible + 0
	.weak maybe, unused
	.protected maybe
maybe:	.long maybe
	.weakref reference, optional
	.long reference
	.comm shared, 40, 8
	.local own
	.comm own, 5, 4
	.equiv answer, 42
	.globl answer
	.symver visible, visible@V1
	.symver versioned, versioned@V2
	.long versioned
