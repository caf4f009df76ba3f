	.text
	.p2align 2
first:	.cfi_startproc
	.cfi_personality 0x9b, routine
	.cfi_lsda 0x1b, table
	.skip 2
	.cfi_adjust_cfa_offset 16
	.cfi_rel_offset 3, 8
	.skip 100
	.cfi_remember_state
	.cfi_def_cfa 6, 32
	.cfi_offset 70, -24
	.cfi_offset 12, 8
	.skip 1000
	.cfi_def_cfa_register 7
	.cfi_register 13, 14
	.cfi_same_value 3
	.cfi_undefined 15
	.cfi_restore 70
	.cfi_val_offset 5, -16
	.skip 70000
	.cfi_restore_state
	.cfi_escape 0x0e, 0x40
	.skip 2
	.cfi_endproc
second:	.cfi_startproc simple
	.cfi_signal_frame
	.cfi_return_column 5
	.cfi_def_cfa 7, 8
	.skip 2
	.cfi_endproc
	.section .gcc_except_table, "a"
table:	.byte 0
