// Multiclasses, loops and conditions, with the names and places they give.
class Inst<string asm> { string Asm = asm; bits<4> Flags = 0; string Own = NAME; }
class Vector { bit IsVector = 1; }

multiclass Forms<string asm> {
  def rr : Inst<asm>;
  let Flags<1-0> = 2 in
  def M # NAME : Inst<asm # " [m]"> { Inst Plain = !cast<Inst>(NAME # "rr"); }
  def : Inst<"alias of " # asm>;
}

multiclass Sizes<string asm, list<int> sizes = [8, 16]> : Forms<asm> {
  assert !not(!empty(sizes)), "no sizes";
  foreach size = sizes in {
    defvar text = asm # size;
    if !eq(size, 8) then
      defm B : Forms<text>;
    else
      def _ # size : Inst<text>;
  }
}

defset list<Inst> Arithmetic = {
  defm ADD : Sizes<"add">;
  let Flags<3> = 1 in
  defm VSUB : Sizes<"sub", [32]>, Vector;
}
defm : Forms<"nop">;

foreach i = {0, 3-2} in
  foreach j = !range(i) in
    def R # i # _ # j;
foreach i = 1...2 in
  def : Inst<"pad" # i>;

if !exists<Inst>("ADDrr") then
  def summary { list<Inst> All = Arithmetic; }
