// Integer instructions between 64 bits of narrow lanes and 128 bits of lanes twice as wide.
// With a 2 after its mnemonic, each has the narrow lanes in the upper half of a register.

class Widths<ValueType narrow, ValueType wide> {
  ValueType Narrow = narrow;
  ValueType Wide = wide;
  ValueType Whole = Arranged<narrow>.Whole;
}
defvar AllWidths = [Widths<v8i8, v8i16>, Widths<v4i16, v4i32>, Widths<v2i32, v2i64>];
class UpperHalf<Widths w, dag whole> { dag Term = (w.Narrow (subvector (w.Whole whole), w.Narrow.Lanes)); }

// ---- Lengthening. A body is a term over the narrow $a and $b, and the wide $c.

// The destination is $c, if the text has it as no other operand.
multiclass Lengthening<string mnemonic, string operands, dag body, list<Widths> widths = AllWidths> {
  defvar sources = !filter(name, ["a", "b"], !ge(!find(operands, "$" # name), 0));
  defvar hasWide = !ge(!find(!repr(body), "$c"), 0);
  defvar wide = !cond(!not(hasWide) : (ins), !ge(!find(operands, "$c"), 0) : (ins V128:$c),
                      true : (ins (tied V128:$c)));
  foreach w = widths in
    foreach upper = [false, true]<bit> in {
      defvar meaning = Fragment<w.Wide,
                                !con(!dag(ins, !listsplat(w.Narrow, !size(sources)), sources),
                                     !if(hasWide, (ins w.Wide:$c), (ins))),
                                body>;
      defvar narrow = !foreach(name, sources,
                               !if(upper, UpperHalf<w, !dag(just, [V128], [name])>.Term, !dag(just, [V64], [name])));
      def NAME#!if(upper, "2_", "_")#w.Wide
          : Inst<Spelt<mnemonic # !if(upper, "2 ", " ") # operands, !if(upper, w.Whole, w.Narrow), w.Wide>.Text,
                 [(set V128:$d, !setdagop(!con(!dag(ins, narrow, ?), wide), meaning))]>;
    }
}
defvar Long = "$d.W, $a.T, $b.T";

foreach s = Signs in {
  defvar extend = s.Extend;
  defvar abd = SignedOp<s, "abd">.O;
  def s.Letter#mull : Op<TwiceOf<AnyInt>, TwoInts, (mul (extend $a), (extend $b))> { let Commutative = true; }
  defvar mull = SignedOp<s, "mull">.O;

  defm s.Name#XTL : Lengthening<s.Letter # "shll", "$d.W, $a.T, #0", (extend $a)>;
  defm s.Name#ADDL : Lengthening<s.Letter # "addl", Long, (add (extend $a), (extend $b))>;
  defm s.Name#SUBL : Lengthening<s.Letter # "subl", Long, (sub (extend $a), (extend $b))>;
  defm s.Name#ADDW : Lengthening<s.Letter # "addw", "$d.W, $c.W, $a.T", (add $c, (extend $a))>;
  defm s.Name#SUBW : Lengthening<s.Letter # "subw", "$d.W, $c.W, $a.T", (sub $c, (extend $a))>;
  defm s.Name#ABDL : Lengthening<s.Letter # "abdl", Long, (zext (abd $a, $b))>;
  defm s.Name#ABAL : Lengthening<s.Letter # "abal", Long, (add $c, (zext (abd $a, $b)))>;
  defm s.Name#MULL : Lengthening<s.Letter # "mull", Long, (mull $a, $b)>;
  defm s.Name#MLAL : Lengthening<s.Letter # "mlal", Long, (add $c, (mull $a, $b))>;
  defm s.Name#MLSL : Lengthening<s.Letter # "mlsl", Long, (sub $c, (mull $a, $b))>;

  foreach w = AllWidths in {
    defvar narrow = w.Narrow;
    defvar wide = w.Wide;
    defvar Amount = UnsignedRange<1, !sub(narrow.Width, 1)>;
    def s.Name#SHLL_#wide : Inst<Spelt<s.Letter # "shll $d.W, $a.T, #$n", narrow, wide>.Text,
                                 [(set V128:$d, (shl (wide (extend (narrow V64:$a))), Amount:$n))]>;
    def s.Name#SHLL2_#wide : Inst<Spelt<s.Letter # "shll2 $d.W, $a.T, #$n", w.Whole, wide>.Text,
                                  [(set V128:$d, (shl (wide (extend UpperHalf<w, (just V128:$a)>.Term)), Amount:$n))]>;

    defvar product = (mul (wide (extend narrow:$a)), (extend narrow:$b));
    defvar by_constant = (mul (wide (extend narrow:$a)), imm:$b);
    defvar fits = (eq (extend (narrow (trunc $b))), $b);
    if !eq(wide, v2i64) then {
      def : Expansion<product, (mull $a, $b)>;
      def : Expansion<by_constant, (mull $a, (trunc $b))>, When<fits>;
    } else
      let Before = false in {
        def : Combine<product, (mull $a, $b)>;
        def : Combine<by_constant, (mull $a, (trunc $b))>, When<fits>;
      }

    defvar upper_product = (mull UpperHalf<w, (just $a)>.Term, imm:$b);
    defvar factor = (w.Whole (splat (extract $b, 0)));
    def : Pat<upper_product, (At<s.Name # "MULL2", wide>.I $a, factor)>;
    def : Pat<(add $c, upper_product), (At<s.Name # "MLAL2", wide>.I $a, factor, $c)>;

    // The odd halves of the long products.
    defvar high = !if(!eq(s, AsSigned), mulhs, mulhu);
    defvar whole = w.Whole;
    def : Expansion<(high narrow:$a, $b), (trunc (lshr (mull $a, $b), narrow.Width))>;
    def : Expansion<(high whole:$a, $b),
                    (concat (narrow (high (subvector $a, 0), (subvector $b, 0))),
                            (narrow (high (subvector $a, narrow.Lanes), (subvector $b, narrow.Lanes))))>;
  }
}

// ---- Narrowing. A body is a term over the wide $a and $b.

// What follows $a: its text, and how a meaning and a pattern state it.
class Second<string text, dag meant, dag matched = meant> {
  string Text = text;
  dag Meant = meant;
  dag Matched = matched;
}
def NoSecond : Second<"", (ins)>;
def SecondVector : Second<", $b.W", (ins V128:$b), (ins $b)>;
class SecondAmount<Widths w> : Second<", #$b", (ins UnsignedRange<1, w.Narrow.Width>:$b)>;

multiclass Narrowing<string mnemonic, Widths w, dag body, Second second = NoSecond> {
  defvar rest = !if(!empty(second.Meant), (ins), (ins $b));
  defvar meaning = Fragment<w.Narrow, !con((ins w.Wide:$a), !if(!empty(rest), (ins), (ins w.Wide:$b))), body>;
  defvar narrowed = !setdagop(!con((ins V128:$a), second.Meant), meaning);
  def _#w.Narrow : Inst<Spelt<mnemonic # " $d.T, $a.W" # second.Text, w.Narrow, w.Wide>.Text, [(set V64:$d, narrowed)]>;
  def NAME#"2_"#w.Narrow : Inst<Spelt<mnemonic # "2 $d.T, $a.W" # second.Text, w.Whole, w.Wide>.Text,
                                [(set V128:$d,
                                      (w.Whole (concat (w.Narrow (subvector (w.Whole (tied V128:$c)), 0)),
                                                       narrowed)))]> {
    let Selected = false;
  }
  def : Pat<(w.Whole (concat $c, !setdagop(!con((ins $a), second.Matched), meaning))),
            !setdagop(!con((ins $c, $a), rest), !cast<Inst>(NAME # "2_" # w.Narrow))>;
}

foreach w = AllWidths in {
  defvar narrow = w.Narrow;
  defvar wide = w.Wide;
  defvar size = narrow.Width;
  defvar limit = !shl(1, size);
  defvar least = !div(limit, -2);
  defvar greatest = !sub(!div(limit, 2), 1);

  defm XTN : Narrowing<"xtn", w, (trunc $a)>;
  defm SHRN : Narrowing<"shrn", w, (trunc (lshr $a, $b)), SecondAmount<w>>;
  defm ADDHN : Narrowing<"addhn", w, (trunc (lshr (add $a, $b), size)), SecondVector>;
  defm SUBHN : Narrowing<"subhn", w, (trunc (lshr (sub $a, $b), size)), SecondVector>;
  def : Pat<(narrow (trunc (ashr wide:$a, UnsignedRange<1, size>:$n))), (At<"SHRN", narrow>.I $a, $n)>;
  def : Pat<(w.Whole (concat (narrow (trunc wide:$a)), (trunc wide:$b))), (At<"UZP1", w.Whole>.I $a, $b)>;
  def : Pat<(w.Whole (concat (narrow (trunc (lshr wide:$a, size))), (trunc (lshr wide:$b, size)))),
            (At<"UZP2", w.Whole>.I $a, $b)>;

  // No pattern could clamp doublewords, which have no minimum.
  if !ne(wide, v2i64) then {
    defm SQXTN : Narrowing<"sqxtn", w, (trunc (smin (smax $a, least), greatest))>;
    defm UQXTN : Narrowing<"uqxtn", w, (trunc (umin $a, !sub(limit, 1)))>;
    defm SQXTUN : Narrowing<"sqxtun", w, (trunc (umin (smax $a, 0), !sub(limit, 1)))>;
  }
}
let After = false in {
  def clamp_from_below_first : Combine<(smax (oneuse (smin IntVector:$a, imm:$high)), imm:$low),
                                       (smin (smax $a, $low), $high)>,
      When<(sle $low, $high)>;
  def clamp_of_positive : Combine<(smin (smax:$positive IntVector:$a, 0), imm:$high), (umin $positive, $high)>,
      When<(sge $high, 0)>;
}
