// Operations with which a target rearranges lanes. Each class gives an operation its meaning
// and its row in the table from which the legalizer puts shuffles together: it looks for the
// cheapest sequence of up to three, whatever their types, among those of the right size.
//
// An operation takes the vector $a, then $b if it takes two, then $i if its mask is not fixed.
// An index past the lanes of $a picks from $b, or gives zero where there is no $b.
// It needs an instruction, a Pat or an Expansion wherever its Requires and Forbids hold.

class Indices<ValueType type> { ValueType Type = !cast<ValueType>("v" # type.Lanes # "i32"); }
class IndexVector<list<int> values> {
  dag Term = !dag(!cast<ValueType>("v" # !size(values) # "i32"), [!dag(build, values, ?)], ?);
}
// $i in every lane.
class SpreadImmediate<ValueType type> { dag Term = (Indices<type>.Type (splat (i32 (zext $i)))); }

class Shuffle<string kind, ValueType type, int vectors, dag last, dag meaning>
    : Op<type, !con((ins type:$a), !if(!eq(vectors, 2), (ins type:$b), (ins)), last), meaning>, Conditional {
  string Kind = kind;
  int Vectors = vectors;
  // 2 for a plain instruction, 3 for one that is slow or needs a constant, and the sum for a sequence.
  int Cost = 2;
  let Lanewise = false;
}

class MaskedBy<int vectors, dag mask> {
  dag Term = !if(!eq(vectors, 2), (shuffle $a, $b, mask), (shuffle $a, 0, mask));
}

class FixedShuffle<ValueType type, int vectors, list<int> lanes>
    : Shuffle<"Fixed", type, vectors, (ins), MaskedBy<vectors, IndexVector<lanes>.Term>.Term> {
  list<int> Lanes = lanes;
}

// The shift of a lane that no field of the immediate changes.
defvar NoField = 8;

// Lane k is lanes[k] + stride * field, where the field is `width` bits of $i from shifts[k] on.
class FieldShuffle<ValueType type, int vectors, list<int> lanes, list<int> shifts, int width, int stride = 1>
    : Shuffle<"Field", type, vectors, (ins i8:$i),
              MaskedBy<vectors, (add IndexVector<lanes>.Term,
                                     (mul (and (lshr SpreadImmediate<type>.Term, IndexVector<shifts>.Term),
                                               !sub(!shl(1, width), 1)), stride))>.Term> {
  list<int> Lanes = lanes;
  list<int> Shifts = shifts;
  int Bits = width;
  int Stride = stride;
  let Static = ["i"];
}

class SlidMask<ValueType type, int group, Op move> {
  dag From = (move (and IndexVector<!range(type.Lanes)>.Term:$k, !sub(group, 1)), SpreadImmediate<type>.Term);
  dag Term = (add (select (eq (and From:$from, group), 0), 0, type.Lanes),
                  (or (and $k, !sub(0, group)), (and $from, !sub(group, 1))));
}

// Within each group of lanes, a power of two, those of $a move "Down" or "Up" by $i,
// which is less than the group. The lanes that come in are those that would leave $b's group.
class SlideShuffle<string kind, ValueType type, int vectors, int group>
    : Shuffle<kind, type, vectors, (ins i8:$i),
              MaskedBy<vectors, SlidMask<type, group, !if(!eq(kind, "Down"), add, sub)>.Term>.Term> {
  int Group = group;
  let Static = ["i"];
}

class TableMask<ValueType type, int group, bit zeroes> {
  dag Picked = (or (and IndexVector<!range(type.Lanes)>.Term, !sub(0, group)),
                   (and !if(!gt(type.Width, 32), (trunc $i), (zext $i)), !sub(group, 1)));
  dag Term = !if(zeroes, (select (slt $i, 0), type.Lanes, Picked), Picked);
}

// The low bits of each lane of the constant $i pick a lane within the same group, a power of two.
// With two vectors, the group is all their lanes.
class TableShuffle<ValueType type, int vectors, int group, bit zeroes = false>
    : Shuffle<"Table", type, vectors, (ins IntOf<type>:$i),
              MaskedBy<vectors, TableMask<type, group, zeroes>.Term>.Term> {
  int Group = group;
  // A negative index gives zero.
  bit Zeroes = zeroes;
}
