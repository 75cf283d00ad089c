package dev.tartan.cli;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.tartan.Einsum;
import dev.tartan.Indexing;
import dev.tartan.Layouts;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.Sorting;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import dev.tartan.io.TensorFiles;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

class EnduranceTest {
  @TempDir Path folder;

  @Test
  void sixtyFourEmbeddedRanks() {
    World.run(
        64,
        world -> {
          Tensor counting = world.arange(2500).reshape(50, 50).resplit(1);
          TensorFiles.write(counting.matmul(world.split(0).eye(50)), folder.resolve("many.npy"));
          Tensor read = TensorFiles.read(world.split(0), folder.resolve("many.npy"));
          assertArrayEquals(
              counting.toLongArray(), Sorting.sort(Shapes.flip(read.reshape(-1))).toLongArray());
          assertEquals(49 * 51 * 25, Linalg.trace(read.toSparse()).toDouble());
        });
  }

  /** MPICH has about 2,000 communicators, so a leak of them ends this job. */
  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void aHundredThousandOperationsLeakNothing() {
    MpiLauncher.MPICH
        .launch(2, Subprocess.java(List.of("-XX:+UseSerialGC"), MixedOperations.class, folder))
        .run()
        .succeeded();
  }

  static final class MixedOperations {
    private static final int WARM_UP = 30_000;
    private static final int TOTAL = 100_000;

    private record Use(long nativeBytes, long heapBytes, int threads, long files) {
      static Use measure(World world) {
        world.comm().barrier();
        NativeMemory.trim();
        return new Use(
            NativeMemory.liveBytes(),
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
            ManagementFactory.getThreadMXBean().getThreadCount(),
            ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getOpenFileDescriptorCount());
      }
    }

    private MixedOperations() {}

    static void main(String[] args) {
      World.run(
          world -> {
            SplittableRandom random = new SplittableRandom(11);
            Path file = Path.of(args[0], "state.npy");
            Tensor x = mix(world.split(0).random(1).uniform(12, 12), WARM_UP, random, file);
            Use before = Use.measure(world);
            x = mix(x, TOTAL - WARM_UP, random, file);
            Use after = Use.measure(world);
            String both = before + " became " + after;
            assertTrue(after.nativeBytes <= before.nativeBytes + (1 << 20), both);
            assertTrue(after.heapBytes <= before.heapBytes + (4 << 20), both);
            assertTrue(after.threads <= before.threads, both);
            // The JIT compiler's threads open a file now and then, to learn how much memory is
            // free.
            assertTrue(after.files <= before.files + 2, both);
            assertEquals(
                world.random(1).uniform(12, 12).sum().toDouble(), x.sum().toDouble(), 1e-9);
          });
    }

    /** Each operation keeps the sum of the elements. */
    private static Tensor mix(Tensor start, int count, SplittableRandom random, Path file) {
      World world = start.world();
      Distribution cyclic =
          Distribution.replicated(Mesh.of("x", 1, "y", world.size()), 12, 12).withCyclic(1, 2, "y");
      Tensor identity = world.split(1).eye(12);
      Tensor x = start;
      for (int i = 0; i < count; i++) {
        Tensor last = x;
        x =
            switch (i % 500 == 0 ? -1 : random.nextInt(10)) {
              case 0 -> x.add(x.transpose()).mul(0.5);
              case 1 -> x.matmul(identity);
              case 2 -> x.resplit(random.nextInt(2));
              case 3 -> x.redistribute(cyclic);
              case 4 -> Einsum.of("ij,jk->ki", x.toSparse(), identity).denseOutput().evaluate();
              case 5 -> Layouts.rebalance(Indexing.get(x, "::-1"));
              case 6 -> Sorting.sort(x, 0);
              case 7 -> x.sub(x.mean(0)).add(x.mean());
              case 8 -> {
                world.comm().duplicate().close();
                assertEquals(1, world.subworld(world.rank() + i).size());
                yield x;
              }
              case 9 -> {
                assertThrows(
                    IllegalArgumentException.class, () -> last.add(world.ones(FLOAT64, 5)));
                yield x;
              }
              default -> {
                TensorFiles.write(x, file);
                yield TensorFiles.read(world, file);
              }
            };
      }
      return x;
    }
  }
}
