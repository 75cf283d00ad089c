package dev.tartan.array.internal.records;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Scalar;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A record class as fields of element types, with handles that read and write a whole record. */
public final class RecordType {
  private static final Map<Class<?>, DType> DTYPES =
      Map.of(
          double.class,
          DType.FLOAT64,
          float.class,
          DType.FLOAT32,
          long.class,
          DType.INT64,
          int.class,
          DType.INT32,
          short.class,
          DType.INT16,
          byte.class,
          DType.INT8,
          boolean.class,
          DType.BOOL);

  private static final ClassValue<RecordType> KNOWN =
      new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
          return new RecordType(type);
        }
      };

  /** Takes the addresses of contiguous fields and an index, and returns the record there. */
  final MethodHandle load;

  /** Takes the same, and a record to write there. */
  final MethodHandle store;

  private final Class<?> type;
  private final List<String> names = new ArrayList<>();
  private final List<DType> dtypes = new ArrayList<>();

  private RecordType(Class<?> type) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    if (components == null || components.length == 0) {
      throw new IllegalArgumentException(type.getName() + " is not a record with a component");
    }
    for (RecordComponent component : components) {
      DType dtype = DTYPES.get(component.getType());
      if (dtype == null) {
        throw new IllegalArgumentException(
            "%s.%s is a %s, but a tensor holds only double, float, long, int, short, byte or boolean"
                .formatted(this, component.getName(), component.getType().getSimpleName()));
      }
      names.add(component.getName());
      dtypes.add(dtype);
    }
    try {
      load = loader(components);
      store = storer(components);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new IllegalArgumentException(
          "cannot reach %s; open its package to the module dev.tartan.array"
              .formatted(type.getName()),
          e);
    }
  }

  /** Returns the one instance for a class, or refuses the class. */
  public static RecordType of(Class<?> type) {
    return KNOWN.get(type);
  }

  private MethodHandle loader(RecordComponent[] components) throws ReflectiveOperationException {
    Constructor<?> constructor =
        type.getDeclaredConstructor(
            Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    constructor.setAccessible(true);
    MethodHandle loader =
        MethodHandles.dropArguments(
            MethodHandles.lookup().unreflectConstructor(constructor),
            components.length,
            long[].class,
            long.class);
    for (int field = components.length - 1; field >= 0; field--) {
      MethodType read = MethodType.methodType(components[field].getType(), long.class);
      loader =
          MethodHandles.foldArguments(loader, field, access("get", read.returnType(), read, field));
    }
    return loader.asType(loader.type().changeReturnType(Object.class));
  }

  private MethodHandle storer(RecordComponent[] components) throws ReflectiveOperationException {
    MethodHandle storer =
        MethodHandles.empty(
            MethodType.methodType(void.class, long[].class, long.class, Object.class));
    for (int field = 0; field < components.length; field++) {
      Class<?> primitive = components[field].getType();
      Method accessor = components[field].getAccessor();
      accessor.setAccessible(true);
      MethodHandle value =
          MethodHandles.lookup()
              .unreflect(accessor)
              .asType(MethodType.methodType(primitive, Object.class));
      MethodHandle write =
          access("set", primitive, MethodType.methodType(void.class, long.class, primitive), field);
      storer = MethodHandles.foldArguments(storer, MethodHandles.filterArguments(write, 2, value));
    }
    return storer;
  }

  /** One of the accessors of {@link Raw}, which takes the fields and an index for its address. */
  private MethodHandle access(String verb, Class<?> primitive, MethodType wanted, int field)
      throws ReflectiveOperationException {
    Class<?> stored = primitive == boolean.class ? byte.class : primitive;
    String name =
        verb + Character.toUpperCase(stored.getName().charAt(0)) + stored.getName().substring(1);
    MethodType raw =
        wanted.parameterCount() == 1
            ? wanted.changeReturnType(stored)
            : wanted.changeParameterType(1, stored);
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodHandle address =
        lookup.findStatic(
            RecordType.class,
            "address",
            MethodType.methodType(long.class, int.class, int.class, long[].class, long.class));
    return MethodHandles.collectArguments(
        MethodHandles.explicitCastArguments(lookup.findStatic(Raw.class, name, raw), wanted),
        0,
        MethodHandles.insertArguments(
            address, 0, field, Integer.numberOfTrailingZeros(dtypes.get(field).byteSize())));
  }

  static long address(int field, int shift, long[] fields, long index) {
    return Raw.element(fields[field], index, shift);
  }

  /** The fields' names, in their order. */
  public List<String> names() {
    return Collections.unmodifiableList(names);
  }

  /** Their element types. */
  public List<DType> dtypes() {
    return Collections.unmodifiableList(dtypes);
  }

  /** New arrays of one shape, unwritten, for each field. */
  List<Strided> allocate(long... shape) {
    return dtypes.stream().map(dtype -> Strided.empty(dtype, shape)).toList();
  }

  /** A record's fields. */
  public List<Scalar> scalars(Object record) {
    try (MemoryScope _ = MemoryScope.open()) {
      List<Strided> fields = allocate();
      RecordKernels.unchecked(() -> store.invoke(RecordKernels.addresses(fields), 0L, record));
      return fields.stream().map(Scalar::of).toList();
    }
  }

  /** The record of these fields. */
  public Object record(List<Scalar> scalars) {
    try (MemoryScope _ = MemoryScope.open()) {
      long[] fields =
          RecordKernels.addresses(scalars.stream().map(scalar -> scalar.toArray(1)).toList());
      List<Object> loaded = new ArrayList<>();
      RecordKernels.unchecked(() -> loaded.add(load.invoke(fields, 0L)));
      return loaded.getFirst();
    }
  }

  @Override
  public String toString() {
    return type.getSimpleName();
  }
}
