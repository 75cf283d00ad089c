/* Each rank copies its share of the doubles 0, 1, 2, ... between buffers on huge pages. */
#include "stopwatch.h"
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE (2L << 20)

static double *source, *target;
static long share;

static double *allocate(void) {
  long bytes = (share * sizeof(double) + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
  double *memory = aligned_alloc(HUGE_PAGE, bytes);
  if (memory == NULL) MPI_Abort(MPI_COMM_WORLD, 1);
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

static void copy(void) { memcpy(target, source, share * sizeof(double)); }

static double sum(void) {
  double total = 0;
  for (long i = 0; i < share; i++) total += target[i];
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  share = atol(argv[1]) / ranks;
  source = allocate();
  target = allocate();
  for (long i = 0; i < share; i++) source[i] = rank * share + i;
  measure(copy, sum);
  MPI_Finalize();
}
