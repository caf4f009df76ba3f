// tdgen check
include "Small.td"
def First : Register { let DwarfNumber = 1; }
def Second : Register { let DwarfNumber = 1; }
// want 4:29: error: First has the DwarfNumber 1 already
// want Small.td:10:5: error: SP needs a DwarfNumber, since unwind tables name it
// want Small.td:12:7: error: R5 needs a DwarfNumber, since unwind tables name it
