package dev.tartan.comm.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the format of a value. */
public final class Formats {
  private static final List<Class<?>> BUILT_IN =
      List.of(
          Strided.class,
          String.class,
          double[].class,
          float[].class,
          long[].class,
          int[].class,
          short[].class,
          byte[].class,
          boolean[].class,
          Double.class,
          Float.class,
          Long.class,
          Integer.class,
          Short.class,
          Byte.class,
          Boolean.class);

  private static final ClassValue<Format<?>> FORMATS =
      new ClassValue<>() {
        @Override
        protected Format<?> computeValue(Class<?> type) {
          return find(type);
        }
      };

  private Formats() {}

  @SuppressWarnings("unchecked")
  public static <A> Format<A> of(@Nullable A value) {
    return (Format<A>) ofClass(requireNonNull(value, "the data is null").getClass());
  }

  @SuppressWarnings("unchecked")
  public static <A> Format<A> ofClass(Class<A> type) {
    return (Format<A>) FORMATS.get(type);
  }

  /** A number by which another rank finds the value's format; negative for records. */
  public static int codeOf(Object value) {
    return BUILT_IN.indexOf(value.getClass());
  }

  @SuppressWarnings("unchecked")
  public static <A> Format<A> ofCode(int code) {
    if (code < 0) {
      throw new IllegalArgumentException("to receive records, pass a value of their class");
    }
    return (Format<A>) ofClass(BUILT_IN.get(code));
  }

  private static Format<?> find(Class<?> type) {
    if (NdArray.class.isAssignableFrom(type)) {
      return new OffHeap();
    }
    if (type == String.class) {
      return new Text();
    }
    Class<?> element = type.isArray() ? type.componentType() : type;
    if (element.isRecord()) {
      return new RecordFormat(element, type.isArray());
    }
    Class<?> primitive =
        type.isArray() ? element : MethodType.methodType(type).unwrap().returnType();
    if (primitive.isPrimitive() && primitive != char.class && primitive != void.class) {
      return new Primitives(
          primitive, JavaArrays.dtypeOf(Array.newInstance(primitive, 0)), type.isArray());
    }
    throw new IllegalArgumentException(
        type.getTypeName()
            + " is not an NdArray, a number, a string, a record of primitives or an array of"
            + " numbers or such records; send it with a codec, through Communicator.objects");
  }

  private record OffHeap() implements Format<Strided> {
    @Override
    public boolean isArray() {
      return true;
    }

    @Override
    public boolean holds(DType dtype, int ndim) {
      return true;
    }

    @Override
    public Descriptor describe(Strided value) {
      return describePacked(value);
    }

    @Override
    public Strided pack(Strided value) {
      var _ = value.address(); // Throws after release, while the ranks can still agree on it.
      return value;
    }

    @Override
    public Strided unpack(Strided array) {
      return array;
    }

    @Override
    public void store(Strided rows, Strided target) {
      (target.ndim() == 0 ? target : target.slice(0, 0, rows.extent(0))).copyFrom(rows);
    }

    @Override
    public String toString() {
      return "NdArray";
    }
  }

  private record Primitives(Class<?> primitive, DType dtype, boolean isArray)
      implements Format<Object> {
    @Override
    public boolean holds(DType sent, int ndim) {
      return sent == dtype && ndim == (isArray ? 1 : 0);
    }

    @Override
    public Descriptor describe(Object value) {
      long[] shape = isArray ? new long[] {Array.getLength(value)} : new long[0];
      return new Descriptor(element(dtype), dtype, shape);
    }

    @Override
    public Strided pack(Object value) {
      if (isArray) {
        return JavaArrays.copyOf(value);
      }
      Object one = Array.newInstance(primitive, 1);
      Array.set(one, 0, value);
      return JavaArrays.copyOf(one).select(0, 0);
    }

    @Override
    public Object unpack(Strided array) {
      Object values = JavaArrays.toArray(array, dtype);
      return isArray ? values : Array.get(values, 0);
    }

    @Override
    public void store(Strided rows, Object target) {
      JavaArrays.copyOut(rows.segment(), target, 0, (int) rows.size());
    }

    @Override
    public String toString() {
      return primitive + (isArray ? "[]" : "");
    }
  }

  private record Text() implements Format<String> {
    @Override
    public String element(DType dtype) {
      return "string";
    }

    @Override
    public boolean isArray() {
      return false;
    }

    @Override
    public boolean holds(DType dtype, int ndim) {
      return true;
    }

    @Override
    public Descriptor describe(String value) {
      return describePacked(pack(value));
    }

    @Override
    public Strided pack(String value) {
      return JavaArrays.copyOf(value.getBytes(UTF_8));
    }

    @Override
    public String unpack(Strided array) {
      return new String(array.toByteArray(), UTF_8);
    }

    @Override
    public String toString() {
      return "String";
    }
  }
}
