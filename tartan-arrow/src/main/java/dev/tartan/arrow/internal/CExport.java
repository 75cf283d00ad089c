package dev.tartan.arrow.internal;

import static dev.tartan.arrow.internal.CStruct.ARRAY;
import static dev.tartan.arrow.internal.CStruct.SCHEMA;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.array.NdArray;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Fills the structs of the C data interface. Each has memory and a release of its own, since a
 * consumer may move a child out and release its parent.
 */
public final class CExport {
  private static final long NULLABLE = 2;
  private static final long RELEASE_ARRAY = stubFor(ARRAY);
  private static final long RELEASE_SCHEMA = stubFor(SCHEMA);
  private static final AtomicLong KEYS = new AtomicLong();

  /** By the structs' private_data. */
  private static final Map<Long, Owned> UNRELEASED = new ConcurrentHashMap<>();

  /** What a struct points to, kept from the collector, and what ends with the struct. */
  private record Owned(Arena memory, Runnable release) {}

  private CExport() {}

  public static void export(NdArray source, MemorySegment array, MemorySegment schema) {
    Field field = ColumnType.fieldFor("", source.dtype(), source.shape());
    MemorySegment arrayStruct = ARRAY.at(array).fill((byte) 0);
    MemorySegment schemaStruct = SCHEMA.at(schema).fill((byte) 0);
    fillArray(arrayStruct, source, source.ndim() > 1);
    fillSchema(schemaStruct, field, Element.of(source.dtype()));
  }

  private static void fillArray(MemorySegment struct, NdArray source, boolean isList) {
    Arena memory = Arena.ofAuto();
    MemorySegment buffers = memory.allocate(JAVA_LONG, 2);
    ARRAY.set(struct, "length", isList ? source.extent(0) : source.size());
    ARRAY.set(struct, "n_buffers", isList ? 1 : 2);
    ARRAY.set(struct, "buffers", buffers.address());
    if (isList) {
      MemorySegment child = addChild(ARRAY, struct, memory);
      fillArray(child, source, false);
      finish(ARRAY, struct, RELEASE_ARRAY, new Owned(memory, () -> ARRAY.release(child)));
    } else {
      Loan loan = Loan.of(source);
      buffers.setAtIndex(JAVA_LONG, 1, loan.address());
      finish(ARRAY, struct, RELEASE_ARRAY, new Owned(memory, loan.pin()::close));
    }
  }

  private static void fillSchema(MemorySegment struct, Field field, Element element) {
    Arena memory = Arena.ofAuto();
    String format = element.format;
    Runnable release = () -> {};
    if (field.getType() instanceof ArrowType.FixedSizeList list) {
      format = "+w:" + list.getListSize();
      MemorySegment child = addChild(SCHEMA, struct, memory);
      fillSchema(child, field.getChildren().getFirst(), element);
      release = () -> SCHEMA.release(child);
    }
    SCHEMA.set(struct, "format", memory.allocateFrom(format).address());
    SCHEMA.set(struct, "name", memory.allocateFrom(field.getName()).address());
    SCHEMA.set(struct, "flags", NULLABLE);
    if (!field.getMetadata().isEmpty()) {
      byte[] metadata = encode(field.getMetadata());
      SCHEMA.set(struct, "metadata", memory.allocateFrom(JAVA_BYTE, metadata).address());
    }
    finish(SCHEMA, struct, RELEASE_SCHEMA, new Owned(memory, release));
  }

  private static byte[] encode(Map<String, String> metadata) {
    List<byte[]> texts =
        metadata.entrySet().stream()
            .flatMap(pair -> Stream.of(pair.getKey(), pair.getValue()))
            .map(text -> text.getBytes(UTF_8))
            .toList();
    int size = Integer.BYTES + texts.stream().mapToInt(text -> Integer.BYTES + text.length).sum();
    byte[] encoded = new byte[size];
    ByteBuffer out =
        ByteBuffer.wrap(encoded).order(ByteOrder.nativeOrder()).putInt(metadata.size());
    texts.forEach(text -> out.putInt(text.length).put(text));
    return encoded;
  }

  private static MemorySegment addChild(CStruct kind, MemorySegment struct, Arena memory) {
    MemorySegment child = kind.allocate(memory);
    kind.set(struct, "n_children", 1);
    kind.set(struct, "children", memory.allocateFrom(JAVA_LONG, child.address()).address());
    return child;
  }

  private static void finish(CStruct kind, MemorySegment struct, long release, Owned owned) {
    long key = KEYS.incrementAndGet();
    UNRELEASED.put(key, owned);
    kind.set(struct, "private_data", key);
    kind.set(struct, "release", release);
  }

  /** Runs on any of the consumer's threads, and must not throw. */
  @SuppressWarnings("UnusedMethod") // The stubs call it.
  private static void release(CStruct kind, MemorySegment address) {
    MemorySegment struct = kind.at(address);
    Owned owned = UNRELEASED.remove(kind.get(struct, "private_data"));
    kind.set(struct, "release", 0);
    if (owned != null) {
      owned.release.run();
    }
  }

  private static long stubFor(CStruct kind) {
    try {
      MethodType type = MethodType.methodType(void.class, CStruct.class, MemorySegment.class);
      MethodHandle release = MethodHandles.lookup().findStatic(CExport.class, "release", type);
      return Linker.nativeLinker()
          .upcallStub(release.bindTo(kind), CStruct.RELEASE, Arena.global())
          .address();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
