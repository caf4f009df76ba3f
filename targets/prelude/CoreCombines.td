// What the searches of NativeCombines.td may do with what they find. docs/combines.md walks through them.

// ---- Adjoining stores

// Where both are pieces of one integer, the search offers them as parts of one that is twice as wide.
def upper_piece : Fragment<AnyInt, (ins TwiceOf<AnyInt>:$a), (trunc (lshr $a, (lshr (width $a), 1)))>;
def store_exchanged_halves : Combine<(store_halves (upper_piece $x), (trunc:$half $x), $address),
                                     (store (legal (rotl $x, (width $half))), $address)>;

// ---- Masked accesses. Lanes that are narrower than a byte are packed in a plain access.

foreach op = [masked_load, gather, expand_load]<Op> in
  def op#_of_no_lane : Combine<(op $address, 0, $otherwise), (just $otherwise)>, DisabledWith<masked_accesses>;
foreach op = [masked_store, scatter, compress_store]<Op> in
  def op#_of_no_lane : Combine<(op $x, $address, 0), (nothing)>, DisabledWith<masked_accesses>;
foreach op = [masked_load, expand_load]<Op> in
  def op#_of_all_lanes : Combine<(op $address, -1, $x), (load $address)>,
      When<(eq (and (width $x), 7), 0)>, DisabledWith<masked_accesses>;
foreach op = [masked_store, compress_store]<Op> in
  def op#_of_all_lanes : Combine<(op $x, $address, -1), (store $x, $address)>,
      When<(eq (and (width $x), 7), 0)>, DisabledWith<masked_accesses>;

// ---- Identity shuffles and splats that leave some lanes open

def fill_poison_lanes : Combine<(with_holes $kept, $x, (poison)), (just $x)>;
// An undef lane may become any value, but not poison.
def fill_undef_lanes : Combine<(with_holes $kept, $x, (undef)), (just $x)>, When<(known_not_poison $x)>;

// ---- Single lanes. An index that names no lane gives poison, which may become anything.

def extract_of_splat : Combine<(extract (splat $x), $index), (just $x)>, DisabledWith<trace_lanes>;
def insert_of_poison : Combine<(insert $vector, (poison), $index), (just $vector)>, DisabledWith<trace_lanes>;
def insert_of_own_lane : Combine<(insert $vector, (extract $vector, imm:$index), $index), (just $vector)>,
    DisabledWith<trace_lanes>;
