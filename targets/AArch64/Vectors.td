// Vectors in registers, and their lanes to and from scalars.

def MOVQ : Inst<"mov ${d}.16b, ${a}.16b", [(set V128:$d, V128:$a)]>;
def : Moves<Q, MOVQ, RELOADQ, SPILLQ>;

foreach registers = [D, Q] in
foreach to = registers.Types in {
  foreach from = !listremove(registers.Types, [to]) in
    def : Pat<(to (bitcast from:$a)), (just $a)>;
  if !ne(to, f64) then
    def : Pat<(to const:$c), (Named<"LDR" # registers>.I (pooled $c))>;
}
foreach t = Vectors64 in {
  def : Pat<(t (bitcast i64:$a)), (FROMBITSD $a)>;
  def : Pat<(i64 (bitcast t:$a)), (TOBITSD $a)>;
}
