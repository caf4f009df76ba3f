/* The simulator's memory is all writable, so data is loaded where it is used. */
ENTRY(start)
SECTIONS {
  .data 0x400 : { *(.data*) *(.bss*) }
  .text 0x4000 : { *(.text*) *(.rodata*) }
  .reset 0xfffe : { *(.reset) }
}
