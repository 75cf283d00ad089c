package dev.tartan.layout;

import dev.tartan.layout.internal.LinearLayouts;
import dev.tartan.layout.internal.XorSpan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A linear map over GF(2) from where data lives to which element lives there.
 *
 * <p>Inputs (such as {@code offset} and mesh axes, or register, lane, warp and block) and outputs
 * (the tensor index) are named dimensions whose sizes are powers of two, listed fastest first. The
 * map is stored as one image for each input bit, and a position's image is the XOR of the images of
 * its set bits: in {@code offset=[1,2] x=[5] -> dim0=8}, offset 3 on x=1 holds element 1^2^5 = 6.
 *
 * <p>A layout is an immutable value with at most 2^62 positions on either side. No method is
 * collective.
 */
public final class LinearLayout {
  /** The input dimension that stands for the position within a rank's buffer. */
  public static final String OFFSET = "offset";

  /**
   * A named dimension.
   *
   * @param name the name
   * @param size the number of values, a power of two
   */
  public record Dim(String name, long size) {
    /** Checks that the size is a power of two. */
    public Dim {
      if (size < 1 || Long.bitCount(size) != 1) {
        throw new IllegalArgumentException(
            "dimension '" + name + "' has size " + size + ", which is not a power of two");
      }
    }

    /** Returns the base-2 logarithm of the size. */
    public int bits() {
      return Long.numberOfTrailingZeros(size);
    }

    @Override
    public String toString() {
      return name + "=" + size;
    }
  }

  private final BitFields ins;
  private final BitFields outs;
  private final long[] images;

  /** The layout that agrees with a linear function between packed positions. */
  LinearLayout(BitFields ins, BitFields outs, LongUnaryOperator map) {
    this.ins = ins;
    this.outs = outs;
    this.images = Arrays.stream(ins.units()).map(map).toArray();
  }

  /** Returns the layout onto these outputs that has no inputs; {@link #withInput} adds them. */
  public static LinearLayout onto(Dim... outputs) {
    return new LinearLayout(new BitFields(List.of()), new BitFields(List.of(outputs)), x -> 0);
  }

  /** Returns the map x → x. */
  public static LinearLayout identity(long size, String in, String out) {
    return strided(size, 1, in, out);
  }

  /** Returns the map x → 0, onto an output of size 1: the data is replicated along {@code in}. */
  public static LinearLayout zeros(long size, String in, String out) {
    return new LinearLayout(single(in, size), single(out, 1), x -> 0);
  }

  /** Returns the map x → x * stride, where the stride is a power of two. */
  public static LinearLayout strided(long size, long stride, String in, String out) {
    BitFields outs = single(out, stride).times(single(out, size));
    return new LinearLayout(single(in, size), outs, x -> x * stride);
  }

  /**
   * Returns a distribution as a layout from {@link #OFFSET}, the row-major position in a shard, and
   * the mesh axes, last first, to {@code dim0}, {@code dim1} and so on.
   *
   * @throws IllegalArgumentException unless extents, mesh sizes and cyclic block sizes are powers
   *     of two, and all shards have one shape
   */
  public static LinearLayout of(Distribution distribution) {
    return LinearLayouts.of(distribution);
  }

  /** Reads the form that {@link #toString} writes. */
  public static LinearLayout parse(String text) {
    return LinearLayoutText.parse(text);
  }

  private static BitFields single(String name, long size) {
    return new BitFields(List.of(new Dim(name, size)));
  }

  /**
   * Returns this layout with a new, slowest input. {@code bases[b]} is the image of its bit b: one
   * value for each output.
   */
  public LinearLayout withInput(String name, long[]... bases) {
    if (bases.length > BitFields.MAX_BITS) {
      throw new IllegalArgumentException("input '" + name + "' has more than 2^62 positions");
    }
    List<Dim> dims = new ArrayList<>(ins.dims());
    dims.add(new Dim(name, 1L << bases.length));
    long[] all = Arrays.copyOf(images, images.length + bases.length);
    for (int bit = 0; bit < bases.length; bit++) {
      all[images.length + bit] = outs.pack(bases[bit]);
    }
    return new LinearLayout(new BitFields(dims), outs, x -> XorSpan.combine(all, x));
  }

  /** Returns the input dimensions, fastest first. */
  public List<Dim> inputs() {
    return ins.dims();
  }

  /** Returns the output dimensions; reshaping treats the first as the fastest. */
  public List<Dim> outputs() {
    return outs.dims();
  }

  /** Returns the image of each bit of an input, as {@link #withInput} takes them. */
  public long[][] bases(String in) {
    int shift = ins.shift(in);
    return Arrays.stream(images, shift, shift + ins.bits(in))
        .mapToObj(outs::unpack)
        .toArray(long[][]::new);
  }

  /** Maps one value for each input, in order, to one value for each output. */
  public long[] apply(long... position) {
    return outs.unpack(image(ins.pack(position)));
  }

  /** Maps a position by name; inputs that are left out are 0. */
  public Map<String, Long> apply(Map<String, Long> position) {
    position.keySet().forEach(ins::get);
    long[] values = ins.names().stream().mapToLong(in -> position.getOrDefault(in, 0L)).toArray();
    return named(outs, image(ins.pack(values)));
  }

  /**
   * Returns the direct sum, in which this layout has the low bits of each shared dimension and
   * {@code outer} the high ones. So identity(4, i, o) times zeros(2, i, o) is x → x % 4, and the
   * other way round it is x → x / 2.
   */
  public LinearLayout product(LinearLayout outer) {
    BitFields allIns = ins.times(outer.ins);
    BitFields allOuts = outs.times(outer.outs);
    return new LinearLayout(
        allIns,
        allOuts,
        x -> {
          long high = 0;
          for (String in : outer.ins.names()) {
            high |= (allIns.field(x, in) >>> ins.bits(in)) << outer.ins.shift(in);
          }
          long sum = outs.repack(image(allIns.repack(x, ins)), allOuts);
          for (String out : outer.outs.names()) {
            sum |=
                outer.outs.field(outer.image(high), out) << (allOuts.shift(out) + outs.bits(out));
          }
          return sum;
        });
  }

  /** Returns x → outer(this(x)). This layout's outputs must be inputs of {@code outer}. */
  public LinearLayout compose(LinearLayout outer) {
    outs.requireFits(outer.ins, "cannot compose");
    return new LinearLayout(ins, outer.outs, x -> outer.image(outs.repack(image(x), outer.ins)));
  }

  /** Returns the inverse of a layout that is injective and surjective. */
  public LinearLayout invert() {
    if (!isInjective()) {
      throw new IllegalArgumentException("cannot invert " + this + ": it is not injective");
    }
    return pseudoinvert();
  }

  /** Maps each element of a surjective layout to the first position that holds it. */
  public LinearLayout pseudoinvert() {
    if (!isSurjective()) {
      throw new IllegalArgumentException("cannot invert " + this + ": it is not surjective");
    }
    return new LinearLayout(/* ins= */ outs, /* outs= */ ins, new XorSpan(images)::solve);
  }

  /**
   * Returns the layout C with {@code source(C(x)) = this(x)}: for each position of this layout,
   * where {@code source} has that element. Of several such places, C picks the one that differs
   * from x in the fastest inputs only, so that data stays where it is if it can.
   *
   * @throws IllegalArgumentException if {@code source} lacks an element that this layout has
   */
  public LinearLayout invertAndCompose(LinearLayout source) {
    outs.requireFits(source.outs, "the layouts index different tensors");
    XorSpan span = new XorSpan(source.images);
    return new LinearLayout(
        ins,
        source.ins,
        x -> {
          // The correction may use every input. Setting equal inputs aside first would lose
          // solutions: register=[3] is register=[1] ^ lane=[2], even if both have lane=[2].
          long same = ins.repack(x, source.ins);
          long correction = span.solve(outs.repack(image(x), source.outs) ^ source.image(same));
          if (correction < 0) {
            throw new IllegalArgumentException(source + " lacks elements of " + this);
          }
          return same ^ correction;
        });
  }

  /** Returns the same map with its inputs in another order. */
  public LinearLayout transposeIns(String... order) {
    return restricted(ins.reordered(List.of(order)), outs);
  }

  /** Returns the same map with its outputs in another order. */
  public LinearLayout transposeOuts(String... order) {
    return restricted(ins, outs.reordered(List.of(order)));
  }

  /** Regroups the input bits, fastest first, into other dimensions of the same total size. */
  public LinearLayout reshapeIns(Dim... dims) {
    return new LinearLayout(ins.reshaped(List.of(dims)), outs, this::image);
  }

  /** Regroups the output bits, fastest first, into other dimensions of the same total size. */
  public LinearLayout reshapeOuts(Dim... dims) {
    return new LinearLayout(ins, outs.reshaped(List.of(dims)), this::image);
  }

  /** Merges all inputs into the first. */
  public LinearLayout flattenIns() {
    return new LinearLayout(ins.flattened(), outs, this::image);
  }

  /** Merges all outputs into the first. */
  public LinearLayout flattenOuts() {
    return new LinearLayout(ins, outs.flattened(), this::image);
  }

  /** Returns whether no element is held twice. */
  public boolean isInjective() {
    return new XorSpan(images).rank() == ins.bits();
  }

  /** Returns whether every element is held. */
  public boolean isSurjective() {
    return new XorSpan(images).rank() == outs.bits();
  }

  /**
   * Returns, for each input, the bits that reach no element that faster bits do not. The positions
   * with all these bits clear hold each of the layout's elements exactly once.
   */
  public Map<String, Long> freeVariableMasks() {
    return named(ins, new XorSpan(images).dependent());
  }

  /** Returns the block between some inputs and some outputs, in this layout's own order. */
  public LinearLayout sublayout(Collection<String> inputs, Collection<String> outputs) {
    return restricted(ins.only(inputs), outs.only(outputs));
  }

  /** Returns whether every position maps to 0. */
  public boolean isZero() {
    return Arrays.stream(images).allMatch(image -> image == 0);
  }

  /**
   * Returns whether each of these dimensions is an input and an output that maps to itself, with
   * nothing passing from them to the other outputs, nor from the other inputs to them.
   */
  public boolean isTrivialOver(String... dims) {
    List<String> names = List.of(dims);
    if (!names.stream().allMatch(d -> ins.has(d) && outs.has(d) && ins.bits(d) == outs.bits(d))) {
      return false;
    }
    BitFields ownIns = ins.only(names);
    BitFields ownOuts = outs.only(names);
    LinearLayout identity = new LinearLayout(ownIns, ownOuts, x -> ownIns.repack(x, ownOuts));
    return restricted(ownIns, ownOuts).equals(identity)
        && restricted(ownIns, outs.without(names)).isZero()
        && restricted(ins.without(names), ownOuts).isZero();
  }

  /** Returns the map between the other dimensions if it is trivial over these, else nothing. */
  public Optional<LinearLayout> quotient(String... dims) {
    return isTrivialOver(dims)
        ? Optional.of(restricted(ins.without(List.of(dims)), outs.without(List.of(dims))))
        : Optional.empty();
  }

  BitFields ins() {
    return ins;
  }

  BitFields outs() {
    return outs;
  }

  long image(long packed) {
    return XorSpan.combine(images, packed);
  }

  private LinearLayout restricted(BitFields someIns, BitFields someOuts) {
    return new LinearLayout(
        someIns, someOuts, x -> outs.repack(image(someIns.repack(x, ins)), someOuts));
  }

  private static Map<String, Long> named(BitFields side, long packed) {
    Map<String, Long> values = new LinkedHashMap<>();
    side.names().forEach(name -> values.put(name, side.field(packed, name)));
    return Collections.unmodifiableMap(values);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LinearLayout that
        && ins.equals(that.ins)
        && outs.equals(that.outs)
        && Arrays.equals(images, that.images);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * ins.hashCode() + outs.hashCode()) + Arrays.hashCode(images);
  }

  /**
   * Returns the images of each input's bits and the sizes of the outputs, as in {@code offset=[1,2]
   * x=[5] -> dim0=8} or {@code offset=[(0,1),(1,0)] x=[(1,2)] -> dim0=2 dim1=4}.
   */
  @Override
  public String toString() {
    return LinearLayoutText.format(this);
  }
}
