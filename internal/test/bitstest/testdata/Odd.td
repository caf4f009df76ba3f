// Forms that no shipped target has. Only their bits count.

include "RISCV.td"

def AllOfN : InstPart { bits<64> n; bits<64> Bits = n; }
def OnN : InstPart { bits<8> n; bits<8> Bits = n; }
def OnA : InstPart { bits<5> a; bits<8> Bits = { 0b101, a }; }
def OnB : InstPart { bits<5> b; bits<8> Bits = { b, 0b011 }; }
def OnC : InstPart { bits<5> c; bits<8> Bits = { 0, c, 0b00 }; }
def OnD : InstPart { bits<5> d; bits<8> Bits = { 0b000, d }; }

def any64 : SignedRange<!shl(1, 63), 0x7fffffffffffffff>;
def byte : UnsignedRange<0, 255>;
class Odd<string name, Immediate number>
    : Inst<name # " $d, $a, $b, $c, $n", [(set GPR:$d, (add (add GPR:$a, GPR:$b), (add GPR:$c, number:$n)))]> {
  let Selected = false;
}
class OddForm<string text, FormOperand number, list<InstPart> parts>
    : InstForm<text, (ins GPR:$d, GPR:$a, GPR:$b, GPR:$c, number:$n)> {
  list<InstPart> Parts = parts;
}
defvar AnyByte = NumberOperand<0, 255>;

// Its operands lie in three chunks of 16 bytes, and across their ends.
def LONG : Odd<"long", any64>;
def : OddForm<"long $d, $a, $b, $c, $n", NumberOperand<!shl(1, 63), 0x7fffffffffffffff>,
              [FixedByte<0xf1>, OnA, AllOfN, OnB, AllOfN, OnC, AllOfN, AllOfN, OnD]>;

// Guards on a number, and on bits of several operands.
def IfOdd : InstPart { bits<8> n; bits<5> a; bits<8> Bits = 0x11; bits<2> IfAny = { n{0}, a{0} }; }
def UnlessHigh : InstPart {
  bits<8> n;
  bits<5> b;
  bits<5> c;
  bits<8> Bits = 0x22;
  bits<2> IfNone = { n{7}, b{4} };
  bits<1> Refuses = c{4};
}
def IfBit0 : InstPart { bits<5> d; bits<8> Bits = 0x30; bits<1> IfAny = d{0}; }
def IfBit1 : InstPart { bits<5> d; bits<8> Bits = 0x31; bits<1> IfAny = d{1}; }
def IfBit2 : InstPart { bits<5> d; bits<8> Bits = 0x32; bits<1> IfAny = d{2}; }
def IfBit3 : InstPart { bits<5> d; bits<8> Bits = 0x33; bits<1> IfAny = d{3}; }
def IfBit4 : InstPart { bits<5> d; bits<8> Bits = 0x34; bits<1> IfAny = d{4}; }
def GUARDED : Odd<"guarded", byte>;
def : OddForm<"guarded $d, $a, $b, $c, $n", AnyByte,
              [FixedByte<0xf2>, IfOdd, UnlessHigh, IfBit0, IfBit1, IfBit2, IfBit3, IfBit4, OnA, OnB, OnC, OnD, OnN]> {
  let Preference = 1;
}
def : OddForm<"guarded $d, $a, $b, $c, $n", AnyByte, [FixedByte<0xf3>, OnA, OnB, OnC, OnD, OnN]>;

// A shorter form where two registers are one.
def TIED : Odd<"tied", byte>;
def : InstForm<"tied $d, $d, $b, $c, $n", (ins GPR:$d, GPR:$b, GPR:$c, AnyByte:$n)> {
  list<InstPart> Parts = [FixedByte<0xf4>, OnB, OnC, OnD, OnN];
}
def : OddForm<"tied $d, $a, $b, $c, $n", AnyByte, [FixedByte<0xf5>, OnA, OnB, OnC, OnD, OnN]>;
