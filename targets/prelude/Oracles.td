// What `tdgen conform` holds a description against. docs/conform.md explains it.

// Programs from elsewhere that know the processor. A description has at most one.
//
// Each command is run by sh, with the variables that are named here. An empty one leaves
// its half of the work untried.
class Oracle {
  // Makes the ELF object $out of the assembly $in, for the processor that $features describes as
  // -mattr would.
  string Assemble = "";
  // Regular expressions for texts that it rightly encodes in another way. They are left untried.
  list<string> Unlike = [];
  // Makes the ELF executable $out of the assembly $in, at fixed addresses and with its symbols.
  // That defines main, and calls read, write and exit as C does. An access past the end of the
  // section .conform should fault.
  string Link = "";
  // Runs the executable $in, with this command's standard input and output.
  string Run = "$in";
  // Prints the names of the features that Run's processor has. Without it, that has all.
  string Features = "";

  // Lines of assembly that start the program and define read, write and exit, if Link adds no library.
  list<string> Runtime = [];
  // Lines that make Link's assembler refuse all features, and one that allows $feature again.
  // With them, a feature that is missing from an instruction's Requires shows.
  list<string> RefuseFeatures = [];
  string AllowFeature = "";
  // A value of these classes is valid only with ones in the rest of its holder.
  list<RegisterClass> OnesAbove = [];

  // For a small machine: the size of a page, of which the harness takes one for its stack, how many
  // instructions one program may try, and how many states one run may read.
  int PageBytes = 4096;
  int TrialsPerProgram = 100000;
  int StatesPerRun = 2000;
}
