// Copies, constants, addresses, loads, stores and changes of width.

def MV : Inst<"mv $d, $a", [(set GPR:$d, GPR:$a)]>;

// ---- Constants. Each is one record, so that it can be hoisted and built again as a whole.

// lui takes the upper 20 bits, rounded so that the lower 12 can be added with their sign.
def upper20 : Fragment<AnyInt, OneInt, (and (lshr (add $a, 0x800), 12), 0xfffff)>;
def lower12 : Fragment<i64, (ins i64:$a), (ashr (shl $a, 52), 52)>;
def from_upper : Fragment<i64, (ins i32:$a), (sext (shl $a, 12))>;
def from_both : Fragment<i64, (ins i32:$a, i32:$b), (sext (add (shl $a, 12), $b))>;
def fits32 : Fragment<i1, (ins i64:$a), (eq (ashr (shl $a, 32), 32), $a)>;
def fits12 : Fragment<i1, (ins i64:$a), (eq (lower12 $a), $a)>;

def LI : Inst<"li $d, $a", [(set GPR:$d, simm12:$a)]> { let Selected = false; }
let Selected = false in {
  def LUI : Inst<"lui $d, $a", [(set GPR:$d, (from_upper uimm20:$a))]>;
  def LI32 : Inst<"lui $d, $a\naddiw $d, $d, $b", [(set GPR:$d, (from_both uimm20:$a, simm12:$b))]>;
  def LIShl : Inst<"li $d, $a\nslli $d, $d, $n", [(set GPR:$d, (shl simm12:$a, uimm6:$n))]>;
  def LIShr : Inst<"li $d, $a\nsrli $d, $d, $n", [(set GPR:$d, (lshr simm12:$a, uimm6:$n))]>;
  def LI32Shl : Inst<"lui $d, $a\naddiw $d, $d, $b\nslli $d, $d, $n",
                     [(set GPR:$d, (shl (from_both uimm20:$a, simm12:$b), uimm6:$n))]>;
}

def : Pat<(i1 imm:$c), (LI (i64 (zext $c)))>;
def : Pat<(i8 imm:$c), (LI (i64 (zext $c)))>;
foreach t = [i16, i32, i64] in {
  defvar wide = !if(!eq(t, i64), (just $c), (i64 (sext $c)));
  def : Pat<(t simm12:$c), (LI $c)> { let Priority = 1; }
  def : Pat<(t simm32:$c), (LUI (upper20 wide))>, When<(eq (and $c, 0xfff), 0)>;
  def : Pat<(t !if(!eq(t, i64), (just simm32:$c), (just imm:$c))), (LI32 (upper20 wide), (lower12 wide))>;
}

// A constant without its trailing zeros, and one that has ones in place of its leading zeros.
def odd_part : Fragment<AnyInt, OneInt, (ashr $a, (cttz $a))>;
def top_part : Fragment<AnyInt, OneInt, (or (shl $a, (ctlz $a)), (not (shl -1, (ctlz $a))))>;
def : Pat<(i64 imm:$c), (LIShl (odd_part $c), (cttz $c))>, When<(and (not (fits32 $c)), (fits12 (odd_part $c)))>;
def : Pat<(i64 imm:$c), (LIShr (top_part $c), (ctlz $c))>, When<(and (not (fits32 $c)), (fits12 (top_part $c)))>;
def : Pat<(i64 imm:$c), (LI32Shl (upper20 (odd_part $c)), (lower12 (odd_part $c)), (cttz $c))>,
    When<(and (not (fits32 $c)), (fits32 (odd_part $c)))>;

// ---- Addresses

def LEA : Inst<"addi $d, $p", [(set GPR:$d, sum:$p)]>;
foreach address = [slot, outgoing]<Op> in
  def : Pat<(address:$p), (LEA $p)>;
def LLA : Inst<"lla $d, $s", [(set GPR:$d, symbol:$s)]>;

class PCRelative<string relocation, string use> {
  string Text = ".Lpc$unique:\nauipc $d, %" # relocation # "_pcrel_hi($s)\n"
      # !subst("LOW", "%pcrel_lo(.Lpc$unique)", use);
}
def LGA : Inst<PCRelative<"got", "ld $d, LOW($d)">.Text, [(set GPR:$d, got_symbol:$s)]>;
def TLSLocal : Inst<"lui $d, %tprel_hi($s)\nadd $d, $d, tp, %tprel_add($s)\naddi $d, $d, %tprel_lo($s)",
                    [(set GPR:$d, tls_local_symbol:$s)]>;
def TLSInitial : Inst<PCRelative<"tls_ie", "ld $d, LOW($d)\nadd $d, $d, tp">.Text,
                      [(set GPR:$d, tls_initial_symbol:$s)]>;
def TLSDynamic : Inst<PCRelative<"tls_gd", "addi $d, $d, LOW\ncall __tls_get_addr">.Text,
                      [(set Fixed<GPR, A0>:$d, tls_dynamic_symbol:$s)]> {
  let Calls = true;
  let Clobbers = !tail(IntScratch) # [T0, RA] # FloatScratch;
}

// ---- Loads and stores

def LD : Inst<"ld $d, $p", [(set GPR:$d, (load load_addr:$p))]>, LoadType<Full.Funct3, OpLoad>;
def : Pat<(i64 imm:$c), (LD (pooled $c))>;

foreach s = [Byte, Half, Word, Full] in
  def S#s.Name : Inst<"s" # s.Letter # " $a, $p", [(store s.Regs:$a, addr:$p)]>, StoreType<s.Funct3, OpStore>;
def : Moves<GPR, MV, LD, SD>;

foreach s = [Byte, Half, Word] in {
  defvar t = s.Type;
  def L#s.Name : Inst<"l" # s.Letter # " $d, $p", [(set GPR:$d, (sext (t (load load_addr:$p))))]>,
      LoadType<s.Funct3, OpLoad>;
  def L#s.Name#U : Inst<"l" # s.Letter # "u $d, $p", [(set GPR:$d, (zext (t (load load_addr:$p))))]>,
      LoadType<!add(s.Funct3, 4), OpLoad>;
  defvar signed = Named<"L" # s.Name>.I;
  defvar unsigned = Named<"L" # s.Name # "U">.I;
  // The extension that comparisons will want.
  defvar usual = !if(!eq(s, Word), signed, unsigned);
  def : Pat<(t (load $p)), (usual $p)>;
  foreach wide = !filter(u, IntTypes, !gt(u.Bits, t.Bits)) in {
    def : Pat<(wide (sextload t, $p)), (signed $p)>;
    def : Pat<(wide (zextload t, $p)), (unsigned $p)>;
    def : Pat<(wide (anyextload t, $p)), (usual $p)>;
    def : Pat<(truncstore t, wide:$a, $p), (Named<"S" # s.Name>.I $a, $p)>;
  }
}

// ---- Changes of width. Most extensions are dropped again, as their input is extended already.

class Shifts<string right, int kept> {
  string Text = "slli $d, $a, " # !sub(64, kept) # "\n" # right # " $d, $d, " # !sub(64, kept);
}
let Extends = true in {
  def ZEXTi1 : Inst<"andi $d, $a, 1", [(set GPR:$d, (zext GPR1:$a))]>;
  def ZEXTi8 : Inst<"andi $d, $a, 255", [(set GPR:$d, (zext GPR8:$a))]>;
  def ZEXTi16 : Inst<Shifts<"srli", 16>.Text, [(set GPR:$d, (zext GPR16:$a))]>;
  def ZEXTi32 : Inst<Shifts<"srli", 32>.Text, [(set GPR:$d, (zext GPR32:$a))]>;
  def SEXTi8 : Inst<Shifts<"srai", 8>.Text, [(set GPR:$d, (sext GPR8:$a))]>;
  def SEXTi16 : Inst<Shifts<"srai", 16>.Text, [(set GPR:$d, (sext GPR16:$a))]>;
  def SEXTi32 : Inst<"sext.w $d, $a", [(set GPR:$d, (sext GPR32:$a))]>;
}

foreach narrow = NarrowTypes in
  foreach wide = !filter(t, IntTypes, !gt(t.Bits, narrow.Bits)) in {
    def : Pat<(narrow (trunc wide:$a)), (just $a)>;
    def : Pat<(wide (anyext narrow:$a)), (just $a)>;
    if !ne(wide, i64) then {
      def : Pat<(wide (zext narrow:$a)), (Named<"ZEXT" # narrow>.I $a)>;
      if !ne(narrow, i1) then
        def : Pat<(wide (sext narrow:$a)), (Named<"SEXT" # narrow>.I $a)>;
    }
  }

// Where the sign is clear the two extensions agree, and this one is shorter.
def : Pat<(i64 (nneg (zext i32:$a))), (SEXTi32 $a)>;
def : Pat<(i64 (zext i32:$a)), (SEXTi32 $a)>, When<(slt (known_zeros $a), 0)>;

foreach t = [i32, i64] in {
  def : Pat<(and t:$a, 1), (ZEXTi1 $a)>;
  def : Pat<(and t:$a, 0xff), (ZEXTi8 $a)>;
  def : Pat<(and t:$a, 0xffff), (ZEXTi16 $a)>;
}
def : Pat<(and i64:$a, 0xffffffff), (ZEXTi32 $a)>;
def : Pat<(ashr (shl i64:$a, 32), 32), (SEXTi32 $a)>;
