package dev.tartan.lifetimes;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Fft;
import dev.tartan.Indexing;
import dev.tartan.Linalg;
import dev.tartan.Reductions;
import dev.tartan.Scope;
import dev.tartan.Shapes;
import dev.tartan.Sorting;
import dev.tartan.Sparse;
import dev.tartan.Statistics;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import dev.tartan.testkit.Subprocess;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

/** Threads compute on a model while another swaps and frees it, and interrupts them. */
class StressTest {
  private static final int SIDE = 192;
  private static final World WORLD = World.local();

  /** Both tensors hold {@code value} everywhere. */
  private record Model(double value, Tensor dense, Tensor sparse) {}

  /** Each gives the model's value. */
  private static final List<ToDoubleFunction<Model>> REQUESTS =
      List.of(
          m -> m.dense.mean().toDouble(),
          m -> m.dense.add(m.dense.transpose()).min().toDouble() / 2,
          m -> m.dense.get("3").mul(1).max().toDouble(),
          m -> m.dense.get("5, 7").toDouble(),
          m -> m.dense.toDoubleArray()[SIDE * SIDE - 1],
          m -> m.dense.local().copy().getDouble(SIDE - 1, SIDE - 1),
          m -> Math.sqrt(m.dense.matmul(m.dense).mean().toDouble() / SIDE),
          m -> Reductions.cumulativeSum(m.dense, 0).max().toDouble() / SIDE,
          m -> Sorting.sort(m.dense).mean().toDouble(),
          m -> Statistics.median(m.dense, 0).mean().toDouble(),
          m -> Shapes.concat(0, m.dense, m.dense).mean().toDouble(),
          m -> Indexing.take(m.dense, WORLD.arange(SIDE), 1).mean().toDouble(),
          m -> Elementwise.real(Fft.fft(m.dense)).max().toDouble() / SIDE,
          m -> Linalg.norm(m.sparse).toDouble() / SIDE,
          m -> m.sparse.transpose().sum(0).mean().toDouble() / SIDE,
          m -> m.sparse.transpose().add(m.sparse).toDense().mean().toDouble() / 2,
          m ->
              Math.sqrt(
                  Einsum.of("ji,j->i", m.sparse, m.dense.get("0")).evaluate().mean().toDouble()
                      / SIDE),
          m -> Sparse.localValues(m.sparse.transpose()).toDoubleArray()[SIDE],
          m -> m.value + (double) Sparse.localCoordinates(m.sparse, 1).getLong(SIDE));

  @Test
  void onlyRightValuesOrExceptionsInFlatMemory() {
    int swaps = Boolean.parseBoolean(System.getenv("TARTAN_SLOW_TESTS")) ? 4000 : 400;
    Subprocess.java(List.of("-Dtartan.memory=256M"), Program.class, swaps).run().succeeded();
  }

  /** A process of its own, since a fault here would be a crash. */
  static final class Program {
    private static final AtomicLong ANSWERS = new AtomicLong();
    private static final ConcurrentLinkedQueue<Throwable> FAULTS = new ConcurrentLinkedQueue<>();
    private static volatile Model model = model(1);
    private static volatile boolean done;

    private static Model model(double value) {
      Tensor dense = WORLD.full(FLOAT64, value, SIDE, SIDE);
      return new Model(value, dense, dense.toSparse());
    }

    static void main(String[] arguments) throws InterruptedException {
      List<Thread> threads = new ArrayList<>();
      for (int seed = 0; seed < 6; seed++) {
        SplittableRandom random = new SplittableRandom(seed);
        Thread.Builder builder = seed % 2 == 0 ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
        threads.add(builder.start(() -> serve(random)));
      }
      SplittableRandom random = new SplittableRandom(99);
      int swaps = Integer.parseInt(arguments[0]);
      for (int swap = 2; FAULTS.isEmpty() && (swap < swaps || ANSWERS.get() < swaps); swap++) {
        try (Scope _ = WORLD.scope()) {
          model = model(swap);
          LockSupport.parkNanos(random.nextLong(4_000_000));
          threads.get(random.nextInt(threads.size())).interrupt();
          if (random.nextInt(4) == 0) {
            Scope.release(model.sparse);
          }
        }
      }
      done = true;
      for (Thread thread : threads) {
        thread.join();
      }
      FAULTS.forEach(Throwable::printStackTrace);
      assertEquals(List.of(), List.copyOf(FAULTS));
      NativeMemory.trim();
      assertTrue(NativeMemory.liveBytes() < 16 << 20, NativeMemory.liveBytes() + " bytes are held");
    }

    private static void serve(SplittableRandom random) {
      while (!done) {
        Model seen = model;
        int request = random.nextInt(REQUESTS.size());
        try (Scope _ = random.nextBoolean() ? WORLD.scope() : null) {
          double answer = REQUESTS.get(request).applyAsDouble(seen);
          assertEquals(seen.value, answer, 1e-6, "request " + request);
          ANSWERS.incrementAndGet();
        } catch (CancellationException _) {
          boolean _ = Thread.interrupted();
        } catch (RuntimeException | Error e) {
          if (!(e instanceof IllegalStateException
              && String.valueOf(e.getMessage()).contains("released"))) {
            FAULTS.add(e);
          }
          LockSupport.parkNanos(100_000);
        }
        if (random.nextBoolean()) {
          boolean _ = Thread.interrupted();
        }
      }
    }
  }
}
