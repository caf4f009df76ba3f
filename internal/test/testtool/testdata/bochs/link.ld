SECTIONS {
  . = 0x7c00;
  .boot : { *(.boot) }
  .text : { *(.text*) }
  .data : { *(.rodata*) *(.data*) *(.got*) }
  ASSERT(. <= 0x7e00 + 14 * 0x8000, "the program is larger than what boot.S loads")
  . = 0x100000;
  .bss : { *(.bss*) *(COMMON) }
  ASSERT(. <= 0x4000000, "the program's variables reach the memory that mmap hands out")
  /DISCARD/ : { *(.eh_frame) *(.note*) *(.comment) }
}
