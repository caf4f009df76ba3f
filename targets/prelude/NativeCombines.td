// Combines that are algorithms. At a node they are tried after the rules, in this order.
// A target may Disable or Tune them. Window counts what is searched along a block, and Depth
// the operands that are looked through; they keep the time linear. None touches a volatile
// access, except that extend_shared_loads may give its result a wider register.

// A branch on a constant becomes a jump, and one on (not $c) exchanges its successors.
// After legalization a branch on poison may go either way, so its condition needs no freeze.
def fold_branches : NativeCombine<[brcond, switch]>;

// A branch on the and or the or of comparisons becomes a branch on each.
def split_branches : NativeCombine<[brcond]> {
  int Depth = 6;
  let After = false;
}

// A phi that has one value to choose from is that value.
def fold_phis : NativeCombine<[phi]>;

// A counter that only ends its loop gives way to another with the same step, or else counts down to zero.
def reduce_counters : NativeCombine<[eq, ne]> {
  int Window = 16; // nodes
  let After = false;
}

// The product of a counter and a value from outside its loop becomes a sum that grows on each trip.
def reduce_products : NativeCombine<[mul]> { let After = false; }

// Where a loop gathers several values into one on each trip, they are joined with each other first.
def shorten_recurrences : NativeCombine<[add, mul, and, or, xor, smin, smax, umin, umax]> { let After = false; }

// A call of bcmp for a constant size becomes loads, if those may be misaligned. So does one of memcmp for up to two words.
def inline_comparisons : NativeCombine<[call]> {
  int MaxBytes = 32;
  let After = false;
}

// A load takes its value from an earlier store that covers it, or from an equal load.
// A store goes if it writes poison, or what the memory holds already.
def forward_stores : NativeCombine<[load, anyextload, zextload, sextload, store, truncstore]> {
  int Window = 32; // loads and stores
}

// A store goes if it is overwritten, or the function returns from its slot, before anything reads it.
def drop_dead_stores : NativeCombine<[store, truncstore]> {
  int Window = 32; // accesses
}

// Stores to adjoining memory go to the rules for store_run, the longest run first, if their values
// are constants, adjoining loads, lanes of one or two vectors or pieces of one integer. Pairs that
// are left go to the rules for store_halves.
def merge_stores : NativeCombine<[store, truncstore]> {
  int Window = 64;   // accesses
  int MaxBytes = 64; // in a merged store
}

// A bitcast of a load, or one that is stored, changes the type of the access instead.
// A float constant is stored as an integer.
def retype_accesses : NativeCombine<[bitcast, store]>;

// Of a load with one user, only the bytes or lanes that it wants are read.
def narrow_loads : NativeCombine<[trunc, and, lshr, ashr, extract, subvector]>;

// An extension folds into a scalar load that has other users, if the target has that load.
def extend_shared_loads : NativeCombine<[zext, sext]>;

// An extension of every second or fourth lane of a vector becomes shifts and masks of wider lanes.
def extend_strides : NativeCombine<[zext, sext]> { let After = false; }

// Arithmetic on vectors of i32 that starts from shorter lanes is done in i16, if that gives what a truncation or a clamp wants.
def narrow_lanes : NativeCombine<[trunc, smin, umin]> {
  int Depth = 16;
  let After = false;
}

// Two adjoining stores of vectors that were narrowed alike become one narrowing and one store, if a register holds both.
def join_narrowings : NativeCombine<[store]> {
  int Window = 32; // nodes between the stores
  int Depth = 6;
  let After = false;
}

// An integer that is assembled from loads of adjoining bytes becomes one load, swapped if need be.
def join_loads : NativeCombine<[or]> {
  int Window = 96; // nodes between the first load and the root
  int Depth = 16;
}

// Masks and extensions go where nothing needs the bits that they set.
def demanded_bits : NativeCombine<[trunc, truncstore, and, shl, lshr]> {
  int Depth = 4;
}

// Each lane is followed back to where it was made. That finds splats, identities and shuffles
// of shuffles for the rules, and turns a chain of inserts into a build.
def trace_lanes : NativeCombine<[extract, insert, shuffle, build, splat, concat, subvector, widen]> {
  int Depth = 64;
}

// A mask that has no lane set, or all, becomes that constant for the rules. Otherwise the
// operands lose the lanes that are not used. The mask loses the lanes that would store poison.
def masked_accesses : NativeCombine<[masked_load, masked_store, gather, scatter, expand_load, compress_store]> {
  int Depth = 16;
}

// What is computed only for lanes that these operations do not pick goes, by the rules for only_lanes.
def demanded_lanes : NativeCombine<[extract, insert, shuffle, select]> {
  int Depth = 8;
  let After = false;
}

// Where only the sum of a vector's lanes is wanted, as of one that a loop adds to, each of its
// terms may become any vector with the same sum. The rules for reduce_add say which.
def regroup_lane_sums : NativeCombine<[reduce_add]> {
  int Window = 64; // sums and phis
  let After = false;
}
