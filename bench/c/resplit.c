/* Turns a float64 matrix split by rows into one split by columns, or back, with buffers made once.
 * Usage: resplit rows-to-columns|columns-to-rows */
#include <string.h>
#include <sys/mman.h>

#include "stopwatch.h"

#define N 4096L
#define HUGE_PAGE (2L << 20)

static int rank, ranks;
static long part;
static double *wide, *tall, *packed;
static MPI_Request *requests;

static double *huge_array(long count) {
  double *array = aligned_alloc(HUGE_PAGE, count * sizeof(double));
  madvise(array, count * sizeof(double), MADV_HUGEPAGE);
  return array;
}

static void copy_block(double *to, long to_stride, const double *from, long from_stride) {
  for (long i = 0; i < part; i++)
    memcpy(to + i * to_stride, from + i * from_stride, part * sizeof(double));
}

/* A block is contiguous in the tall shard, so that side needs no buffer; nor does a rank's own. */
static void exchange(const double *send, double *receive) {
  int count = 0;
  for (int peer = 0; peer < ranks; peer++) {
    if (peer == rank) continue;
    long at = peer * part * part;
    MPI_Irecv(receive + at, part * part, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &requests[count++]);
    MPI_Isend(send + at, part * part, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &requests[count++]);
  }
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
}

static void rows_to_columns(void) {
  for (int peer = 0; peer < ranks; peer++)
    copy_block((peer == rank ? tall : packed) + peer * part * part, part, wide + peer * part, N);
  exchange(packed, tall);
}

static void columns_to_rows(void) {
  exchange(tall, packed);
  for (int peer = 0; peer < ranks; peer++)
    copy_block(wide + peer * part, N, (peer == rank ? tall : packed) + peer * part * part, part);
}

/* Rank 0's shard, weighted by position so that a misplaced element shows. */
static double weighted(const double *shard) {
  double sum = 0;
  for (long i = 0; i < N * part; i++) sum += shard[i] * (i % 7);
  return sum;
}

static double tall_checksum(void) { return weighted(tall); }
static double wide_checksum(void) { return weighted(wide); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  part = N / ranks;
  wide = huge_array(N * part);
  tall = huge_array(N * part);
  packed = huge_array(N * part);
  requests = malloc(2 * ranks * sizeof(MPI_Request));
  if (strcmp(argv[1], "rows-to-columns") == 0) {
    for (long i = 0; i < N * part; i++) wide[i] = rank * part * N + i;
    measure(rows_to_columns, tall_checksum);
  } else {
    for (long i = 0; i < N * part; i++) tall[i] = i / part * N + rank * part + i % part;
    measure(columns_to_rows, wide_checksum);
  }
  MPI_Finalize();
}
