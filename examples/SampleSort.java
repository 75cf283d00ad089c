// Sorts random numbers that are spread over the ranks, with the communicator alone.
// Usage: tartan run -n 4 examples/SampleSort.java [COUNT]

import dev.tartan.array.Monoid;
import dev.tartan.comm.Communicator;

void main(String[] args) {
  long count = args.length > 0 ? Long.parseLong(args[0]) : 1_000_000;
  Communicator.run(
      comm -> {
        long[] mine =
            LongStream.range(
                    count * comm.rank() / comm.size(), count * (comm.rank() + 1) / comm.size())
                .map(i -> new SplittableRandom(i).nextLong())
                .toArray();
        long[] sorted = sort(comm, mine);

        // Weighting each number by its global position makes the sum depend on the order.
        long start = comm.exscan(sorted.length, Monoid.SUM);
        long weighted =
            IntStream.range(0, sorted.length).mapToLong(i -> (start + i + 1) * sorted[i]).sum();
        long checksum = comm.allReduce(weighted, Monoid.SUM);
        long[] shares = comm.gather(sorted.length, 0);
        if (comm.rank() == 0) {
          IO.println("sorted " + count + " numbers, checksum " + checksum);
          IO.println("numbers on each rank: " + Arrays.toString(shares));
        }
      });
}

/** Returns this rank's run of the sorted whole. */
long[] sort(Communicator comm, long[] numbers) {
  Arrays.sort(numbers);
  int samples = Math.min(numbers.length, 16 * comm.size());
  long[] sample = new long[samples];
  Arrays.setAll(sample, i -> numbers[(int) ((long) i * numbers.length / samples)]);
  long[] pooled = comm.allGather(sample);
  Arrays.sort(pooled);

  // Evenly spaced samples split the ranks' ranges.
  long[] counts = new long[comm.size()];
  int owner = 0;
  for (long number : numbers) {
    while (owner + 1 < comm.size() && number >= pooled[(owner + 1) * pooled.length / comm.size()]) {
      owner++;
    }
    counts[owner]++;
  }
  long[] received = comm.allToAllV(numbers, counts).data();
  Arrays.sort(received);
  return received;
}
