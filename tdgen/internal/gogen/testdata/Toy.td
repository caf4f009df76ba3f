// Just enough of a target to be modelled, with one record of each sort for tests to use.

include "prelude/Target.td"

def Toy : Target<"toy-unknown-elf", i64>;
def Fast : Feature<"fast">;

foreach n = 0...3 in
  def R#n : Register;
def V0 : Register;
def SP : Register { let Reserved = true; }
def G : RegisterClass<[i64], [R0, R1, R2, R3, SP], ["r0", "r1", "r2", "r3", "sp"]>;
def W : RegisterClass<[i32, i8, i1], [R0, R1, R2, R3], ["w0", "w1", "w2", "w3"]> { let Holder = G; let ZeroesHolder = true; }
def V : RegisterClass<[v4i32, v4f32, f32], [V0], ["v0"]>;
def First : Fixed<G, R0>;
foreach class_ = [G, W, V] in
  def : LegalTypes<class_.Types, class_>;

def flags : FlagsType<4>;
def CC : FlagsRegister<flags>;
def addr : AddressMode<G, -128, 127>;
def small : SignedRange<-128, 127>;
def byte : UnsignedRange<0, 255>;
def even : Immediate<(eq (and $value, 1), 0)>;
def cond : NamedImmediate<["z", "nz"], [1, 0]>;

let Recomputed = true, Lanewise = false in {
  def compare : Op<flags, (ins i64:$a, i64:$b), (bitcast (IntType<4> (zext (eq $a, $b))))>;
  def holds : Op<i1, (ins i8:$c, flags:$f), (xor (trunc $c), (trunc (IntType<4> (bitcast $f))))>;
}

def MOV : Inst<"mov $d, $a", [(set G:$d, G:$a)]>;
def SET : Inst<"set $d, $a", [(set G:$d, imm:$a)]>;
def LA : Inst<"la $d, $s", [(set G:$d, symbol:$s)]>;
def LOAD : Inst<"load $d, $p", [(set G:$d, (load addr:$p))]>;
def STORE : Inst<"store $a, $p", [(store G:$a, addr:$p)]>;
def ADD : Inst<"add $d, $a, $b", [(set G:$d, (add G:$a, G:$b))]>;
def ADDI : Inst<"add $d, $a, $b", [(set G:$d, (add G:$a, small:$b))]>;
def CMP : Inst<"cmp $a, $b", [(set CC, (compare G:$a, G:$b))]>;
def TEST : Inst<"test$c $d", [(set W:$d, (i1 (holds cond:$c, CC)))]>;
def JUMP : Inst<"jump $target", [(br)]> { let Selected = false; }

def : Moves<G, MOV, LOAD, STORE>;
def : Frame<SP, R3, ADDI, JUMP>;
def : Convention<[], [], [R3]>;
