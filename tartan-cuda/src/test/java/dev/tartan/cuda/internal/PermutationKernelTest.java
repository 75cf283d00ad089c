package dev.tartan.cuda.internal;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.layout.LinearLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PermutationKernelTest {
  private static final int[] SWAP = {1, 0};

  @Test
  void anyExtentsArePermutedWithoutBankConflicts() {
    Random random = new Random(1);
    Set<Class<?>> seen = new HashSet<>();
    for (int trial = 0; trial < 300; trial++) {
      int ndim = random.nextInt(7);
      long longest = (long) Math.pow(30_000, 1.0 / Math.max(1, ndim));
      long[] shape = random.longs(ndim, 1, longest + 1).toArray();
      List<Integer> order = new ArrayList<>(IntStream.range(0, ndim).boxed().toList());
      Collections.shuffle(order, random);
      int[] axes = order.stream().mapToInt(Integer::intValue).toArray();
      PermutationKernel kernel = PermutationKernel.plan(shape, axes, 1 << random.nextInt(5));
      check(kernel, shape, axes);
      seen.add(kernel.conversion().getClass());
    }
    assertEquals(3, seen.size());
  }

  @Test
  void anyTwoXorLayoutsOfATileConvert() {
    Random random = new Random(2);
    long[] shape = {1024};
    int[] axes = {0};
    Set<Class<?>> seen = new HashSet<>();
    for (int trial = 0; trial < 300; trial++) {
      long[] load = mixed(random, LongStream.range(0, 10).map(bit -> 1L << bit).toArray(), 10);
      long[] store = mixed(random, load, List.of(3, 8, 10).get(trial % 3));
      TileLayouts layouts = new TileLayouts(layout(load), layout(store));
      PermutationKernel kernel =
          new PermutationKernel(shape, axes, 1 << random.nextInt(5), layouts);
      check(kernel, shape, axes);
      seen.add(kernel.conversion().getClass());
    }
    assertEquals(3, seen.size());
  }

  @Test
  void theQuotientPicksTheCheapestLevel() {
    assertInstanceOf(
        Conversion.Registers.class,
        PermutationKernel.plan(new long[] {50, 60, 64}, new int[] {1, 0, 2}, 4).conversion());
    assertInstanceOf(
        Conversion.Shuffles.class,
        PermutationKernel.plan(new long[] {5000, 4}, SWAP, 4).conversion());
    assertInstanceOf(
        Conversion.Shared.class, PermutationKernel.plan(new long[] {99, 99}, SWAP, 4).conversion());
  }

  @Test
  void loadsAndStoresUseWholeSectors() {
    for (long[] shape : new long[][] {{64, 128}, {4096, 2}, {2, 4096}}) {
      Interpreter interpreter = new Interpreter(PermutationKernel.plan(shape, SWAP, 4));
      interpreter.permute(new long[8192]);
      assertEquals(2 * 8192 * 4 / 32, interpreter.sectors());
    }
  }

  @Test
  void aTransposeWithoutTheSwizzleConflictsOnEveryRead() {
    PermutationKernel kernel = PermutationKernel.plan(new long[] {32, 32}, SWAP, 4);
    Conversion plain =
        new Conversion.Shared(
            new ThreadIndex(2, 8, (r, t) -> (t / 32 * 4 + r) * 32 + t % 32),
            new ThreadIndex(2, 8, (r, t) -> t % 32 * 32 + t / 32 * 4 + r));
    Interpreter interpreter = new Interpreter(kernel);
    interpreter.convert(plain, new long[256][4]);
    assertEquals(32 * 31, interpreter.bankConflicts());
  }

  @Test
  void badRequestsAreRefused() {
    assertThrows(
        IllegalArgumentException.class,
        () -> PermutationKernel.plan(new long[] {2, 3}, new int[] {1, 1}, 4));
    assertThrows(
        IllegalArgumentException.class, () -> PermutationKernel.plan(new long[] {2, 0}, SWAP, 4));
    assertThrows(
        IllegalArgumentException.class,
        () -> PermutationKernel.plan(new long[] {1L << 40, 1L << 40}, SWAP, 4));
  }

  @Test
  void theSourcesCompileAndKeepTheirArraysInRegisters() throws Throwable {
    Nvrtc nvrtc = Nvrtc.load();
    for (int bytes : new int[] {1, 2, 4, 8, 16}) {
      for (long[] shape : new long[][] {{1, 7}, {5001, 7}, {100_003, 70_001}}) {
        PermutationKernel kernel = PermutationKernel.plan(shape, SWAP, bytes);
        String ptx = nvrtc.compile(kernel.source());
        assertTrue(ptx.contains(".entry permute"));
        assertFalse(ptx.contains(".local"), kernel::source);
        assertEquals(kernel.conversion() instanceof Conversion.Shuffles, ptx.contains("shfl"));
        assertEquals(kernel.conversion() instanceof Conversion.Shared, ptx.contains(".shared"));
      }
    }
  }

  private static void check(PermutationKernel kernel, long[] shape, int[] axes) {
    int size = (int) Arrays.stream(shape).reduce(1, Math::multiplyExact);
    long[] expected = new long[size];
    long[] index = new long[shape.length];
    for (int from = 0; from < size; from++) {
      long rest = from;
      for (int axis = shape.length - 1; axis >= 0; axis--) {
        index[axis] = rest % shape[axis];
        rest /= shape[axis];
      }
      long to = 0;
      for (int axis : axes) {
        to = to * shape[axis] + index[axis];
      }
      expected[(int) to] = from + 1L;
    }
    Interpreter interpreter = new Interpreter(kernel);
    long[] output = interpreter.permute(LongStream.rangeClosed(1, size).toArray());
    assertArrayEquals(expected, output, kernel::source);
    assertEquals(0, interpreter.bankConflicts(), kernel::source);
  }

  /** Adds some of the first {@code among} bases to others, which keeps them independent. */
  private static long[] mixed(Random random, long[] bases, int among) {
    long[] mixed = bases.clone();
    for (int step = random.nextInt(40); step > 0; step--) {
      int from = random.nextInt(among);
      int to = random.nextInt(bases.length);
      mixed[to] ^= from == to ? 0 : mixed[from];
    }
    return mixed;
  }

  private static LinearLayout layout(long[] bases) {
    return LinearLayout.parse(
        "register=%s lane=%s warp=%s block=[] -> dim0=1024"
            .formatted(
                Arrays.toString(Arrays.copyOfRange(bases, 0, 3)),
                Arrays.toString(Arrays.copyOfRange(bases, 3, 8)),
                Arrays.toString(Arrays.copyOfRange(bases, 8, 10))));
  }
}
