// tdgen check
include "Small.td"
foreach n = [1] in {
  def AND#n : Inst<"and1 $d, $a", [(set GPR:$d, (and GPR:$a, n))]>;
  if true then def : Pat<(urem i32:$a, 2), (AND1 $a)>;
}
// want 5:45: error: 'AND1' is defined in the same foreach, so it does not exist yet; write !cast<CLASS>("AND1")
