package dev.tartan.array.internal.contract;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.RandomViews;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;

/** A two-operand contraction that checks itself against {@link NaiveEinsum}. */
record ContractionCase(String spec, Map<Character, Long> sizes) {
  private static final long[] EXTENTS = {1, 2, 3, 5, 8, 13, 16, 24, 37, 67, 130};

  /** Sizes go to the labels in alphabetical order. */
  static ContractionCase of(String spec, long... extents) {
    int[] labels = spec.chars().filter(Character::isLetter).distinct().sorted().toArray();
    Map<Character, Long> sizes = new TreeMap<>();
    for (int i = 0; i < labels.length; i++) {
      sizes.put((char) labels[i], extents[i]);
    }
    return new ContractionCase(spec, sizes);
  }

  /** Any mix of batch, free, summed, one-sided and repeated labels, within a bound on the work. */
  static ContractionCase random(Random random, long work) {
    String[] kinds = {"ac", "bc", "ab", "ac", "bc", "ab", "abc", "a", "b", "aac", "abb"};
    List<List<Character>> terms = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Map<Character, Long> sizes = new TreeMap<>();
    for (int i = random.nextInt(7); i > 0; i--) {
      char label = (char) ('a' + i);
      String kind = kinds[random.nextInt(kinds.length)];
      long extent = Math.min(work, EXTENTS[random.nextInt(EXTENTS.length)]);
      extent = kind.equals("aac") || kind.equals("abb") ? Math.min(extent, 3) : extent;
      work /= extent;
      sizes.put(label, random.nextInt(60) == 0 ? 0 : extent);
      kind.chars().forEach(term -> terms.get(term - 'a').add(label));
    }
    terms.forEach(term -> Collections.shuffle(term, random));
    Object[] texts =
        terms.stream()
            .map(t -> t.stream().map(String::valueOf).reduce("", String::concat))
            .toArray();
    return new ContractionCase("%s,%s->%s".formatted(texts), sizes);
  }

  /** Checks with random layouts, or with row-major ones if {@code plain}. */
  void check(Random random, Semiring semiring, DType aType, DType bType, boolean plain) {
    check(random, semiring, aType, bType, plain, null);
  }

  /** Checks a sum of products on one engine, whether or not it suits the job. */
  void checkEngine(Random random, DType dtype, boolean plain, Function<Job, Engine> engine) {
    check(random, Semiring.PLUS_TIMES, dtype, dtype, plain, engine);
  }

  private void check(
      Random random,
      Semiring semiring,
      DType aType,
      DType bType,
      boolean plain,
      Function<Job, Engine> engine) {
    try (MemoryScope _ = MemoryScope.open()) {
      String[] terms = spec.split(",|->", -1);
      DType dtype = SemiringOps.of(semiring).computeType(aType.promote(bType));
      NaiveEinsum oracle = new NaiveEinsum(semiring, dtype);
      double zero = aType == dtype && bType == dtype ? oracle.zero() : 0;
      Strided a = array(random, aType, terms[0], zero, plain);
      Strided b = array(random, bType, terms[1], zero, plain);
      Strided out = array(random, dtype, terms[2], 0, plain);
      boolean accumulate = random.nextBoolean();
      double[] expected = NaiveEinsum.read(out);
      for (int i = 0; i < expected.length; i++) {
        double start = i % 2 == 0 ? oracle.zero() : 0;
        boolean floor = semiring.equals(Semiring.MAX_TIMES) && expected[i] < 0;
        expected[i] = accumulate && !(floor && !sizes.containsValue(0L)) ? expected[i] : start;
      }
      oracle.accumulate(terms, sizes, NaiveEinsum.read(a), NaiveEinsum.read(b), expected);
      if (engine == null || sizes.containsValue(0L)) {
        Contraction.contract(
            a, labels(terms[0]), b, labels(terms[1]), out, labels(terms[2]), semiring, accumulate);
      } else {
        var axes = Labels.axes(a, labels(terms[0]), b, labels(terms[1]), out, labels(terms[2]));
        var ring = SemiringOps.of(semiring);
        engine
            .apply(new Job(ring, Operand.of(a), Operand.of(b), Operand.of(out), axes, accumulate))
            .run();
      }
      String what =
          "%s over %s of %s %s and %s %s into %s, accumulate %s"
              .formatted(
                  this, semiring, aType, a.layout(), bType, b.layout(), out.layout(), accumulate);
      assertArrayEquals(expected, NaiveEinsum.read(out), what);
      assertNothingElseWritten(out, what);
    }
  }

  private static void assertNothingElseWritten(Strided out, String what) {
    for (long i = 0; i < out.size(); i++) {
      Elements.setLong(out.dtype(), RandomViews.address(out, i), 0);
    }
    Strided blank = Strided.zeros(DType.INT8, out.buffer().byteSize());
    assertEquals(-1, out.buffer().segment().mismatch(blank.segment()), what);
  }

  static int[] labels(String term) {
    return term.chars().toArray();
  }

  /** Small whole numbers, whose sums are exact in any order, with some of the semiring's zero. */
  private Strided array(Random random, DType dtype, String term, double zero, boolean plain) {
    long[] shape = term.chars().mapToLong(label -> sizes.get((char) label)).toArray();
    Strided array = plain ? Strided.zeros(dtype, shape) : RandomViews.of(random, dtype, shape);
    // A long sum must not make every minimum the same, nor every or-and true.
    int range = random.nextBoolean() ? 4 : dtype.isInteger() ? 100 : 11;
    int sparsity = 2 + random.nextInt(20);
    int offset = dtype == DType.UINT8 ? 0 : range / 3;
    for (long i = 0; i < array.size(); i++) {
      long address = RandomViews.address(array, i);
      boolean stored = random.nextInt(sparsity) <= (sparsity % 2 == 0 ? 0 : sparsity - 2);
      Elements.setDouble(dtype, address, stored ? random.nextInt(range) - offset : zero);
      if (dtype.isComplex() && stored) {
        Elements.setDouble(dtype.realType(), address + dtype.byteSize() / 2, random.nextInt(5) - 2);
      }
    }
    return array;
  }
}
