package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A seeded einsum with random operands and options, and its value by a naive loop. */
final class RandomEinsum {
  private static final String LETTERS = "ijkλ";
  private static final List<DType> INTEGERS = List.of(DType.INT64, DType.INT32);
  private static final List<DType> REALS =
      List.of(DType.FLOAT64, DType.FLOAT64, DType.FLOAT32, DType.INT64, DType.INT32);

  private final SplittableRandom random;
  private final double sparseShare;
  private final NaiveRing ring;
  private final long[] extents = new long[LETTERS.length()];
  private final List<String> terms = new ArrayList<>();
  private final List<Sample> operands = new ArrayList<>();
  private final String output;
  private final @Nullable Sample addend;
  private final @Nullable Sample mask;
  private final boolean complemented;
  private final long beta;
  private final int format;
  private final double[] expected;

  RandomEinsum(long seed, double sparseShare) {
    this.random = new SplittableRandom(seed);
    this.sparseShare = sparseShare;
    this.ring = random.nextBoolean() ? NaiveRing.PLUS_TIMES : pick(NaiveRing.ALL);
    Arrays.setAll(extents, _ -> random.nextInt(25) == 0 ? 0 : 1 + random.nextInt(8));
    for (int count = pick(List.of(1, 2, 2, 2, 3, 3, 4)); count > 0; count--) {
      addOperand();
    }
    List<String> used =
        new ArrayList<>(
            String.join("", terms).chars().distinct().mapToObj(Character::toString).toList());
    Collections.shuffle(used, new Random(seed));
    this.output = String.join("", used.subList(0, random.nextInt(used.size() + 1)));
    long[] shape = output.chars().mapToLong(this::extent).toArray();
    this.addend = random.nextInt(4) == 0 ? sample(shape) : null;
    boolean sparseMask = sparseShare > 0 && random.nextBoolean();
    double maskFill = random.nextInt(4) == 0 ? 1 : 0;
    this.mask =
        random.nextInt(4) == 0
            ? Sample.random(
                random, shape, pick(List.of(DType.BOOL, DType.FLOAT64)), sparseMask, maskFill)
            : null;
    this.complemented = random.nextBoolean();
    this.beta = random.nextInt(4);
    this.format = sparseShare > 0 ? random.nextInt(6) : -1;
    this.expected = naiveLoop(shape);
  }

  private void addOperand() {
    StringBuilder term = new StringBuilder();
    boolean mayRepeat = random.nextInt(5) == 0;
    for (int axes = pick(List.of(0, 1, 2, 2, 2, 3, 3)); term.length() < axes; ) {
      String letter = Character.toString(LETTERS.charAt(random.nextInt(LETTERS.length())));
      term.append(mayRepeat || term.indexOf(letter) < 0 ? letter : "");
    }
    int stretched = random.nextInt(30);
    terms.add(term.toString());
    operands.add(
        sample(
            term.chars()
                .map(LETTERS::indexOf)
                .mapToLong(i -> i == stretched ? 1 : extents[i])
                .toArray()));
  }

  private Sample sample(long[] shape) {
    DType dtype = pick(ring.takesOnlyIntegers() ? INTEGERS : REALS);
    if (ring.semiring().equals(Semiring.PLUS_TIMES) && random.nextInt(8) == 0) {
      dtype = pick(List.of(DType.COMPLEX128, DType.COMPLEX64));
    }
    return Sample.random(random, shape, dtype, random.nextDouble() < sparseShare, ring.zero());
  }

  /** A letter's size after broadcasting. */
  private long extent(int letter) {
    for (int operand = 0; operand < terms.size(); operand++) {
      int axis = terms.get(operand).indexOf(letter);
      if (axis >= 0 && operands.get(operand).shape()[axis] != 1) {
        return operands.get(operand).shape()[axis];
      }
    }
    return 1;
  }

  private double[] naiveLoop(long[] shape) {
    double[] sums = new double[(int) Axes.size(shape)];
    Arrays.fill(sums, ring.zero());
    long[] space = LETTERS.chars().mapToLong(this::extent).toArray();
    for (long point = 0; point < Axes.size(space); point++) {
      int[] at = new int[space.length];
      long rest = point;
      for (int letter = 0; letter < at.length; rest /= space[letter++]) {
        at[letter] = (int) (rest % space[letter]);
      }
      double product = 0;
      for (int operand = 0; operand < terms.size(); operand++) {
        int[] index = terms.get(operand).chars().map(c -> at[LETTERS.indexOf(c)]).toArray();
        double factor = ring.read(operands.get(operand).at(index));
        product = operand == 0 ? factor : ring.times().applyAsDouble(product, factor);
      }
      int flat = 0;
      for (int axis = 0; axis < shape.length; axis++) {
        flat = flat * (int) shape[axis] + at[LETTERS.indexOf(output.charAt(axis))];
      }
      sums[flat] = ring.add().applyAsDouble(sums[flat], product);
    }
    for (int i = 0; i < sums.length; i++) {
      if (mask != null && (mask.values()[i] != 0) == complemented) {
        sums[i] = ring.zero();
      }
      if (addend != null) {
        sums[i] =
            ring.add()
                .applyAsDouble(
                    sums[i], ring.times().applyAsDouble((double) beta, addend.values()[i]));
      }
    }
    return sums;
  }

  /** The einsum, with each tensor in a random distribution. */
  Einsum on(World world) {
    List<Tensor> tensors = operands.stream().map(sample -> sample.on(world, random)).toList();
    Einsum einsum = Einsum.of(spec(), tensors).over(ring.semiring());
    if (addend != null) {
      einsum = einsum.plus(beta, addend.on(world, random));
    }
    if (mask != null) {
      Tensor selector = mask.on(world, random);
      einsum = complemented ? einsum.maskComplement(selector) : einsum.mask(selector);
    }
    if (random.nextInt(4) == 0) {
      List<Distribution> spreads =
          Spreads.of(world.size(), output.chars().mapToLong(this::extent).toArray());
      einsum = einsum.distributed(pick(spreads));
    }
    return format == 0 ? einsum.sparseOutput() : format == 1 ? einsum.denseOutput() : einsum;
  }

  /** Asserts that {@code result} has the naive loop's values, and the promised kind. */
  void check(Tensor result, Supplier<String> context) {
    Supplier<String> message = () -> this + "\n" + context.get();
    assertArrayEquals(output.chars().mapToLong(this::extent).toArray(), result.shape(), message);
    NdArray actual = Spreads.gather(result).reshape(-1).real();
    for (int i = 0; i < expected.length; i++) {
      assertEquals(Scalar.of(actual.dtype(), expected[i]).real(), actual.getDouble(i), 0, message);
    }
    if (format == 0 || format == 1 || (mask == null && addend == null)) {
      assertEquals(format == 0 || (format != 1 && isNaturallySparse()), result.isSparse(), message);
    }
  }

  private boolean isNaturallySparse() {
    boolean sparse = operands.stream().allMatch(Sample::sparse);
    for (int operand = 0; operand < terms.size(); operand++) {
      sparse |=
          operands.get(operand).sparse() && letters(terms.get(operand)).equals(letters(output));
    }
    return sparse && !output.isEmpty();
  }

  private static Object letters(String term) {
    return term.chars().boxed().collect(Collectors.toSet());
  }

  private String spec() {
    return String.join(",", terms) + "->" + output;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public String toString() {
    return "%s of %s over %s, plus %s, mask %s"
        .formatted(spec(), operands, ring.semiring(), addend, mask);
  }
}
