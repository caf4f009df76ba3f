#include "shared.h"

int right(int x) { return describe(6 - x); }
