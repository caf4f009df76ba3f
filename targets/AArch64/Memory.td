// Loads and stores.

// Any offset of nine bits; the assembler picks ldr or ldur.
def addr : AddressMode<Xsp, -256, 255> { let Base = "[$b, #$d]"; }
// A byte's offset needs no alignment, and spill slots are aligned.
def byte_addr : AddressMode<Xsp, -256, 4095> { let Base = "[$b, #$d]"; }
def spill_addr : AddressMode<Xsp, -256, 255> { let Base = "[$b, #$d]"; }

class Scaled<int bytes> : Immediate<(and (eq (and $value, !sub(bytes, 1)), 0), (in_range $value, 256, !mul(4095, bytes)))>;

// A form of address: its text, its meaning, and what it matches.
class Addressing<string name, string text, dag meaning, dag matched, dag inputs> {
  string Name = name;
  string Text = text;
  dag Meaning = meaning;
  dag Matched = matched;
  dag Inputs = inputs;
}
class Indexed<string name, string how, dag meaning, dag matched>
    : Addressing<name, "[$b, $i" # how # "]", meaning, matched, (ins $b, $i)>;
class Addressings<int bytes, int n = !logtwo(bytes), AddressMode mode = !if(!eq(bytes, 1), byte_addr, addr)> {
  list<Addressing> All = !listconcat(
    [Addressing<"", "$p", (just mode:$p), (just $p), (ins $p)>,
     Indexed<"rr", "", (add Xsp:$b, X:$i), (add i64:$b, $i)>,
     Indexed<"rs", ", sxtw", (add Xsp:$b, (sext W:$i)), (add i64:$b, (sext i32:$i))>,
     Indexed<"ru", ", uxtw", (add Xsp:$b, (zext W:$i)), (add i64:$b, (zext i32:$i))>],
    !if(!eq(bytes, 1), []<Addressing>,
        [Addressing<"ui", "[$b, #$o]", (add Xsp:$b, Scaled<bytes>:$o), (add i64:$b, Scaled<bytes>:$o), (ins $b, $o)>,
         Indexed<"rl", ", lsl #" # n, (add Xsp:$b, (shl X:$i, n)), (add i64:$b, (shl $i, n))>,
         Indexed<"rsl", ", sxtw #" # n, (add Xsp:$b, (shl (sext W:$i), n)), (add i64:$b, (shl (sext i32:$i), n))>,
         Indexed<"rul", ", uxtw #" # n, (add Xsp:$b, (shl (zext W:$i), n)), (add i64:$b, (shl (zext i32:$i), n))>]));
  // A mode counts for nothing in the match order, so without a pattern for this an index would take small offsets too.
  dag Near = (add:$p i64:$x, SignedRange<mode.Min, mode.Max>);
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

// Selects the instructions of a Load or a Store. Their inputs start with those of before.
multiclass Serve<list<Access> served, ValueType inMemory, dag before> {
  defvar addressings = Addressings<!div(inMemory.Bits, 8)>;
  foreach how = served in {
    foreach f = addressings.All in
      def : Pat<Performed<how, inMemory, f.Matched>.Term, !setdagop(!con(before, f.Inputs), !cast<Inst>(NAME # f.Name))>;
    def : Pat<Performed<how, inMemory, addressings.Near>.Term, !setdagop(!con(before, (ins $p)), !cast<Inst>(NAME))>;
    def : Pat<Performed<how, inMemory, (just symbol:$s)>.Term, !setdagop(!con(before, (ins $s)), !cast<Inst>(NAME # "sym"))>;
  }
}

// It reads a value of type inMemory, and applies the extension, if one is listed.
class Reading<RegisterClass registers, ValueType inMemory, list<Op> extend, dag address> {
  dag Set = (set registers:$d, !foldl((inMemory (load address)), extend, value, op, (op value)));
}
multiclass Loads<string mnemonic, RegisterClass registers, ValueType inMemory, list<Op> extend, list<Access> served> {
  defvar bytes = !div(inMemory.Bits, 8);
  let Selected = false in {
    foreach f = Addressings<bytes>.All in
      def NAME#f.Name : Inst<mnemonic # " $d, " # f.Text, [Reading<registers, inMemory, extend, f.Meaning>.Set]>;
    def sym : Inst<"adrp x16, $s\n" # mnemonic # " $d, [x16, :lo12:$s]", [Reading<registers, inMemory, extend, (just symbol:$s)>.Set]> {
      let Align = bytes;
    }
  }
  defm "" : Serve<served, inMemory, (ins)>;
}
multiclass Stores<string mnemonic, RegisterClass registers, list<Access> served> {
  defvar inMemory = registers.Types[0];
  defvar bytes = !div(inMemory.Bits, 8);
  let Selected = false in {
    foreach f = Addressings<bytes>.All in
      def NAME#f.Name : Inst<mnemonic # " $a, " # f.Text, [(store registers:$a, f.Meaning)]>;
    def sym : Inst<"adrp x16, $s\n" # mnemonic # " $a, [x16, :lo12:$s]", [(store registers:$a, symbol:$s)]> { let Align = bytes; }
  }
  defm "" : Serve<served, inMemory, (ins $a)>;
}

class Wider<ValueType t> { list<ValueType> All = !filter(u, IntTypes, !gt(u.Bits, t.Bits)); }
multiclass NarrowAccesses<string suffix, string signedSuffix, RegisterClass registers> {
  defvar t = registers.Types[0];
  defvar wider = Wider<t>.All;
  defm LDR#NAME : Loads<"ldr" # suffix, WX, t, [zext], Accesses<[load], [t]>.All # Accesses<[zextload, anyextload], wider>.All>;
  defm LDRS#NAME : Loads<"ldrs" # signedSuffix, X, t, [sext], Accesses<[sextload], wider>.All>;
  defm STR#NAME : Stores<"str" # suffix, registers, Accesses<[store], [t]>.All # Accesses<[truncstore], wider>.All>;
}
defm B : NarrowAccesses<"b", "b", W8>;
defm H : NarrowAccesses<"h", "h", W16>;
defm W : NarrowAccesses<"", "w", W>;

foreach registers = [X, S, D, Q] in {
  defm LDR#registers : Loads<"ldr", registers, registers.Types[0], [], Accesses<[load], registers.Types>.All>;
  defm STR#registers : Stores<"str", registers, Accesses<[store], registers.Types>.All>;
}

let Selected = false in
  foreach registers = [X, D, Q] in {
    def RELOAD#registers : Inst<"ldr $d, $p", [(set registers:$d, (load spill_addr:$p))]>;
    def SPILL#registers : Inst<"str $a, $p", [(store registers:$a, spill_addr:$p)]>;
  }
def : Moves<XAll, MOV, RELOADX, SPILLX>;
