/* Times one collective on BYTES of doubles a rank. Usage: collectives OPERATION BYTES */
#include <string.h>
#include <sys/mman.h>

#include "stopwatch.h"

#define HUGE_PAGE (2L << 20)

static double *source, *target;
static int count, size;
static MPI_Comm ring;

static void all_reduce(void) { MPI_Allreduce(source, target, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }

static void all_to_all(void) {
  MPI_Alltoall(source, count / size, MPI_DOUBLE, target, count / size, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void neighbor_all_to_all(void) {
  MPI_Neighbor_alltoall(source, count / 2, MPI_DOUBLE, target, count / 2, MPI_DOUBLE, ring);
}

static double checksum(void) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += target[i] * (i % 7 + 1);
  return sum;
}

static double *on_huge_pages(long bytes) {
  long padded = (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
  double *memory = aligned_alloc(HUGE_PAGE, padded);
  madvise(memory, padded, MADV_HUGEPAGE);
  return memset(memory, 0, padded);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int neighbors[] = {(rank + size - 1) % size, (rank + 1) % size}, weights[] = {1, 1};
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, neighbors, weights, 2, neighbors, weights,
                                 MPI_INFO_NULL, 0, &ring);
  long bytes = atol(argv[2]);
  count = bytes / sizeof(double);
  source = on_huge_pages(bytes);
  target = on_huge_pages(bytes);
  for (int i = 0; i < count; i++) source[i] = i + rank;
  measure(!strcmp(argv[1], "allReduce")  ? all_reduce
          : !strcmp(argv[1], "allToAll") ? all_to_all
                                         : neighbor_all_to_all,
          checksum);
  MPI_Finalize();
}
