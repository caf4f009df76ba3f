// Vectors.

defvar Vectors128 = [v4f32, v2f64, v16i8, v8i16, v4i32, v2i64];
def VR128 : VectorRegisters<Vectors128, "xmm">;
def : LegalTypes<Vectors128, VR128>;

foreach e = [Legacy, Vex] in
let Requires = e.Requires, Forbids = e.Forbids in {
  def e.Name#MOVAPSrr : Inst<e.Prefix # "movaps $a, $d", [(set VR128:$d, VR128:$a)]>;
  let Selected = false in {
    def e.Name#MOVUPSrm : Inst<e.Prefix # "movups $p, $d", [(set VR128:$d, (load addr:$p))]>;
    def e.Name#MOVUPSmr : Inst<e.Prefix # "movups $a, $p", [(store VR128:$a, addr:$p)]>;
  }
  def : Moves<VR128, Encoded<e, "MOVAPSrr">.I, Encoded<e, "MOVUPSrm">.I, Encoded<e, "MOVUPSmr">.I>;
  foreach t = Vectors128 in {
    def : Pat<(t (load $p)), (Encoded<e, "MOVUPSrm">.I $p)>;
    def : Pat<(store t:$a, $p), (Encoded<e, "MOVUPSmr">.I $a, $p)>;
    def : Pat<(t const:$c), (Encoded<e, "MOVUPSrm">.I (pooled $c))>;
  }
}
foreach to = Vectors128 in
  foreach from = !listremove(Vectors128, [to]) in
    def : Pat<(to (bitcast from:$a)), (just $a)>;
