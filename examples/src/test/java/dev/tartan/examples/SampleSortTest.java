package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Subprocess;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampleSortTest {
  @ParameterizedTest
  @CsvSource({"3, 20000", "7, 3"})
  void agreesWithASerialSort(int ranks, int count) {
    long[] sorted =
        LongStream.range(0, count).map(i -> new SplittableRandom(i).nextLong()).sorted().toArray();
    long checksum = IntStream.range(0, count).mapToLong(i -> (i + 1L) * sorted[i]).sum();
    Subprocess program =
        Subprocess.tartan("run", "-n", ranks, Checkout.path("examples/SampleSort.java"), count);
    assertEquals(
        "sorted " + count + " numbers, checksum " + checksum,
        program.run().succeeded().out().lines().findFirst().orElseThrow());
  }
}
