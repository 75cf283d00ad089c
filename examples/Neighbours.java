import dev.tartan.Index;
import dev.tartan.Scope;
import dev.tartan.Sorting;
import dev.tartan.Tensor;
import dev.tartan.Variable;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import dev.tartan.io.TensorFiles;

// A service that finds the rows nearest to a query, for 64 clients at once, while its matrix is
// swapped between mapped files. The rows have length 1, so the nearest has the largest dot product.
//
//   ./tartan run examples/Neighbours.java QUERIES_PER_CLIENT FIRST.npy SECOND.npy...

static final int CLIENTS = 64;
static final int NEAREST = 10;
static final Duration SWAP_EVERY = Duration.ofMillis(100);

final World world = World.local();

void main(String[] args) throws Exception {
  if (args.length < 2) {
    System.err.println("usage: Neighbours.java QUERIES_PER_CLIENT MATRIX.npy...");
    System.exit(2);
  }
  int queries = Integer.parseInt(args[0]);
  List<Path> files = Stream.of(args).skip(1).map(Path::of).toList();
  try (Variable matrix = Variable.of(TensorFiles.map(world, files.getFirst()));
      ScheduledExecutorService swapper = Executors.newSingleThreadScheduledExecutor()) {
    AtomicInteger swaps = new AtomicInteger();
    Runnable swap =
        () ->
            matrix.assign(
                TensorFiles.map(world, files.get(swaps.incrementAndGet() % files.size())));
    Future<?> swapping =
        swapper.scheduleWithFixedDelay(swap, 0, SWAP_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    for (String round : List.of("cold", "warm")) {
      NativeMemory.resetPeak();
      long start = System.nanoTime();
      double[] millis = serve(matrix, queries);
      IO.println(
          String.format(
              Locale.ROOT,
              "%s: %d right answers, %.0f a second, median %.2f ms, 99th percentile %.2f ms, peak %d KiB",
              round,
              millis.length,
              millis.length * 1e9 / (double) (System.nanoTime() - start),
              millis[millis.length / 2],
              millis[millis.length * 99 / 100],
              NativeMemory.peakBytes() >> 10));
    }
    if (swapping.isDone()) {
      swapping.get(); // It ends only by failing.
    }
    IO.println(swaps + " swaps");
  }
}

/** Returns the sorted times of all queries, in milliseconds, with their waits for a processor. */
@SuppressWarnings("ThreadPriorityCheck")
double[] serve(Variable matrix, int queries) throws Exception {
  double[] millis = new double[CLIENTS * queries];
  List<Future<?>> clients = new ArrayList<>();
  try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
    for (int client = 0; client < CLIENTS; client++) {
      int first = client * queries;
      clients.add(
          threads.submit(
              () -> {
                for (int query = first; query < first + queries; query++) {
                  long start = System.nanoTime();
                  Thread.yield(); // A real client's request queues behind the others.
                  askForOwnRow(matrix, query);
                  millis[query] = (double) (System.nanoTime() - start) / 1e6;
                }
              }));
    }
  }
  for (Future<?> client : clients) {
    client.get();
  }
  Arrays.sort(millis);
  return millis;
}

/** Asks for the neighbours of one of the matrix's rows, of which the first must be that row. */
void askForOwnRow(Variable matrix, long query) {
  try (Scope _ = world.scope()) {
    Tensor rows = matrix.snapshot();
    long row = query % rows.extent(0);
    Tensor scores = rows.matmul(rows.get(Index.at(row)));
    long[] nearest = Sorting.topK(scores, NEAREST).indices().toLongArray();
    if (nearest[0] != row) {
      throw new IllegalStateException(
          "row " + nearest[0] + " is nearer to row " + row + " than itself");
    }
  }
}
