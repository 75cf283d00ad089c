package dev.tartan.comm.internal.format;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Records whose components are primitives or such records, packed without padding. */
final class RecordFormat implements Format<Object> {
  private static final Map<Class<?>, ValueLayout> PRIMITIVES =
      Map.of(
          boolean.class, JAVA_BOOLEAN,
          byte.class, JAVA_BYTE,
          char.class, JAVA_CHAR_UNALIGNED,
          short.class, JAVA_SHORT_UNALIGNED,
          int.class, JAVA_INT_UNALIGNED,
          long.class, JAVA_LONG_UNALIGNED,
          float.class, JAVA_FLOAT_UNALIGNED,
          double.class, JAVA_DOUBLE_UNALIGNED);

  private static final MethodType READ =
      MethodType.methodType(Object.class, MemorySegment.class, long.class);
  private static final MethodType WRITE =
      MethodType.methodType(void.class, MemorySegment.class, long.class, Object.class);

  /** Reads and writes one value at an offset of a segment, without boxing its components. */
  private record Access(long bytes, MethodHandle read, MethodHandle write) {}

  private final Class<?> type;
  private final boolean isArray;
  private final Access access;

  RecordFormat(Class<?> type, boolean isArray) {
    this.type = type;
    this.isArray = isArray;
    Access exact = accessTo(type, List.of());
    this.access = new Access(exact.bytes, exact.read.asType(READ), exact.write.asType(WRITE));
  }

  private static Access accessTo(Class<?> type, List<Class<?>> enclosing) {
    ValueLayout layout = PRIMITIVES.get(type);
    if (layout != null) {
      return new Access(
          layout.byteSize(),
          layout.varHandle().toMethodHandle(VarHandle.AccessMode.GET),
          layout.varHandle().toMethodHandle(VarHandle.AccessMode.SET));
    }
    if (!type.isRecord() || enclosing.contains(type)) {
      throw new IllegalArgumentException(
          "%s holds a %s, so it is no record of primitives; send it with a codec, through %s"
              .formatted(
                  enclosing.getFirst().getName(), type.getTypeName(), "Communicator.objects"));
    }
    try {
      return accessToRecord(type, Stream.concat(enclosing.stream(), Stream.of(type)).toList());
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          type.getName() + " cannot be read; open its package to dev.tartan.comm", e);
    }
  }

  private static Access accessToRecord(Class<?> type, List<Class<?>> path)
      throws ReflectiveOperationException {
    RecordFormat.class.getModule().addReads(type.getModule());
    RecordComponent[] components = type.getRecordComponents();
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.trySetAccessible();
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodHandle add =
        lookup.findStatic(
            Long.class, "sum", MethodType.methodType(long.class, long.class, long.class));
    // The reader takes the segment and the offset, then the components it does not yet read.
    MethodHandle read =
        MethodHandles.dropArguments(
            lookup.unreflectConstructor(constructor), 0, READ.parameterList());
    MethodHandle write = MethodHandles.empty(WRITE.changeParameterType(2, type));
    long bytes = 0;
    for (RecordComponent component : components) {
      Access part = accessTo(component.getType(), path);
      Method accessor = component.getAccessor();
      accessor.trySetAccessible();
      MethodHandle shift = MethodHandles.insertArguments(add, 0, bytes);
      write =
          MethodHandles.foldArguments(
              write,
              MethodHandles.filterArguments(part.write, 1, shift, lookup.unreflect(accessor)));
      read = readingNext(read, MethodHandles.filterArguments(part.read, 1, shift));
      bytes += part.bytes;
    }
    return new Access(bytes, read, write);
  }

  /** Feeds a reader's third parameter from the segment and the offset that are its first two. */
  private static MethodHandle readingNext(MethodHandle read, MethodHandle component) {
    MethodHandle twice = MethodHandles.collectArguments(read, 2, component);
    int[] order = new int[twice.type().parameterCount()];
    Arrays.setAll(order, i -> i < 2 ? i : i - 2);
    return MethodHandles.permuteArguments(twice, read.type().dropParameterTypes(2, 3), order);
  }

  @Override
  public String element(DType dtype) {
    return type.getName();
  }

  @Override
  public boolean isArray() {
    return isArray;
  }

  @Override
  public boolean holds(DType dtype, int ndim) {
    return ndim == (isArray ? 2 : 1);
  }

  @Override
  public Descriptor describe(Object value) {
    long[] shape =
        isArray ? new long[] {Array.getLength(value), access.bytes} : new long[] {access.bytes};
    return new Descriptor(type.getName(), DType.INT8, shape);
  }

  @Override
  public Strided pack(Object value) {
    Object[] records = isArray ? (Object[]) value : new Object[] {value};
    Strided packed = Strided.empty(DType.INT8, describe(value).shape());
    MemorySegment bytes = packed.segment();
    try {
      for (int i = 0; i < records.length; i++) {
        if (records[i] == null) {
          throw new NullPointerException("record " + i + " is null");
        }
        access.write.invokeExact(bytes, i * access.bytes, records[i]);
      }
    } catch (Throwable e) {
      throw unchecked(e);
    }
    return packed;
  }

  @Override
  public Object unpack(Strided array) {
    Object[] records =
        (Object[]) Array.newInstance(type, isArray ? Math.toIntExact(array.extent(0)) : 1);
    MemorySegment bytes = array.segment();
    try {
      for (int i = 0; i < records.length; i++) {
        records[i] = (Object) access.read.invokeExact(bytes, i * access.bytes);
      }
    } catch (Throwable e) {
      throw unchecked(e);
    }
    return isArray ? records : records[0];
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException e ? e : new IllegalStateException(thrown);
  }

  @Override
  public String toString() {
    return type.getSimpleName() + (isArray ? "[]" : "");
  }
}
