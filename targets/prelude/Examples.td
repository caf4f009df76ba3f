// Examples, which `tdgen test` runs. Each is a little IR and what should come of it:
//
//   def : Example<[{
//     define i32 @f(i32 %x) {
//       %r = mul i32 %x, 8
//       ret i32 %r
//     }
//   }]>, Fires<[SHLI]>, DoesNotGive<"mul ...">;

// A module of LLVM IR. It needs at least one of the expectations below.
class Example<code module> {
  code Module = module;
  // As -mcpu, -mattr and -O0.
  string CPU = "";
  string Features = "";
  bit Unoptimized = false;
}

// Each of these applies at least once. An instruction stands for its own pattern.
class Fires<list<Rule> rules, list<NativeCombine> natives = []> {
  list<Rule> FiredRules = rules;
  list<NativeCombine> FiredNatives = natives;
}

// None of these applies.
class DoesNotFire<list<Rule> rules, list<NativeCombine> natives = []> {
  list<Rule> UnfiredRules = rules;
  list<NativeCombine> UnfiredNatives = natives;
}

// The code is these lines: its instructions, and the labels that they jump to. Spacing does not
// count. A line of "..." stands for any lines, and "..." within a line for any text.
class Gives<code lines> { code WantedLines = lines; }

// No part of the code is these lines, which are written as for Gives.
class DoesNotGive<code lines> { code UnwantedLines = lines; }
