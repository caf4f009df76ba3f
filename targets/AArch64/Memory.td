// Loads and stores, alone and in pairs, and with write-back.

// The assembler picks ldr or ldur. An index may be scaled by the size of the access.
class AccessMode<int bytes, string shift = " #" # !logtwo(bytes)> : Addresses<Xsp, !listconcat(
    [AddressForm<"[$b, #$d]", 0, !mul(4095, bytes), bytes>,
     AddressForm<"[$b, #$d]", -256, 255>,
     IndexedForm<"[$b, $i]", [1], X>,
     IndexedForm<"[$b, $i, uxtw]", [1], W>,
     IndexedForm<"[$b, $i, sxtw]", [1], W, true>]<AddressForm>,
    !if(!eq(bytes, 1), []<AddressForm>,
        [IndexedForm<"[$b, $i, lsl" # shift # "]", [bytes], X>,
         IndexedForm<"[$b, $i, uxtw" # shift # "]", [bytes], W>,
         IndexedForm<"[$b, $i, sxtw" # shift # "]", [bytes], W, true>]<AddressForm>))>;
foreach bytes = [1, 2, 4, 8, 16] in
  def addr#bytes : AccessMode<bytes>;

// A pair, and a step that is written back with it, counts seven bits of elements.
foreach bytes = [4, 8, 16] in {
  def pair_addr#bytes : Addresses<Xsp, [AddressForm<"[$b, #$d]", !mul(-64, bytes), !mul(63, bytes), bytes>]>;
  def pair_step#bytes : MultipleRange<!mul(-64, bytes), !mul(63, bytes), bytes>;
}
def single_step : SignedRange<-256, 255>;

// What an instruction moves: a value of type InMemory, which a load may extend.
class Element<RegisterClass registers, ValueType inMemory = registers.Types[0], list<Op> extend = []> {
  RegisterClass Regs = registers;
  ValueType InMemory = inMemory;
  list<Op> Extend = extend;
  int Bytes = !div(inMemory.Bits, 8);
  Addresses Mode = !cast<Addresses>("addr" # Bytes);
}
class Loaded<Element e, dag address> {
  dag Value = !foldl((e.InMemory (load address)), e.Extend, value, op, (op value));
}

// A load or a store that an instruction serves: its operation, and the type of its value.
class Access<Op op, ValueType value> {
  Op Op = op;
  ValueType Value = value;
}
class Accesses<list<Op> ops, list<ValueType> values> {
  list<Access> All = !listflatten(!foreach(op, ops, !foreach(t, values, Access<op, t>)));
}
class Performed<Access how, ValueType inMemory, dag address> {
  dag Term = !cond(!eq(how.Op, load) : (how.Value (load address)),
                   !eq(how.Op, store) : (store how.Value:$a, address),
                   !eq(how.Op, truncstore) : (truncstore inMemory, how.Value:$a, address),
                   true : (how.Value (how.Op inMemory, address)));
}

// Selects NAME and NAMEsym. Their inputs start with those of before.
multiclass Serve<list<Access> served, ValueType inMemory, dag before> {
  foreach how = served in {
    def : Pat<Performed<how, inMemory, (just $p)>.Term, !setdagop(!con(before, (ins $p)), !cast<Inst>(NAME))>;
    def : Pat<Performed<how, inMemory, (just symbol:$s)>.Term,
              !setdagop(!con(before, (ins $s)), !cast<Inst>(NAME # "sym"))>;
  }
}

// ---- The instructions. NAMEpre adds $o to the base before the access, and NAMEpost after it.
// A store must not write back to a register that it stores, so its base is early.

defvar Base = (tied Xsp:$b, $next);

multiclass LoadInsts<string mnemonic, Element e> {
  defvar R = e.Regs;
  defvar text = mnemonic # " $d, ";
  def "" : Inst<text # "$p", [(set R:$d, Loaded<e, (just e.Mode:$p)>.Value)]>;
  def sym : Inst<"adrp x16, $s\n" # text # "[x16, :lo12:$s]", [(set R:$d, Loaded<e, (just symbol:$s)>.Value)]> {
    let Align = e.Bytes;
  }
  def pre : Inst<text # "[$b, #$o]!", [(set R:$d, Loaded<e, (add Base, single_step:$o)>.Value),
                                       (set Xsp:$next, (add $b, $o))]>;
  def post : Inst<text # "[$b], #$o", [(set R:$d, Loaded<e, Base>.Value),
                                       (set Xsp:$next, (add $b, single_step:$o))]>;
}

multiclass StoreInsts<string mnemonic, Element e> {
  defvar R = e.Regs;
  defvar text = mnemonic # " $a, ";
  def "" : Inst<text # "$p", [(store R:$a, e.Mode:$p)]>;
  def sym : Inst<"adrp x16, $s\n" # text # "[x16, :lo12:$s]", [(store R:$a, symbol:$s)]> { let Align = e.Bytes; }
  def pre : Inst<text # "[$b, #$o]!", [(store R:$a, (add Base, single_step:$o)),
                                       (set (early Xsp:$next), (add $b, $o))]>;
  def post : Inst<text # "[$b], #$o", [(store R:$a, Base),
                                       (set (early Xsp:$next), (add $b, single_step:$o))]>;
}

multiclass LoadPairInsts<string mnemonic, Element e> {
  defvar R = e.Regs;
  defvar text = mnemonic # " $d, $e, ";
  defvar mode = !cast<Addresses>("pair_addr" # e.Bytes);
  defvar step = !cast<Immediate>("pair_step" # e.Bytes);
  defvar second = (set R:$e, Loaded<e, (add $p, e.Bytes)>.Value);
  def "" : Inst<text # "$p", [(set R:$d, Loaded<e, (just mode:$p)>.Value), second]>;
  def pre : Inst<text # "[$b, #$o]!", [(set R:$d, Loaded<e, (add:$p Base, step:$o)>.Value), second,
                                       (set Xsp:$next, $p)]>;
  def post : Inst<text # "[$b], #$o", [(set R:$d, Loaded<e, Base>.Value),
                                       (set R:$e, Loaded<e, (add $b, e.Bytes)>.Value),
                                       (set Xsp:$next, (add $b, step:$o))]>;
}

multiclass StorePairInsts<Element e> {
  defvar R = e.Regs;
  defvar text = "stp $a, $c, ";
  defvar mode = !cast<Addresses>("pair_addr" # e.Bytes);
  defvar step = !cast<Immediate>("pair_step" # e.Bytes);
  defvar second = (store R:$c, (add $p, e.Bytes));
  def "" : Inst<text # "$p", [(store R:$a, mode:$p), second]>;
  def pre : Inst<text # "[$b, #$o]!", [(store R:$a, (add:$p Base, step:$o)), second,
                                       (set (early Xsp:$next), $p)]>;
  def post : Inst<text # "[$b], #$o", [(store R:$a, Base), (store R:$c, (add $b, e.Bytes)),
                                       (set (early Xsp:$next), (add $b, step:$o))]>;
}

class Wider<ValueType t> { list<ValueType> All = !filter(u, IntTypes, !gt(u.Bits, t.Bits)); }
multiclass NarrowAccesses<string suffix, string signedSuffix, RegisterClass registers> {
  defvar t = registers.Types[0];
  defvar wider = Wider<t>.All;
  let Selected = false in {
    defm LDR#NAME : LoadInsts<"ldr" # suffix, Element<WX, t, [zext]>>;
    defm LDRS#NAME : LoadInsts<"ldrs" # signedSuffix, Element<X, t, [sext]>>;
    defm STR#NAME : StoreInsts<"str" # suffix, Element<registers>>;
  }
  defm LDR#NAME : Serve<Accesses<[load], [t]>.All # Accesses<[zextload, anyextload], wider>.All, t, (ins)>;
  defm LDRS#NAME : Serve<Accesses<[sextload], wider>.All, t, (ins)>;
  defm STR#NAME : Serve<Accesses<[store], [t]>.All # Accesses<[truncstore], wider>.All, t, (ins $a)>;
}
defm B : NarrowAccesses<"b", "b", W8>;
defm H : NarrowAccesses<"h", "h", W16>;
defm W : NarrowAccesses<"", "w", W>;

foreach registers = [X, S, D, Q] in {
  let Selected = false in {
    defm LDR#registers : LoadInsts<"ldr", Element<registers>>;
    defm STR#registers : StoreInsts<"str", Element<registers>>;
    defm LDP#registers : LoadPairInsts<"ldp", Element<registers>>;
    defm STP#registers : StorePairInsts<Element<registers>>;
  }
  defm LDR#registers : Serve<Accesses<[load], registers.Types>.All, registers.Types[0], (ins)>;
  defm STR#registers : Serve<Accesses<[store], registers.Types>.All, registers.Types[0], (ins $a)>;
}

let Selected = false in {
  defm LDPW : LoadPairInsts<"ldp", Element<WX, i32, [zext]>>;
  defm LDPSW : LoadPairInsts<"ldpsw", Element<X, i32, [sext]>>;
  defm STPW : StorePairInsts<Element<W>>;
}
def : Moves<XAll, MOV, LDRX, STRX>;
