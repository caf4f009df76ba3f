// Address modes.

// One way to write base + index * scale + displacement. Its text has $b, $i, $s and $d for the
// parts, and may leave out one that has only one value.
class AddressForm<string text, int least = 0, int greatest = 0, int multiple = 1> {
  string Text = text;
  bit HasBase = true;
  // The displacement is in this range, and a multiple of this power of two.
  int Min = least;
  int Max = greatest;
  int Multiple = multiple;
  // The displacement is added to a symbol of the same image, and $d prints both.
  bit Symbolic = false;
  // A displacement of zero beside a base prints as nothing.
  bit OmitZero = false;
  // Powers of two. Empty where there is no index.
  list<int> Scales = [];
  // The class of the index, if it is not that of the base. One that is narrower than a pointer
  // is extended before it is scaled: with zeros, unless SignExtends is set.
  RegisterClass IndexRegisters = ?;
  bit SignExtends = false;
}

// A base and an index, without a displacement.
class IndexedForm<string text, list<int> scales, RegisterClass index, bit signed = false>
    : AddressForm<text> {
  let Scales = scales;
  let IndexRegisters = index;
  let SignExtends = signed;
}

// A symbol plus an offset, alone or beside a base.
class SymbolForm<string text, bit base = false> : AddressForm<text, -2147483648, 2147483647> {
  let HasBase = base;
  let Symbolic = true;
}

// An address mode. In a meaning, MODE:$p is an operand that has any of the forms, and it is
// written in the first that holds it. The first form is a base and a displacement that may be zero.
class Addresses<RegisterClass registers, list<AddressForm> forms> {
  // The class of the base.
  RegisterClass Registers = registers;
  list<AddressForm> Forms = forms;
}

// A form of an AddressMode.
class UniformForm<string text, int least, int greatest, bit omitZero, list<int> scales, bit base>
    : AddressForm<text, least, greatest> {
  let HasBase = base;
  let OmitZero = omitZero;
  let Scales = scales;
}

// The common mode, whose forms all have one range and the same scales.
class AddressMode<RegisterClass registers, int least, int greatest> : Addresses<registers, []> {
  // The range of the displacement.
  int Min = least;
  int Max = greatest;
  // Empty where there is no index.
  list<int> Scales = [];
  // The text of each form. An empty one forbids the form.
  string Base = "$d($b)";
  string BaseIndex = "";
  string Index = "";
  string Symbol = "";
  bit OmitZero = false;

  assert !and(!not(!empty(Base)), !eq(!empty(Scales), !empty(BaseIndex))),
      "an address mode needs Base, and Scales if and only if it has BaseIndex";
  assert !or(!empty(Index), !not(!empty(Scales))), "Index would be ignored, as there are no Scales";
  let Forms = !filter(form, [UniformForm<Base, Min, Max, OmitZero, [], true>,
                             UniformForm<BaseIndex, Min, Max, OmitZero, Scales, true>,
                             UniformForm<Index, Min, Max, OmitZero, Scales, false>,
                             SymbolForm<Symbol>]<AddressForm>, !not(!empty(form.Text)));
}
