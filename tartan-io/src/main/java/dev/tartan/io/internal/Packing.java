package dev.tartan.io.internal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.binary.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * netCDF's conventions for numbers that stand for others: a scale, an offset, and marks for what is
 * missing.
 *
 * @param attributes those that matter here, by name
 * @param unreadable the names of those that hold no numbers
 * @param hasDefaultFill whether netCDF's own fill marks a gap where no {@code _FillValue} is stated
 * @param isUnsigned whether signed integers stand for unsigned ones, as {@code _Unsigned} says
 */
public record Packing(
    Map<String, Values> attributes,
    List<String> unreadable,
    boolean hasDefaultFill,
    boolean isUnsigned) {
  public static final Packing NONE = new Packing(Map.of(), List.of(), false, false);

  private static final long PIECE = 1 << 15;

  /** What netCDF puts where nothing was written; bytes have no such mark. */
  private static final Map<String, Double> DEFAULT_FILLS =
      Map.of(
          "int16", -32767.0,
          "uint16", 65535.0,
          "int32", -2147483647.0,
          "uint32", 4294967295.0,
          "int64", -0x1p63,
          "uint64", 0x1p64,
          "float32", 0x1.ep122,
          "float64", 0x1.ep122);

  /** An attribute's numbers, and whether the file gives them in single precision. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Values(double[] numbers, boolean isSingle) {
    public static Values of(ElementType type, MemorySegment stored) {
      try (MemoryScope _ = MemoryScope.open()) {
        double[] numbers = type.decoded(stored, DType.FLOAT64).toDoubleArray();
        return new Values(numbers, type.dtype() == DType.FLOAT32);
      }
    }
  }

  /** Asks for each attribute that matters. One that is refused stops nothing. */
  public static Packing read(
      Function<String, Optional<Values>> source, boolean hasDefaultFill, boolean isUnsigned) {
    Map<String, Values> found = new HashMap<>();
    List<String> unreadable = new ArrayList<>();
    String names =
        "scale_factor add_offset _FillValue missing_value valid_min valid_max valid_range";
    for (String name : names.split(" ", -1)) {
      try {
        source.apply(name).ifPresent(values -> found.put(name, values));
      } catch (BadFile _) {
        unreadable.add(name);
      }
    }
    return new Packing(found, unreadable, hasDefaultFill, isUnsigned);
  }

  boolean rescales() {
    return number("scale_factor", 0, 1) != 1 || number("add_offset", 0, 0) != 0;
  }

  /** Whether the caller asked for unpacking. Warns if they did not say, and it would rescale. */
  boolean isApplied(FileJob job) {
    Optional<Boolean> asked = job.settings().get(Option.UNPACK);
    if (asked.isEmpty() && rescales()) {
      job.warn(
          "it is read as stored; to apply its scale_factor and add_offset, give " + Option.UNPACK);
    }
    if (asked.orElse(false) && !unreadable.isEmpty()) {
      job.warn("these attributes cannot be read as numbers, and are not applied: " + unreadable);
    }
    return asked.orElse(false);
  }

  /** Single precision serves where it holds both the stored numbers and the factors. */
  DType dtype(ElementType stored) {
    boolean single =
        (stored.size() <= Short.BYTES || stored.dtype() == DType.FLOAT32)
            && Stream.of("scale_factor", "add_offset")
                .allMatch(
                    name ->
                        Optional.ofNullable(attributes.get(name))
                            .map(Values::isSingle)
                            .orElse(true));
    return single ? DType.FLOAT32 : DType.FLOAT64;
  }

  /** Returns what a shard's numbers stand for, with NaN for the missing. Releases {@code raw}. */
  Strided unpack(Strided raw, ElementType type, DType dtype) {
    double wrap = isUnsigned && type.kind() == 'i' ? Math.scalb(1.0, Byte.SIZE * type.size()) : 0;
    DoubleUnaryOperator asStored =
        value -> type.dtype() == DType.FLOAT32 ? (float) value : value < 0 ? value + wrap : value;
    double[] marks = marks(type).map(asStored).toArray();
    double least = bound("valid_min", 0, asStored).orElse(Double.NEGATIVE_INFINITY);
    double most = bound("valid_max", 1, asStored).orElse(Double.POSITIVE_INFINITY);
    double scale = number("scale_factor", 0, 1);
    double offset = number("add_offset", 0, -0.0);
    Strided from = raw.reshape(raw.size());
    Strided to = Strided.empty(dtype, raw.size());
    Parallel.tasks(
        Math.toIntExact(Math.ceilDiv(raw.size(), PIECE)),
        piece -> {
          long start = piece * PIECE;
          long stop = Math.min(start + PIECE, raw.size());
          Strided wide = from.slice(0, start, stop).astype(DType.FLOAT64);
          MemorySegment values = wide.segment();
          for (long i = 0; i < stop - start; i++) {
            double value = values.getAtIndex(JAVA_DOUBLE, i);
            value += value < 0 ? wrap : -0.0;
            boolean missing = value < least || value > most;
            for (double mark : marks) {
              missing |= value == mark;
            }
            if (missing && !dtype.realType().isFloating()) {
              throw new BadFile("a value is missing, and " + dtype.numpyName() + " has no NaN");
            }
            values.setAtIndex(JAVA_DOUBLE, i, missing ? Double.NaN : value * scale + offset);
          }
          to.slice(0, start, stop).copyFrom(wide);
          wide.release();
        });
    Strided shard = to.reshape(raw.shape());
    raw.release();
    return shard;
  }

  private DoubleStream marks(ElementType type) {
    boolean byDefault = hasDefaultFill && !isUnsigned && numbers("_FillValue").length == 0;
    DoubleStream fill =
        byDefault
            ? Stream.ofNullable(DEFAULT_FILLS.get(type.name())).mapToDouble(Double::doubleValue)
            : Arrays.stream(numbers("_FillValue"));
    return DoubleStream.concat(fill, Arrays.stream(numbers("missing_value")));
  }

  private Optional<Double> bound(String name, int end, DoubleUnaryOperator asStored) {
    double bound = number("valid_range", end, number(name, 0, Double.NaN));
    return Double.isNaN(bound) ? Optional.empty() : Optional.of(asStored.applyAsDouble(bound));
  }

  private double number(String name, int index, double otherwise) {
    double[] numbers = numbers(name);
    return index < numbers.length ? numbers[index] : otherwise;
  }

  private double[] numbers(String name) {
    return Optional.ofNullable(attributes.get(name)).map(Values::numbers).orElse(new double[0]);
  }
}
