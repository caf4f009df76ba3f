; Runs the program from a reset. Its result is in r13 and r12 once it gets to "done".
	.text
	.globl start, done
	.type done, @function
start:
	mov #0x4000, sp
	call #run
done:
	jmp done

	.section .reset, "a"
	.short start
