// The routines of compiler-rt or libgcc, libatomic and the C library. A target may name
// others, since the later record wins. None is used for an integer wider than two
// registers and than 64 bits, atomic operations aside.

foreach t = [i16, i32, i64, i128] in
  let OnlyForPointers = WordOnly<t>.Pointer in {
    defvar mode = !cond(!eq(t, i16) : "hi", !eq(t, i32) : "si", !eq(t, i64) : "di", true : "ti");
    def : LibCall<mul, [t], "__mul" # mode # "3">;
    def : LibCall<sdiv, [t], "__div" # mode # "3">;
    def : LibCall<udiv, [t], "__udiv" # mode # "3">;
    def : LibCall<srem, [t], "__mod" # mode # "3">;
    def : LibCall<urem, [t], "__umod" # mode # "3">;
    foreach f = !if(!eq(t, i16), []<ValueType>, [f32, f64]) in {
      defvar float_mode = !if(!eq(f, f32), "sf", "df");
      def : LibCall<fptosi, [t, f], "__fix" # float_mode # mode>;
      def : LibCall<fptoui, [t, f], "__fixuns" # float_mode # mode>;
      def : LibCall<sitofp, [f, t], "__float" # mode # float_mode>;
      def : LibCall<uitofp, [f, t], "__floatun" # mode # float_mode>;
    }
  }

foreach t = [f32, f64] in {
  defvar mode = !if(!eq(t, f32), "sf", "df");
  def : LibCall<fadd, [t], "__add" # mode # "3">;
  def : LibCall<fsub, [t], "__sub" # mode # "3">;
  def : LibCall<fmul, [t], "__mul" # mode # "3">;
  def : LibCall<fdiv, [t], "__div" # mode # "3">;

  // These return an int that compares with zero as the operands compare; for funo, one that is not zero.
  def : LibCall<foeq, [t], "__eq" # mode # "2">;
  def : LibCall<fune, [t], "__ne" # mode # "2">;
  def : LibCall<folt, [t], "__lt" # mode # "2">;
  def : LibCall<fole, [t], "__le" # mode # "2">;
  def : LibCall<fogt, [t], "__gt" # mode # "2">;
  def : LibCall<foge, [t], "__ge" # mode # "2">;
  def : LibCall<funo, [t], "__unord" # mode # "2">;

  defvar suffix = !if(!eq(t, f32), "f", "");
  foreach op = [fma, sqrt, floor, ceil, round, roundeven, rint, nearbyint]<Op> in
    def : LibCall<op, [t], !cast<string>(op) # suffix>;
  def : LibCall<frem, [t], "fmod" # suffix>;
  def : LibCall<fpow, [t], "pow" # suffix>;
  def : LibCall<ftrunc, [t], "trunc" # suffix>;
}
def : LibCall<fpext, [f64, f32], "__extendsfdf2">;
def : LibCall<fptrunc, [f32, f64], "__truncdfsf2">;

// The type is that of the size, which is passed with the pointer's width.
foreach t = [i16, i32, i64] in
  let OnlyForPointers = WordOnly<t>.Pointer in
    foreach op = [memcpy, memmove, memset]<Op> in
      def : LibCall<op, [t], !cast<string>(op)>;

// These take the address first and orderings as C numbers them. They are used where a type has no cmpxchg.
foreach t = [i8, i16, i32, i64, i128] in {
  defvar size = "_" # !div(t.Width, 8);
  def : LibCall<atomic_load, [t], "__atomic_load" # size>;
  def : LibCall<atomic_store, [t], "__atomic_store" # size>;
  def : LibCall<atomic_swap, [t], "__atomic_exchange" # size>;
  def : LibCall<cmpxchg, [t], "__atomic_compare_exchange" # size>;
  foreach update = ["add", "sub", "and", "nand", "or", "xor"] in
    def : LibCall<!cast<Op>("atomic_" # update), [t], "__atomic_fetch_" # update # size>;
}
