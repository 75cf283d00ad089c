/* ScaLAPACK on one row of ranks. The matrix is block-cyclic already, and is copied before each call,
 * since the routines overwrite it. Usage: scalapack cholesky|solve|qr|eigh|svd ORDER */
#include <stdint.h>
#include <string.h>

#include "stopwatch.h"

void Cblacs_get(), Cblacs_gridinit(), descinit_(), pdpotrf_(), pdgesv_(), pdgeqrf_(), pdorgqr_(),
    pdsyevd_(), pdgesvd_();
int numroc_();

static int n, block, columns, rank, ranks, info, zero = 0, one = 1, layout[9], side_layout[9];
static int work_size, *integers, integer_count;
static double *given, *a, *left, *right, *values, *work;

static double noise(long index) {
  int64_t x = (uint64_t)(index + 1) * 0x9E3779B97F4A7C15u;
  return (double)((int64_t)((uint64_t)(x ^ (x >> 32)) * 0x9E3779B97F4A7C15u) >> 11) * 0x1p-53;
}

static long global(long column) { return (column / block * ranks + rank) * block + column % block; }

static void load(void) {
  if (info != 0) MPI_Abort(MPI_COMM_WORLD, 1);
  memcpy(a, given, sizeof(double) * n * columns);
}

static void cholesky(void) {
  load();
  pdpotrf_("L", &n, a, &one, &one, layout, &info);
}

static void solve(void) {
  load();
  for (int i = 0; i < n; i++) values[i] = 1;
  pdgesv_(&n, &one, a, &one, &one, layout, integers, values, &one, &one, side_layout, &info);
}

/* Leaves r in left, and q in a. */
static void qr(void) {
  load();
  pdgeqrf_(&n, &n, a, &one, &one, layout, values, work, &work_size, &info);
  memcpy(left, a, sizeof(double) * n * columns);
  pdorgqr_(&n, &n, &n, a, &one, &one, layout, values, work, &work_size, &info);
}

static void eigh(void) {
  load();
  pdsyevd_("V", "L", &n, a, &one, &one, layout, values, left, &one, &one, layout, work, &work_size,
           integers, &integer_count, &info, 1L, 1L);
}

static void svd(void) {
  load();
  pdgesvd_("V", "V", &n, &n, a, &one, &one, layout, values, left, &one, &one, layout, right, &one,
           &one, layout, work, &work_size, &info, 1L, 1L);
}

static double diagonal_sum(const double *matrix) {
  double sum = 0;
  for (long j = 0; j < columns; j++) sum += fabs(matrix[j * n + global(j)]);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

static double of_factor(void) { return diagonal_sum(a); }
static double of_r(void) { return diagonal_sum(left); }

static double of_values(void) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += fabs(values[i]);
  return sum;
}

static double *doubles(long count) { return malloc(sizeof(double) * count); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int grid, definite = strcmp(argv[1], "cholesky") == 0;
  n = atoi(argv[2]);
  block = n < 2000 ? 32 : 64;
  Cblacs_get(0, 0, &grid);
  Cblacs_gridinit(&grid, "Row", 1, ranks);
  columns = numroc_(&n, &block, &rank, &zero, &ranks);
  descinit_(layout, &n, &n, &block, &block, &zero, &zero, &grid, &n, &info);
  descinit_(side_layout, &n, &one, &block, &block, &zero, &zero, &grid, &n, &info);

  long size = (long)n * columns;
  work_size = 3 * n * (n + 2 * block);
  integer_count = 8 * (n + block + ranks);
  given = doubles(size), a = doubles(size), left = doubles(size), right = doubles(size);
  values = doubles(n), work = doubles(work_size), integers = malloc(sizeof(int) * integer_count);
  for (long j = 0; j < columns; j++)
    for (long i = 0; i < n; i++)
      given[j * n + i] = noise(i * n + global(j)) + (definite && i == global(j) ? n : 0);

  if (definite) measure(cholesky, of_factor);
  else if (strcmp(argv[1], "solve") == 0) measure(solve, of_values);
  else if (strcmp(argv[1], "qr") == 0) measure(qr, of_r);
  else measure(strcmp(argv[1], "eigh") == 0 ? eigh : svd, of_values);
  MPI_Finalize();
}
