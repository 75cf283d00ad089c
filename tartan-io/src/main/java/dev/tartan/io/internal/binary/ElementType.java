package dev.tartan.io.internal.binary;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Option;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a file stores one number.
 *
 * @param kind NumPy's letter: b(ool), i(nteger), u(nsigned), f(loat) or c(omplex); or one of the
 *     constants here for the floats that NumPy lacks
 * @param size in bytes
 */
public record ElementType(char kind, int size, ByteOrder order) {
  public static final char BFLOAT = 'B';
  public static final char FLOAT_E4M3 = '4';
  public static final char FLOAT_E5M2 = '5';

  private static final Pattern DESCR = Pattern.compile("([<>|=]?)([a-zA-Z])(\\d{0,9})(\\[.*\\])?");

  /** Refuses a type that no {@link DType} holds. */
  public ElementType {
    widened(kind, size);
  }

  public static ElementType of(DType dtype) {
    char kind =
        switch (dtype) {
          case BOOL -> 'b';
          case UINT8 -> 'u';
          case INT8, INT16, INT32, INT64 -> 'i';
          case FLOAT32, FLOAT64 -> 'f';
          case COMPLEX64, COMPLEX128 -> 'c';
        };
    return new ElementType(kind, dtype.byteSize(), ByteOrder.nativeOrder());
  }

  /** Parses NumPy's name for a type, such as {@code <f8}. */
  public static ElementType ofDescr(String descr) {
    Matcher parts = DESCR.matcher(descr);
    char kind = parts.matches() ? parts.group(2).charAt(0) : '?';
    if ("biufc".indexOf(kind) < 0 || parts.group(3).isEmpty()) {
      String content =
          switch (kind) {
            case 'U', 'S', 'a' -> "text";
            case 'O' -> "pickled Python objects";
            case 'V' -> "records";
            case 'M', 'm' -> "dates or durations";
            default -> "an unknown type";
          };
      throw new BadFile("it holds " + content + " (" + BadFile.quote(descr) + "), not numbers");
    }
    ByteOrder order =
        switch (parts.group(1)) {
          case "<" -> ByteOrder.LITTLE_ENDIAN;
          case ">" -> ByteOrder.BIG_ENDIAN;
          default -> ByteOrder.nativeOrder();
        };
    return new ElementType(kind, Integer.parseInt(parts.group(3)), order);
  }

  public String descr() {
    return (size == 1 ? "|" : order.equals(ByteOrder.BIG_ENDIAN) ? ">" : "<") + kind + size;
  }

  /** Returns NumPy's everyday name, such as {@code uint16}. */
  public String name() {
    return name(kind, size);
  }

  /** Returns the smallest type that holds every value; for uint64, every value below 2^63. */
  public DType dtype() {
    return widened(kind, size);
  }

  /** Whether the stored bytes are already valid elements of {@code dtype}. */
  public boolean isVerbatim(DType dtype) {
    return kind != 'b' && !isSwapped() && name().equals(dtype.numpyName());
  }

  /** Converts the bytes at the start of {@code raw}, which it spoils, into a 1-d {@code target}. */
  public void decode(Strided raw, Strided target) {
    try (MemoryScope _ = MemoryScope.open()) {
      if (needsWidening() && target.dtype() == dtype() && target.isContiguous()) {
        Widening.widen(this, inNativeOrder(raw, target.size()), target.segment());
      } else {
        target.copyFrom(elements(raw, target.size(), target.dtype()));
      }
    }
  }

  /** Returns a copy of stored elements, as a 1-d array of {@code dtype}. */
  public Strided decoded(MemorySegment stored, DType dtype) {
    Strided raw = Strided.empty(DType.UINT8, stored.byteSize());
    raw.segment().copyFrom(stored);
    return elements(raw, stored.byteSize() / size, dtype).as(dtype);
  }

  /** Returns the first elements of {@code raw}, which it spoils, ready to be cast to a type. */
  public Strided elements(Strided raw, long count, DType target) {
    MemorySegment bytes = inNativeOrder(raw, count);
    Strides flat = Strides.rowMajor(count);
    if (needsWidening()) {
      Strided wide = Strided.empty(dtype(), count);
      Widening.widen(this, bytes, wide.segment());
      return wide;
    }
    return switch (name()) {
      // Any byte but 0 is true, and kernels rely on it being 1.
      case "bool" -> raw.view(DType.UINT8, flat).astype(DType.BOOL);
      case "uint64" -> unsigned(raw.view(DType.INT64, flat), target);
      default -> raw.view(dtype(), flat);
    };
  }

  private boolean needsWidening() {
    return dtype().byteSize() > size;
  }

  private MemorySegment inNativeOrder(Strided raw, long count) {
    MemorySegment bytes = raw.segment().asSlice(0, count * size);
    if (isSwapped()) {
      swap(bytes);
    }
    return bytes;
  }

  private boolean isSwapped() {
    return size > 1 && !order.equals(ByteOrder.nativeOrder());
  }

  private void swap(MemorySegment bytes) {
    int partSize = kind == 'c' ? size / 2 : size;
    ValueLayout part =
        partSize == 2
            ? JAVA_SHORT_UNALIGNED
            : partSize == 4 ? JAVA_INT_UNALIGNED : JAVA_LONG_UNALIGNED;
    MemorySegment.copy(
        bytes, part.withOrder(order), 0, bytes, part, 0, bytes.byteSize() / partSize);
  }

  /** Checks that unsigned 64-bit values fit, or rounds them for a floating target. */
  private static Strided unsigned(Strided values, DType target) {
    boolean rounds = target.realType().isFloating();
    MemorySegment bits = values.segment();
    for (long i = 0; i < values.size(); i++) {
      long value = bits.getAtIndex(JAVA_LONG_UNALIGNED, i);
      if (rounds) {
        double rounded = value >= 0 ? (double) value : 2.0 * (double) (value >>> 1 | (value & 1));
        bits.setAtIndex(JAVA_LONG_UNALIGNED, i, Double.doubleToRawLongBits(rounded));
      } else if (value < 0 && target != DType.BOOL) {
        throw new BadFile(
            "the uint64 value %s does not fit int64; to round it, ask for float64 with %s"
                .formatted(Long.toUnsignedString(value), Option.DTYPE));
      }
    }
    return rounds ? values.view(DType.FLOAT64, values.layout()) : values;
  }

  private static String name(char kind, int size) {
    String family =
        switch (kind) {
          case 'b' -> "bool";
          case 'i' -> "int";
          case 'u' -> "uint";
          case 'f' -> "float";
          case BFLOAT -> "bfloat";
          case FLOAT_E4M3 -> "e4m3 float";
          case FLOAT_E5M2 -> "e5m2 float";
          default -> "complex";
        };
    return kind == 'b' && size == 1 ? family : family + (long) Byte.SIZE * size;
  }

  private static DType widened(char kind, int size) {
    return switch (name(kind, size)) {
      case "bool" -> DType.BOOL;
      case "int8" -> DType.INT8;
      case "uint8" -> DType.UINT8;
      case "int16" -> DType.INT16;
      case "int32", "uint16" -> DType.INT32;
      case "int64", "uint32", "uint64" -> DType.INT64;
      case "float16", "bfloat16", "e4m3 float8", "e5m2 float8", "float32" -> DType.FLOAT32;
      case "float64" -> DType.FLOAT64;
      case "complex64" -> DType.COMPLEX64;
      case "complex128" -> DType.COMPLEX128;
      default ->
          throw new BadFile("it holds " + name(kind, size) + ", which no type here can hold");
    };
  }
}
