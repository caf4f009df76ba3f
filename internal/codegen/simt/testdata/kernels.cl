// Kernels of the kinds that people write. The tests hold their launches.

#define LX __builtin_amdgcn_workitem_id_x()
#define LY __builtin_amdgcn_workitem_id_y()
#define GX __builtin_amdgcn_workgroup_id_x()
#define GY __builtin_amdgcn_workgroup_id_y()
#define SIZE __builtin_amdgcn_workgroup_size_x()
#define ID (GX * SIZE + LX)
#define SYNC()                                             \
  do {                                                     \
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); \
    __builtin_amdgcn_s_barrier();                          \
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"); \
  } while (0)
typedef unsigned u32;
typedef unsigned long u64;
typedef float f4 __attribute__((ext_vector_type(4)));
typedef unsigned char b4 __attribute__((ext_vector_type(4)));

kernel void saxpy(global float *y, global const float *x, float a, u32 n) {
  for (u32 i = ID; i < n; i += __builtin_amdgcn_grid_size_x()) y[i] = a * x[i] + y[i];
}

kernel void matmul(global float *c, global const float *a, global const float *b, u32 n) {
  local float left[10][10], right[10][10];
  u32 row = GY * 10 + LY, column = GX * 10 + LX;
  float sum = 0;
  for (u32 t = 0; t < n; t += 10) {
    left[LY][LX] = row < n && t + LX < n ? a[row * n + t + LX] : 0;
    right[LY][LX] = t + LY < n && column < n ? b[(t + LY) * n + column] : 0;
    SYNC();
    for (u32 k = 0; k < 10; k++) sum += left[LY][k] * right[k][LX];
    SYNC();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

kernel void histogram(global u32 *bins, global const unsigned char *data, u32 n) {
  local u32 own[64];
  if (LX < 64) own[LX] = 0;
  SYNC();
  for (u32 i = ID; i < n; i += __builtin_amdgcn_grid_size_x()) __atomic_fetch_add(&own[data[i] / 4], 1, __ATOMIC_RELAXED);
  SYNC();
  if (LX < 64 && own[LX]) __atomic_fetch_add(&bins[LX], own[LX], __ATOMIC_RELAXED);
}

kernel void scan(global u32 *out, global const u32 *in, local u32 *sums) {
  sums[LX] = in[ID];
  for (u32 step = 1; step < SIZE; step *= 2) {
    SYNC();
    u32 before = LX >= step ? sums[LX - step] : 0;
    SYNC();
    sums[LX] += before;
  }
  out[ID] = sums[LX];
}

kernel void stencil(global double *out, global const double *in, int width, int height) {
  int x = GX * 10 + LX, y = GY * 10 + LY, at = y * width + x;
  if (x >= width || y >= height) return;
  if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
    out[at] = in[at];
  else
    out[at] = (in[at - 1] + in[at + 1] + in[at - width] + in[at + width] + in[at]) / 5;
}

kernel void mandelbrot(global unsigned char *out, int most) {
  float cx = (GX * 10 + LX) * 0.15f - 2.1f, cy = (GY * 10 + LY) * 0.11f - 1.1f, x = 0, y = 0;
  int n = 0;
  while (n < most && x * x + y * y <= 4) {
    float next = x * x - y * y + cx;
    y = 2 * x * y + cy, x = next, n++;
  }
  out[(GY * 10 + LY) * 20 + GX * 10 + LX] = n;
}

kernel void bitonic(global int *keys) {
  local int own[128];
  own[LX] = keys[ID];
  for (u32 run = 2; run <= 128; run *= 2)
    for (u32 step = run / 2; step; step /= 2) {
      SYNC();
      u32 other = LX ^ step;
      if (other > LX && own[LX] > own[other] == !(LX & run)) {
        int t = own[LX];
        own[LX] = own[other], own[other] = t;
      }
    }
  SYNC();
  keys[ID] = own[LX];
}

kernel void nbody(global f4 *out, constant f4 *bodies, u32 n) {
  f4 self = bodies[ID], pull = 0;
  for (u32 j = 0; j < n; j++) {
    f4 d = bodies[j] - self;
    float square = d.x * d.x + d.y * d.y + d.z * d.z + 0.25f;
    pull += d * (bodies[j].w / (square * __builtin_sqrtf(square)));
  }
  out[ID] = pull;
}

kernel void spmv(global float *y, global const u32 *starts, global const unsigned short *columns, global const float *values) {
  float sum = 0;
  for (u32 k = starts[ID] % 200, end = k + starts[ID + 1] % 9; k < end; k++) sum += values[k] * values[columns[k] % 256];
  y[ID] = sum;
}

kernel void transpose(global b4 *out, global const b4 *in) {
  local b4 tile[10][11];
  tile[LY][LX] = in[(GY * 10 + LY) * 20 + GX * 10 + LX].zyxw;
  SYNC();
  out[(GX * 10 + LY) * 20 + GY * 10 + LX] = tile[LX][LY] / (unsigned char)3;
}

kernel void median(global short *out, global const short *in, u32 n) {
  short window[9];
  for (u32 i = 0; i < n; i++) {
    u32 at = i;
    for (short x = window[at] = in[ID + i]; at && window[at - 1] > x; at--) window[at] = window[at - 1], window[at - 1] = x;
  }
  out[ID] = window[n / 2];
}

kernel void modpow(global u64 *out, global const u64 *in, u64 modulus) {
  u64 base = in[ID] % modulus, result = 1;
  for (u32 e = LX & 7; e; e >>= 1, base = base * base % modulus)
    if (e & 1) result = result * base % modulus;
  out[ID] = result;
}

__attribute__((noinline)) static u32 gcd(u32 a, u32 b) { return b ? gcd(b, a % b) : a; }
__attribute__((noinline)) static u32 fibonacci(u32 n) { return n < 2 ? n + LX : fibonacci(n - 1) + 3 * fibonacci(n - 2); }
__attribute__((noinline)) static void halve(u32 *x) { *x /= 2; }

kernel void recursive(global u32 *out, global const u32 *in) {
  u32 x = in[ID];
  halve(x & 1 ? &x : (u32 *)&out[ID]);
  out[ID] += gcd(x, 720720) + fibonacci(x % 6);
}

typedef struct { char shift; double scale; short add[3]; } Settings;

kernel void maximum(global float *best, global const int *in, Settings s) {
  float x = ((in[ID] >> s.shift) + s.add[LX % 3]) * s.scale;
  u32 seen = __atomic_load_n((global u32 *)best, __ATOMIC_ACQUIRE);
  while (x > __builtin_bit_cast(float, seen) &&
         !__atomic_compare_exchange_n((global u32 *)best, &seen, __builtin_bit_cast(u32, x), 0, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {}
}

kernel void shift_rows(global unsigned char *rows, u32 by) {
  global unsigned char *row = rows + ID * 32;
  __builtin_memmove(row + LX % 5, row + by, LX % 20);
  __builtin_memset(row + 26, LX, LX % 6);
}
