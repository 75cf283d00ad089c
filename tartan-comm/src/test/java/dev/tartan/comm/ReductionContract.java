package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertRefused;
import static dev.tartan.comm.Contract.longs;
import static dev.tartan.comm.Contract.strided;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MonoidOps;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Reductions and scans. */
final class ReductionContract {
  /** The map x -> ax + b. Composition is associative, but not commutative. */
  private record Affine(long a, long b) {
    Affine then(Affine next) {
      return new Affine(a * next.a, b * next.a + next.b);
    }
  }

  private static final Map<Monoid, LongBinaryOperator> ORACLES = new LinkedHashMap<>();

  static {
    ORACLES.put(Monoid.SUM, (x, y) -> x + y);
    ORACLES.put(Monoid.PRODUCT, (x, y) -> x * y);
    ORACLES.put(Monoid.MIN, Math::min);
    ORACLES.put(Monoid.MAX, Math::max);
    ORACLES.put(Monoid.AND, (x, y) -> x != 0 && y != 0 ? 1 : 0);
    ORACLES.put(Monoid.OR, (x, y) -> x != 0 || y != 0 ? 1 : 0);
    ORACLES.put(Monoid.BIT_AND, (x, y) -> x & y);
    ORACLES.put(Monoid.BIT_OR, (x, y) -> x | y);
    ORACLES.put(Monoid.BIT_XOR, (x, y) -> x ^ y);
  }

  private ReductionContract() {}

  private static long fold(int ranks, LongUnaryOperator value, LongBinaryOperator operator) {
    return LongStream.range(0, ranks).map(value).reduce(operator).orElseThrow();
  }

  static void numbersMeetTheirClosedForms(Communicator comm) {
    long bit = 1L << comm.rank();
    long all = (1L << comm.size()) - 1;
    assertEquals(all, comm.allReduce(bit, Monoid.SUM));
    assertEquals(all / 2.0, comm.allReduce(bit / 2.0, Monoid.SUM));
    assertEquals(2 * bit - 1, comm.scan(bit, Monoid.BIT_OR));
    assertEquals(bit - 1, comm.exscan(bit, Monoid.SUM));
    assertEquals((double) bit, comm.exscan(2.0, Monoid.PRODUCT));
    assertEquals(2.0 * bit, comm.scan(2.0, Monoid.PRODUCT));
    assertEquals(
        comm.rank() == 0 ? OptionalLong.of(all) : OptionalLong.empty(),
        comm.reduce(bit, Monoid.SUM, 0));
    assertEquals(comm.rank() == 0, comm.reduce(1.5, Monoid.MAX, 0).isPresent());
    assertTrue(comm.allReduce(comm.rank() == 0, Monoid.OR));
    assertEquals(comm.size() == 1, comm.allReduce(comm.rank() == 0, Monoid.AND));
    ORACLES.forEach(
        (monoid, oracle) ->
            assertEquals(
                fold(comm.size(), r -> 3 - 2 * r, oracle),
                comm.allReduce(3 - 2 * comm.rank(), monoid)));
  }

  static void nanWinsWhereverItIs(Communicator comm) {
    for (int holder = 0; holder < comm.size(); holder++) {
      double mine = comm.rank() == holder ? Double.NaN : comm.rank();
      assertEquals(Double.NaN, comm.allReduce(mine, Monoid.MIN));
      assertEquals(Double.NaN, comm.allReduce(new double[] {mine}, Monoid.MAX)[0]);
    }
  }

  static void everyMonoidMeetsEveryType(Communicator comm) {
    for (DType dtype : DType.values()) {
      ORACLES.forEach(
          (monoid, oracle) -> {
            if (MonoidOps.of(monoid).supports(dtype)) {
              long range = dtype == DType.BOOL ? 2 : 5;
              NdArray mine = NdArray.of(longs(9, i -> (i * comm.rank() + i / 2) % range));
              long[] folded =
                  longs(9, i -> fold(comm.size(), r -> (i * r + i / 2) % range, oracle));
              assertArrayEquals(
                  NdArray.of(folded).astype(dtype).real().toLongArray(),
                  comm.allReduce(mine.astype(dtype), monoid).real().toLongArray(),
                  monoid + " of " + dtype);
            }
          });
    }
    NdArray i = NdArray.zeros(DType.COMPLEX128, 1);
    i.imag().fill(1);
    assertEquals(comm.size(), comm.allReduce(i, Monoid.SUM).imag().getLong(0));
    assertEquals(
        Math.round(Math.sin(Math.PI / 2 * comm.size())),
        comm.allReduce(i, Monoid.PRODUCT).imag().getLong(0));
  }

  /** MPI sums INT64 itself, and leaves INT16 to the library. */
  static void everyFormAtEverySize(Communicator comm) {
    for (DType dtype : List.of(DType.INT64, DType.INT16)) {
      for (long rows : new long[] {0, 1, 2, 5001}) {
        IntFunction<long[]> sumBelow = r -> longs(2 * rows, i -> ((1L << r) - 1) * (i % 100));
        NdArray mine =
            NdArray.of(longs(2 * rows, i -> (i % 100) << comm.rank()), rows, 2).astype(dtype);
        long[] total = sumBelow.apply(comm.size());
        int root = comm.size() - 1;
        assertArrayEquals(mine.shape(), comm.allReduce(mine, Monoid.SUM).shape());
        for (NdArray source : List.of(mine, strided(mine))) {
          assertArrayEquals(total, comm.allReduce(source, Monoid.SUM).toLongArray());
          assertArrayEquals(total, comm.startAllReduce(source, Monoid.SUM).await().toLongArray());
          assertArrayEquals(
              comm.rank() == root ? total : new long[0],
              comm.reduce(source, Monoid.SUM, root).toLongArray());
          assertArrayEquals(
              total, comm.allGather(comm.reduceScatter(source, Monoid.SUM)).toLongArray());
        }
        for (UnaryOperator<NdArray> copy :
            List.<UnaryOperator<NdArray>>of(NdArray::copy, Contract::strided)) {
          Supplier<Reduce<NdArray>> inPlace =
              () -> comm.reduction(copy.apply(mine), Monoid.SUM).inPlace();
          assertArrayEquals(total, inPlace.get().toAll().toLongArray());
          assertArrayEquals(total, inPlace.get().startToAll().await().toLongArray());
          assertArrayEquals(
              comm.rank() == root ? total : new long[0], inPlace.get().toRoot(root).toLongArray());
          assertArrayEquals(sumBelow.apply(comm.rank() + 1), inPlace.get().scan().toLongArray());
          assertArrayEquals(sumBelow.apply(comm.rank()), inPlace.get().exscan().toLongArray());
        }
      }
    }
  }

  static void ranksMayChooseTheirOwnTargets(Communicator comm) {
    for (long length : new long[] {4000, 530_001}) {
      NdArray mine = NdArray.of(longs(length, i -> i + comm.rank()));
      NdArray target =
          switch (comm.rank() % 3) {
            case 0 -> mine.slice(0, 0, length);
            case 1 -> mine.copy();
            default -> strided(mine);
          };
      assertSame(target, comm.reduction(mine, Monoid.SUM).into(target).toAll());
      long ranks = comm.size();
      assertArrayEquals(
          longs(length, i -> i * ranks + ranks * (ranks - 1) / 2), target.toLongArray());
    }
    double[] values = {1, 2};
    comm.reduction(values, Monoid.SUM).inPlace().toAll();
    assertArrayEquals(new double[] {comm.size(), 2.0 * comm.size()}, values);
    assertNotSame(values, comm.allReduce(values, Monoid.SUM));
  }

  static void overlapIsRefusedAndInterleavingIsNot(Communicator comm) {
    NdArray all = NdArray.of(longs(8, i -> i));
    Reduce<NdArray> evens = comm.reduction(all.slice(0, 0, 8, 2), Monoid.SUM);
    Class<IllegalArgumentException> refusal = IllegalArgumentException.class;
    assertRefused(refusal, () -> evens.into(all.slice(0, 2, 6)).toAll(), "overlaps");
    assertRefused(refusal, () -> evens.into(all.slice(0, 0, 3)).toAll(), "(3", "(4");
    assertRefused(
        refusal,
        () -> comm.reduction(all.slice(0, 0, 4), Monoid.SUM).into(all.slice(0, 1, 5)).toAll(),
        "overlaps");
    evens.into(all.slice(0, 1, 8, 2)).toAll();
    assertArrayEquals(longs(8, i -> i % 2 == 0 ? i : (i - 1) * comm.size()), all.toLongArray());
  }

  static void reduceScatterTakesCounts(Communicator comm) {
    long[] counts = longs(comm.size(), r -> r);
    long[] mine = longs(Arrays.stream(counts).sum(), i -> i);
    long start = comm.rank() * (comm.rank() - 1L) / 2;
    assertArrayEquals(
        longs(comm.rank(), i -> (start + i) * comm.size()),
        comm.reduceScatter(mine, Monoid.SUM, counts));
  }

  static void functionsFoldInRankOrder(Communicator comm) {
    LongBinaryOperator digits = (x, y) -> 10 * x + y;
    for (int length : new int[] {3, 4000}) {
      IntFunction<long[]> upTo = ranks -> longs(length, i -> fold(ranks, r -> r + i % 3, digits));
      long[] mine = longs(length, i -> comm.rank() + i % 3);
      Reduce<long[]> call = comm.reductionOfLongs(mine, digits);
      assertArrayEquals(upTo.apply(comm.size()), call.toAll());
      assertArrayEquals(upTo.apply(comm.size()), call.startToAll().await());
      assertArrayEquals(upTo.apply(comm.rank() + 1), call.scan());
      assertArrayEquals(comm.rank() == 0 ? new long[0] : upTo.apply(comm.rank()), call.exscan());
      NdArray reals = NdArray.of(mine).astype(DType.FLOAT64);
      comm.reductionOfDoubles(reals, (x, y) -> 10 * x + y).inPlace().toAll();
      assertArrayEquals(upTo.apply(comm.size()), reals.toLongArray());
    }
  }

  static void ownMonoidsReduce(Communicator comm) {
    Monoid hypot = Monoid.ofDouble("hypot", 0, Math::hypot);
    assertEquals(Math.sqrt(comm.size()), comm.allReduce(1.0, hypot), 1e-14);
    assertEquals(Math.sqrt(comm.rank()), comm.exscan(new double[] {1}, hypot)[0], 1e-14);
  }

  static void recordsReduceElementByElement(Communicator comm) {
    for (int length : new int[] {2, 1100}) {
      IntFunction<Affine[]> of =
          r ->
              IntStream.range(0, length).mapToObj(i -> new Affine(r + 2, i)).toArray(Affine[]::new);
      Affine[] expected = of.apply(0);
      for (int r = 1; r < comm.size(); r++) {
        Affine[] next = of.apply(r);
        Arrays.setAll(expected, i -> expected[i].then(next[i]));
      }
      Reduce<Affine[]> call = comm.reduction(of.apply(comm.rank()), Affine::then);
      assertArrayEquals(expected, call.toAll());
      assertArrayEquals(expected, comm.allGather(call.scatter()));
      assertArrayEquals(comm.rank() == 0 ? expected : new Affine[0], call.toRoot(0));
    }
  }

  static void extremesKeepTheirFirstLocation(Communicator comm) {
    Located mine = new Located(comm.rank() % 2, comm.rank());
    int odd = Math.min(1, comm.size() - 1);
    assertEquals(new Located(0, 0), comm.allReduce(mine, Located::min));
    assertEquals(new Located(odd, odd), comm.allReduce(mine, Located::max));
    Located nan = new Located(Double.NaN, comm.size() - 1);
    assertEquals(nan, comm.allReduce(comm.rank() == nan.index() ? nan : mine, Located::min));
  }

  static void allRanksGetTheSameBits(Communicator comm) {
    for (int length : new int[] {7, 20_000}) {
      double[] noise = new SplittableRandom(comm.rank()).doubles(length, -1e9, 1e9).toArray();
      double[] sum = comm.allReduce(noise, Monoid.SUM);
      assertArrayEquals(comm.broadcast(sum, 0), sum);
    }
  }
}
