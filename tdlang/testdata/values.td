// Literals, suffixes and conversions. /* Comments /* nest */ too. */
def op;
def 0foo;
def 8bit;

def numbers {
  int Decimal = 010;
  int Signed = +7;
  int Lowest = -9223372036854775808;
  int Wrapped = 0xFFFFFFFFFFFFFFFF;
  int FromBits = 0b101;
  bit Truth = true;
  bits<4> Negative = -3;
  bits<70> Wide = 5;
  bits<0> None = {};
}

def selections {
  bits<4> B = 0b0010;
  bits<2> Reversed = B{0-1};
  bits<3> Spaced = B{3 - 1};
  bits<3> Mixed = B{0, 2...1};
  bits<6> Joined = {B, 0b1, ?};
  bits<2> OfInt = 6{2-1};
  list<int> L = [10, 20, 30,];
  int One = L[1];
  list<int> OnlyOne = L[1,];
  list<int> Backwards = L[2-0];
  list<int> Gathered = L[[2, 0], 1];
}

defvar global = "unused";
def text {
  string Escapes = "tab\t" "quote\"" "é";
  code Block = [{ a "b" \n }];
  string CodeWins = [{x}] # "y";
  string Pasted = "r" # 1 # 0b11 # undefined # global;
  string Trailing = 5 #;
  list<int> Lists = [1] # [] # [2];
}

def dags {
  dag Named = (op:$root 1:$a, $b, (op "s"), [op], {1, 0});
  dag NoOperator = (? 0foo);
  dag Self = (dags 8bit);
}

def encoding {
  bits<2> rd;
  bit flag;
  field bits<5> Inst;
  let Inst{4-3} = rd;
  let Inst{2} = flag;
  let Inst{0} = 1;
  field int Loose = !add(rd, 1);
}

deftype Table = list<bits<2>>;
def aliased { Table T = [1, 0b10]; }

#define WIDE
#ifdef WIDE
  #ifndef WIDE
    anything "at all
  #else // taken
def wide;
  #endif
#else
def narrow;
#endif
