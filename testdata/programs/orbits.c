// Floating point: planets under gravity, a Fourier transform and a matrix factorization.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 24, POINTS = 2048, ORDER = 72 };

struct body { double at[3], speed[3], mass; };

static unsigned long seed = 1;
static double uniform(void) {
  seed = seed * 6364136223846793005ul + 1442695040888963407ul;
  return (double)(seed >> 11) / 9007199254740992.0;
}

static void advance(struct body *bodies, double step) {
  for (struct body *a = bodies; a < bodies + BODIES; a++)
    for (struct body *b = a + 1; b < bodies + BODIES; b++) {
      double apart[3], square = 0.01;
      for (int k = 0; k < 3; k++) {
        apart[k] = a->at[k] - b->at[k];
        square += apart[k] * apart[k];
      }
      double pull = step / (square * sqrt(square));
      for (int k = 0; k < 3; k++) {
        a->speed[k] -= apart[k] * b->mass * pull;
        b->speed[k] += apart[k] * a->mass * pull;
      }
    }
  for (int i = 0; i < BODIES; i++)
    for (int k = 0; k < 3; k++) bodies[i].at[k] += step * bodies[i].speed[k];
}

static void transform(float *re, float *im, const float *cosines, const float *sines) {
  for (int span = POINTS / 2, stride = 1; span > 0; span /= 2, stride *= 2)
    for (int start = 0; start < POINTS; start += 2 * span)
      for (int i = 0; i < span; i++) {
        int p = start + i, q = p + span;
        float dr = re[p] - re[q], di = im[p] - im[q];
        re[p] += re[q];
        im[p] += im[q];
        re[q] = dr * cosines[i * stride] + di * sines[i * stride];
        im[q] = di * cosines[i * stride] - dr * sines[i * stride];
      }
}

static double log_determinant(double m[ORDER][ORDER]) {
  double sum = 0;
  for (int column = 0; column < ORDER; column++) {
    int pivot = column;
    for (int row = column + 1; row < ORDER; row++)
      if (fabs(m[row][column]) > fabs(m[pivot][column])) pivot = row;
    for (int k = 0; k < ORDER; k++) {
      double kept = m[column][k];
      m[column][k] = m[pivot][k];
      m[pivot][k] = kept;
    }
    for (int row = column + 1; row < ORDER; row++) {
      double factor = m[row][column] / m[column][column];
      for (int k = column; k < ORDER; k++) m[row][k] -= factor * m[column][k];
    }
    sum += log(fabs(m[column][column]));
  }
  return sum;
}

int main(int argc, char **argv) {
  static struct body bodies[BODIES];
  static float re[POINTS], im[POINTS], cosines[POINTS], sines[POINTS];
  static double matrix[ORDER][ORDER];
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  for (int i = 0; i < BODIES; i++) bodies[i] = (struct body){{uniform(), uniform(), uniform()}, {0}, uniform()};
  for (int i = 0; i < POINTS; i++) {
    cosines[i] = cos(6.283185307179586 * i / POINTS);
    sines[i] = sin(6.283185307179586 * i / POINTS);
  }
  double spectrum = 0, determinants = 0;
  for (int round = 0; round < 50 * rounds; round++) {
    for (int i = 0; i < 40; i++) advance(bodies, 0.0001);
    for (int i = 0; i < POINTS; i++) re[i] = uniform(), im[i] = 0;
    transform(re, im, cosines, sines);
    spectrum += re[round % POINTS];
    for (int i = 0; i < ORDER * ORDER; i++) matrix[i / ORDER][i % ORDER] = uniform();
    determinants += log_determinant(matrix);
  }
  printf("%.9f %.4f %.6f\n", bodies[0].at[0], spectrum, determinants);
}
