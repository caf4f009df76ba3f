// Intrinsics that compute with floats.

defm : Named<["sse.min.ps", "sse2.min.pd", "avx.min.ps.256", "avx.min.pd.256"], lesser>;
defm : Named<["sse.max.ps", "sse2.max.pd", "avx.max.ps.256", "avx.max.pd.256"], greater>;

// The names for 128 and 256 bits of an intrinsic on packed floats.
class PackedNames<string family, string stem, Precision p> {
  list<string> Names = [family # "." # stem # "." # p.Packed, "avx." # stem # "." # p.Packed # ".256"];
}
class FirstFamily<Precision p> { string Name = !if(!eq(p, Single), "sse", "sse2"); }

// A scalar instruction leaves the other lanes as they are in $a.
def with_first_of : Fragment<AnyVector, (ins AnyVector:$a, AnyVector:$b), (insert $a, (extract $b, 0), 0)>;

// Each number has a bit for each of the sixteen predicates that holds in its case.
def compared_by : Fragment<AnyFloat, (ins AnyFloat:$a, AnyFloat:$b, i8:$i),
                           (bits_float (neg (and (lshr (select (folt $a, $b), 0x9696,
                                                               (select (foeq $a, $b), 0xA5A5,
                                                                       (select (fogt $a, $b), 0xF0F0, 0x8778))),
                                                       (and (spread $i), 15)), 1)))>;

// Floats.td tells of the control byte.
def rounding_mode : Fragment<IntVector, (ins i8:$i), (spread (select (eq (and $i, 4), 0), (and $i, 3), 0))>;
def rounded_by : Fragment<AnyFloat, (ins AnyFloat:$a, IntOf<AnyFloat>:$mode),
                          (select (eq $mode, 0), (roundeven $a),
                                  (select (eq $mode, 1), (floor $a), (select (eq $mode, 2), (ceil $a), (ftrunc $a))))>;

// Even lanes are those of $a, and odd lanes those of $b.
class Alternating<ValueType t> : Fragment<t, (ins t:$a, t:$b),
                                          (shuffle $a, $b,
                                                   IndexVector<!foreach(i, !range(t.Lanes),
                                                                        !add(i, !mul(!and(i, 1), t.Lanes)))>.Term)>;

// Within each 128 bits, the upper half of $i chooses products, and the lower the lanes that get their sum.
class DotProduct<ValueType t> {
  defvar own = IndexVector<!foreach(place, Blocks<t>.Places, !shl(1, place))>.Term;
  defvar addNeighbours = Fragment<t, (ins t:$a, i32:$distance),
                                  (fadd $a,
                                        (shuffle $a, $a, (xor IndexVector<Blocks<t>.All>.Term, (splat $distance))))>;
  defvar pairs = (addNeighbours (select (asks_for (lshr $i, 4), own), (fmul $a, $b), 0), 1);
  dag Term = (select (asks_for $i, own), !if(!eq(t.Width, 32), (addNeighbours pairs, 2), pairs), 0);
}

foreach p = [Single, Double] in
  foreach s = SizesBefore512 in {
    defvar t = Filling<s.Bits, p.Type>.T;
    defvar P = !toupper(p.Packed);
    defvar family = FirstFamily<p>.Name;
    defvar predicate = UnsignedRange<0, !if(s.E.IsVex, 31, 7)>;
    defvar mode = UnsignedRange<0, 15>;

    defm CMP#P : OnVectors<PackedNames<family, "cmp", p>.Names, Low<s>, "cmp" # p.Packed, t, [t, t],
                           (compared_by $a, $b, $i), [predicate]>;
    defm ROUND#P : OnVectors<PackedNames<"sse41", "round", p>.Names, Low<s>, "round" # p.Packed, t, [t],
                             (rounded_by $a, (rounding_mode $i)), [mode]>;
    defm HADD#P : OnVectors<PackedNames<"sse3", "hadd", p>.Names, Low<s>, "hadd" # p.Packed, t, [t, t],
                            Horizontal<fadd, t>.Term>;
    defm HSUB#P : OnVectors<PackedNames<"sse3", "hsub", p>.Names, Low<s>, "hsub" # p.Packed, t, [t, t],
                            Horizontal<fsub, t>.Term>;
    defm ADDSUB#P : OnVectors<PackedNames<"sse3", "addsub", p>.Names, Low<s>, "addsub" # p.Packed, t, [t, t],
                              (Alternating<t> (fsub $a, $b), (fadd $a, $b))>;
    if !ne(t, v4f64) then
      defm DP#P : OnVectors<["sse41.dp" # p.Packed, "avx.dp.ps.256"], Low<s>, "dp" # p.Packed, t, [t, t],
                            DotProduct<t>.Term,
                            [uimm8]>;
    if s.E.IsVex then
      defm FMADDSUB#P#_#s : Own<"fma.vfmaddsub." # p.Packed # NameAt<s, ["", ".256"]>.Name,
                                "vfmaddsub231" # p.Packed # " $b, $a, $d",
                                [(set s.Regs:$d,
                                      (fma s.Regs:$a, s.Regs:$b, (Alternating<t> (fneg (tied s.Regs:$c)), $c)))]>;

    if !eq(s.Bits, 128) then {
      defvar S = !toupper(p.Scalar);
      defvar scalar = "." # p.Scalar;
      defm MIN#S : OnVectors<[family # ".min" # scalar], s, "min" # p.Scalar, t, [t, t],
                             (with_first_of $a, (lesser $a, $b)), fromMemory = false>;
      defm MAX#S : OnVectors<[family # ".max" # scalar], s, "max" # p.Scalar, t, [t, t],
                             (with_first_of $a, (greater $a, $b)), fromMemory = false>;
      defm CMP#S : OnVectors<[family # ".cmp" # scalar], Low<s>, "cmp" # p.Scalar, t, [t, t],
                             (with_first_of $a, (compared_by $a, $b, $i)), [predicate], fromMemory = false>;
      defm ROUND#S : OnVectors<["sse41.round" # scalar], Low<s>, "round" # p.Scalar, t, [t, t],
                               (with_first_of $a, (rounded_by $b, (rounding_mode $i))), [mode], fromMemory = false>;
    }
  }

// The bits of an estimate differ between processors.
foreach stem = ["rcp", "rsqrt"] in
  foreach s = SizesBefore512 in {
    defvar t = Filling<s.Bits, f32>.T;
    defm !toupper(stem)#PS : OnVectors<PackedNames<"sse", stem, Single>.Names, Low<s>, stem # "ps", t, [t],
                                       (unspecified_of $a), fromMemory = false>;
    if !eq(s.Bits, 128) then {
      def !toupper(stem)#SS_#s : Inst<s.E.Prefix # stem # "ss $a, " # s.E.Rest,
                                      [(set VR128:$d,
                                            (with_first_of (t First<s.E, VR128>.Term), (unspecified_of $a)))]> {
        let Selected = false;
        let Requires = s.Requires;
        let Forbids = s.Forbids;
      }
      def : Bound<"sse." # stem # ".ss", Sized<!toupper(stem) # "SS", s>.I>;
    }
  }
