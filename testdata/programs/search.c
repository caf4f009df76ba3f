// Pointers, branches and recursion: a balanced tree, shortest paths, sorting and a backtracking search.
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 6000, SIDE = 96 };

static unsigned state = 2463534242u;
static unsigned next(void) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

struct node { struct node *child[2]; unsigned key; int height; };

static int height(struct node *n) { return n ? n->height : 0; }

static struct node *measured(struct node *n) {
  int left = height(n->child[0]), right = height(n->child[1]);
  n->height = 1 + (left > right ? left : right);
  return n;
}

static struct node *lift(struct node *n, int side) {
  struct node *up = n->child[side];
  n->child[side] = up->child[!side];
  up->child[!side] = measured(n);
  return measured(up);
}

static struct node *insert(struct node *n, struct node *fresh) {
  if (!n) return fresh;
  int side = fresh->key > n->key;
  struct node *below = n->child[side] = insert(n->child[side], fresh);
  if (height(below) - height(n->child[!side]) < 2) return measured(n);
  if (height(below->child[!side]) > height(below->child[side])) n->child[side] = lift(below, !side);
  return lift(n, side);
}

struct entry { unsigned distance, place; };

static unsigned shortest(const unsigned char *cost) {
  static struct entry heap[4 * SIDE * SIDE + 1];
  static unsigned best[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) best[i] = -1u;
  int size = 1;
  heap[1] = (struct entry){best[0] = 0, 0};
  while (size) {
    struct entry top = heap[1], last = heap[size--];
    int hole = 1;
    for (int down; (down = 2 * hole) <= size; hole = down) {
      down += down < size && heap[down + 1].distance < heap[down].distance;
      if (last.distance <= heap[down].distance) break;
      heap[hole] = heap[down];
    }
    heap[hole] = last;
    if (top.distance > best[top.place]) continue;
    for (int way = 0; way < 4; way++) {
      unsigned x = top.place % SIDE + (way == 0) - (way == 1), y = top.place / SIDE + (way == 2) - (way == 3);
      if (x >= SIDE || y >= SIDE) continue;
      struct entry e = {top.distance + cost[y * SIDE + x], y * SIDE + x};
      if (e.distance >= best[e.place]) continue;
      best[e.place] = e.distance;
      for (hole = ++size; hole > 1 && heap[hole / 2].distance > e.distance; hole /= 2) heap[hole] = heap[hole / 2];
      heap[hole] = e;
    }
  }
  return best[SIDE * SIDE - 1];
}

static void sort(unsigned *keys, int count) {
  while (count > 1) {
    unsigned pivot = keys[count / 2];
    int low = 0, high = count - 1;
    while (low <= high) {
      while (keys[low] < pivot) low++;
      while (keys[high] > pivot) high--;
      if (low > high) break;
      unsigned kept = keys[low];
      keys[low++] = keys[high];
      keys[high--] = kept;
    }
    sort(keys, high + 1);
    keys += low;
    count -= low;
  }
}

static int queens(unsigned all, unsigned columns, unsigned rising, unsigned falling) {
  int ways = columns == all;
  for (unsigned open = all & ~(columns | rising | falling); open; open &= open - 1) {
    unsigned bit = open & -open;
    ways += queens(all, columns | bit, (rising | bit) << 1, (falling | bit) >> 1);
  }
  return ways;
}

int main(int argc, char **argv) {
  static struct node nodes[KEYS];
  static unsigned keys[KEYS];
  static unsigned char cost[SIDE * SIDE];
  int rounds = argc > 1 ? atoi(argv[1]) : 1;
  unsigned long sum = 0;
  for (int round = 0; round < 5 * rounds; round++) {
    struct node *root = NULL;
    for (int i = 0; i < KEYS; i++) {
      nodes[i] = (struct node){{NULL, NULL}, keys[i] = next(), 1};
      root = insert(root, &nodes[i]);
    }
    sort(keys, KEYS);
    for (int i = 0; i < SIDE * SIDE; i++) cost[i] = next() % 200 + 1;
    sum = sum * 31 + root->key + keys[KEYS / 3] + shortest(cost) + queens((512u << round % 2) - 1, 0, 0, 0);
  }
  printf("%lu\n", sum);
}
