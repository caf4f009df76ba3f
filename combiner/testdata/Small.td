// A machine for tests of the combiner: only i32 and i64, aligned accesses, and no instructions
// to speak of. It extends bytes and words only to i32.

include "prelude/Target.td"

def Small : Target<"small", i64> { let BigEndian = false; }
def Floats : Feature<"floats">;
def : CPU<"small", []>;

def SP : Register { let Reserved = true; }
def R0 : Register;
def Regs : RegisterClass<[i64, i32, i1, f32, f64], [R0, SP], ["r0", "sp"]>;
def ADD : Inst<"add $d, $a, $i", [(set Regs:$d, (add Regs:$a, imm:$i))]>;
def JUMP : Inst<"jump $target", [(br)]>;
def : Frame<SP, R0, ADD, JUMP>;
def : Convention<[], [], [R0]>;

defvar Ints = [i32, i64];
def : LegalTypes<[i1, i32, i64], Regs>;
def : Actions<[param, select, and, or, xor], [i1, i32, i64], Legal>;
def : Actions<[load, store, add, sub, mul, mulhu, udiv, urem, shl, lshr, ashr, bswap], Ints, Legal>;
def : Actions<[eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge], Ints, Legal>;
def : Actions<[zext, sext, anyext], Ints, Legal, [i1, i32]>;
def : Actions<[trunc], [i1, i32], Legal, Ints>;
def : Actions<[brcond, ret], [void], Legal>;

def : ExtLoads<[i32], [i8, i16], Legal>;
def : ExtLoads<[i64], [i8, i16], Through<i32>>;
def : TruncStores<Ints, [i8, i16, i32], Legal>;

// The random functions need these.
let Requires = [Floats] in {
  def : LegalTypes<[f32, f64], Regs>;
  def : Actions<[load, store, select, fadd, fsub, fmul, foeq, folt], [f32, f64], Legal>;
  foreach pair = [[i32, f32], [f32, i32], [i64, f64], [f64, i64]] in
    def : Actions<[bitcast], [pair[0]], Legal, [pair[1]]>;
}
