/* Times an MPI program by the same method as Stopwatch.java. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#define WARM_UP_SECONDS 0.5
#define MEASURE_SECONDS 0.5
#define BATCH_SECONDS 0.05
#define MIN_BATCHES 3
#define ENOUGH_SECONDS 1.0
#define MAX_BATCHES 1000

static double time_batch(void (*work)(void), long calls) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (long i = 0; i < calls; i++) work();
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

/* Prints the harness's result line. Every rank calls checksum, and rank 0's value counts. */
static void measure(void (*work)(void), double (*checksum)(void)) {
  double first = time_batch(work, 1), value = checksum(), each = first;
  for (double spent = first; spent < WARM_UP_SECONDS;) {
    long calls = (long)(BATCH_SECONDS / each) + 1;
    double seconds = time_batch(work, calls);
    each = seconds / calls;
    spent += seconds;
  }
  long calls = (long)(BATCH_SECONDS / each) + 1;
  double batches[MAX_BATCHES], spent = 0;
  int count = 0, rank;
  while (spent < (count < MIN_BATCHES ? ENOUGH_SECONDS : MEASURE_SECONDS) && count < MAX_BATCHES)
    spent += batches[count++] = time_batch(work, calls);
  qsort(batches, count, sizeof(double), ascending);
  double median = (batches[(count - 1) / 2] + batches[count / 2]) / 2;

  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  double peak = 1024.0 * usage.ru_maxrss;
  MPI_Allreduce(MPI_IN_PLACE, &peak, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) printf("result %.17g %.17g %.17g %.0f\n", median / calls, first, value, peak);
}
