// The CRC-32 of "123456789", by a table that is computed first.
#include <stdint.h>

static uint32_t table[256];
const char *volatile message = "123456789";

uint32_t run(void) {
  for (unsigned i = 0; i < 256; i++) {
    uint32_t c = i;
    for (int k = 0; k < 8; k++) c = c & 1 ? 0xedb88320 ^ c >> 1 : c >> 1;
    table[i] = c;
  }
  uint32_t crc = 0xffffffff;
  for (const char *p = message; *p; p++) crc = table[(crc ^ *p) & 0xff] ^ crc >> 8;
  return ~crc;
}
