// Copies, constants, addresses, loads, stores and changes of width.

def MOV64rr : Inst<"movq $a, $d", [(set GR64:$d, GR64:$a)]>;

def ZERO32 : Inst<"xorl $d, $d", [(set GR32:$d, 0), SpoilsFlags]> { let Selected = false; }
def MOV32r0 : Inst<"movl $$0, $d", [(set GR32:$d, 0)]> { let Shorter = [ZERO32]; }
def MOV32ri : Inst<"movl $$$a, $d", [(set GR32:$d, imm:$a)]>;
def : Pat<(i64 0), (MOV32r0)>;
def : Pat<(i64 uimm32:$a), (MOV32ri $a)>;
def MOV64ri32 : Inst<"movq $$$a, $d", [(set GR64:$d, simm32:$a)]> { let Selected = false; }
def : Pat<(i64 SignedRange<-2147483648, -1>:$a), (MOV64ri32 $a)>;
def MOV64ri : Inst<"movabsq $$$a, $d", [(set GR64:$d, imm:$a)]>;
foreach t = NarrowTypes in {
  def : Pat<(t 0), (MOV32r0)>;
  def : Pat<(t imm:$a), (MOV32ri (i32 (zext $a)))>;
}

def LEA64 : Inst<"leaq $p, $d", [(set GR64:$d, addr:$p)]>;
foreach address = [symbol, slot, outgoing]<Op> in
  def : Pat<(address:$p), (LEA64 $p)>;
def MOV64got : Inst<"movq $s@GOTPCREL(%rip), $d", [(set GR64:$d, got_symbol:$s)]>;

def TLSLocal : Inst<"movq %fs:0, $d\nleaq $s@TPOFF($d), $d", [(set GR64:$d, tls_local_symbol:$s)]>;
def TLSInitial : Inst<"movq %fs:0, $d\naddq $s@GOTTPOFF(%rip), $d",
                      [(set GR64:$d, tls_initial_symbol:$s), SpoilsFlags]>;
def LoadGuard : Inst<"movq %fs:40, $d", [(set GR64:$d, (stack_guard))]>;
// The linker looks for these very bytes, padding included.
def TLSDynamic : Inst<".byte 0x66\nleaq $s@TLSGD(%rip), %rdi\n.byte 0x66, 0x66, 0x48\ncallq __tls_get_addr@PLT",
                      [(set W64.A:$d, tls_dynamic_symbol:$s), SpoilsFlags]> {
  let Calls = true;
  let Clobbers = !tail(Scratch) # AllXMMs # AllMasks;
}

foreach w = WideWidths in
  def MOV#w.Bits#rm : Inst<"mov" # w.Suffix # " $p, $d", [(set w.Regs:$d, (load addr:$p))]>;
foreach w = AllWidths in {
  def MOV#w.Bits#mr : Inst<"mov" # w.Suffix # " $a, $p", [(store w.Regs:$a, addr:$p)]>;
  def MOV#w.Bits#mi : Inst<"mov" # w.Suffix # " $$$a, $p", [(store (w.Type simm32:$a), addr:$p)]>;
}
def : Moves<GR64, MOV64rr, MOV64rm, MOV64mr>;

multiclass Extend<string mnemonic, Op extend, Op extendingLoad, Width to, Width from> {
  def rr : Inst<mnemonic # " $a, $d", [(set to.Regs:$d, (extend from.Regs:$a))]>;
  def rm : Inst<mnemonic # " $p, $d", [(set to.Regs:$d, (extend (from.Type (load addr:$p))))]>;
  def : Pat<(to.Type (extendingLoad from.Type, $p)), (!cast<Inst>(NAME # "rm") $p)>;
}
foreach from = [W8, W16] in {
  defm MOVZX32_#from.Bits : Extend<"movz" # from.Suffix # "l", zext, zextload, W32, from>;
  defm MOVSX32_#from.Bits : Extend<"movs" # from.Suffix # "l", sext, sextload, W32, from>;
}
foreach from = [W8, W16, W32] in
  defm MOVSX64_#from.Bits : Extend<"movs" # from.Suffix # "q", sext, sextload, W64, from>;

def : Pat<(i16 (sext i8:$a)), (MOVSX32_8rr $a)>;
def : Pat<(i16 (sextload i8, $p)), (MOVSX32_8rm $p)>;
def : Pat<(i16 (zext i8:$a)), (MOVZX32_8rr $a)>;
foreach from = [W8, W16] in {
  defvar ZeroExtendingLoad = Form<"MOVZX32_", from, "rm">.I;
  def : Pat<(from.Type (load $p)), (ZeroExtendingLoad $p)>;
  def : Pat<(i64 (zext from.Type:$a)), (Form<"MOVZX32_", from, "rr">.I $a)>;
  foreach to = !filter(t, [i16, i32, i64], !gt(t.Bits, from.Bits)) in {
    def : Pat<(to (zext (freeze (from.Type (load $p))))), (ZeroExtendingLoad $p)>;
    def : Pat<(to (anyextload from.Type, $p)), (ZeroExtendingLoad $p)>;
    if !ne(to, i32) then
      def : Pat<(to (zextload from.Type, $p)), (ZeroExtendingLoad $p)>;
  }
}
// Writing 32 bits clears the upper half, so this is dropped after most instructions.
def MOVZX64_32rr : Inst<"movl $a, $d", [(set GR32:$d, GR32:$a)]>;
def : Pat<(i64 (zext i32:$a)), (MOVZX64_32rr $a)>;
foreach extendingLoad = [zextload, anyextload]<Op> in
  def : Pat<(i64 (extendingLoad i32, $p)), (MOV32rm $p)>;

// Masks that an extension applies without a constant.
foreach t = [i32, i64] in {
  def : Pat<(and t:$a, 0xff), (MOVZX32_8rr $a)>;
  def : Pat<(and t:$a, 0xffff), (MOVZX32_16rr $a)>;
}
def : Pat<(and i64:$a, 0xffffffff), (MOVZX64_32rr $a)>;

foreach wide = AllWidths in {
  foreach narrow = !filter(t, [i1, i8, i16, i32], !lt(t.Bits, wide.Bits)) in {
    def : Pat<(narrow (trunc wide.Type:$a)), (just $a)>;
    def : Pat<(wide.Type (anyext narrow:$a)), (just $a)>;
  }
  foreach narrow = !filter(w, AllWidths, !lt(w.Bits, wide.Bits)) in
    def : Pat<(truncstore narrow.Type, wide.Type:$a, $p), (Form<"MOV", narrow, "mr">.I $a, $p)>;
}
