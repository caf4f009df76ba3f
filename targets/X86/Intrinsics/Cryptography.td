// AES, products without carries, and SHA.

class AesRound<int size, bit decrypts, bit isLast> {
  defvar bytes = Filling<size, i8>.T;
  defvar columns = (Filling<size, i32>.T (bitcast (AesSubstitution<bytes, decrypts> (bitcast $a))));
  dag Term = (xor (bitcast !cond(isLast : columns, decrypts : (aes_unmixed columns), true : (aes_mixed columns))), $b);
}
// Bits 0 and 4 of $i choose a quadword of each, from the one at a lane on.
class CarrylessProduct<int first> {
  dag Term = (carryless_words (extract $a, (or (zext (and $i, 1)), first)),
                              (extract $b, (or (zext (and (lshr $i, 4), 1)), first)));
}

// The EVEX encoding comes only with the extensions that bring the wider forms.
foreach s = LowSizes128 # [YMM] in {
  defvar t = Filling<s.Bits, i64>.T;
  defvar isWide = !eq(s, YMM);
  foreach stem = ["aesenc", "aesdec"] in
    foreach end = ["", "last"] in
      defm !toupper(stem # end) : OnVectors<["aesni." # stem # end, "aesni." # stem # end # ".256"], s, stem # end, t,
                                            [t, t],
                                            AesRound<s.Bits, !eq(stem, "aesdec"), !eq(end, "last")>.Term,
                                            since = !if(isWide, [VAES], []<Feature>)>;
  defm PCLMULQDQ : OnVectors<["pclmulqdq", "pclmulqdq.256"], s, "pclmulqdq", t, [t, t],
                             !if(isWide, (concat CarrylessProduct<0>.Term, CarrylessProduct<2>.Term),
                                 CarrylessProduct<0>.Term),
                             [uimm8], !if(isWide, [VPCLMULQDQ], []<Feature>)>;
}
foreach s = LowSizes128 in {
  defm AESIMC : OnVectors<["aesni.aesimc"], s, "aesimc", v2i64, [v2i64], (bitcast (aes_unmixed (v4i32 (bitcast $a))))>;
  // The odd columns are substituted. Each is followed by itself rotated, with the round's constant.
  defm AESKEYGENASSIST : OnVectors<["aesni.aeskeygenassist"], s, "aeskeygenassist", v2i64, [v2i64],
                                   (bitcast (v4i32 (shuffle (v4i32:$columns (bitcast (AesSubBytes<
                                       v16i8, AesForward> (bitcast $a)))),
                                                            (xor (rotr $columns, 8), (spread $i)),
                                                            IndexVector<[1, 5, 3, 7]>.Term))),
                                   [uimm8], fromMemory = false>;
}

// ---- SHA, which has only the old encoding. SHA-1 has its first word in the last lane.

def SSEOnly : Size<128, Legacy, low = true> { let Forbids = []; }
multiclass Sha<string mnemonic, dag body, list<Immediate> control = []>
    : OnVectors<[mnemonic], SSEOnly, mnemonic, v4i32, [v4i32, v4i32], body, control>;

def last_first : Fragment<v4i32, (ins v4i32:$a), (shuffle $a, $a, IndexVector<[3, 2, 1, 0]>.Term)>;
defvar Sha1Constants = IndexVector<[0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6]>.Term;
defm SHA1RNDS4 : Sha<"sha1rnds4",
                     (last_first (sha1_rounds (last_first $a), 0,
                                              (add (last_first $b),
                                                   (splat (extract Sha1Constants, (zext (and:$quarter $i, 3))))),
                                              $quarter)),
                     [uimm8]>;
defm SHA1NEXTE : Sha<"sha1nexte", (add $b, (insert 0, (rotl (extract $a, 3), 30), 3))>;
defm SHA1MSG1 : Sha<"sha1msg1", (xor $a, (shuffle $a, $b, IndexVector<[6, 7, 0, 1]>.Term))>;
defm SHA1MSG2 : Sha<"sha1msg2", (last_first (sha1_words (last_first $a), (last_first $b)))>;

defm SHA256MSG1 : Sha<"sha256msg1", (sha256_early_words $a, $b)>;
defm SHA256MSG2 : Sha<"sha256msg2", (sha256_late_words $a, $b)>;
// From the last lane on, $a holds c, d, g and h. $b and the result hold a, b, e and f.
defm SHA256RNDS2 : Own<"sha256rnds2", "sha256rnds2 $k, $b, $d",
                       [(set VR128:$d,
                             (v4i32 (shuffle (sha256_round:$state (sha256_round (shuffle (v4i32 (tied VR128:$a)),
                                                                                         VR128:$b,
                                                                                         IndexVector<[7, 6, 3, 2, 5, 4,
                                                                                                      1, 0]>.Term),
                                                                                (extract (v4i32 Fixed<VR128, XMM0>:$k),
                                                                                         0)),
                                                                  (extract $k, 1)),
                                             $state, IndexVector<[5, 4, 1, 0]>.Term)))]>;
