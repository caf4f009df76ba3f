#include "shared.h"

int from_elsewhere() { return next_number() + 10 * number_of<int> + 100 * thread_number++; }
