package dev.tartan.arrow.internal;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.ForeignAllocation;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Shares memory with Arrow's Java vectors. */
public final class Vectors {
  private Vectors() {}

  public static NdArray toArray(FieldVector vector, @Nullable DType dtype, Arena arena) {
    ColumnType type = ColumnType.of(vector.getField());
    long rows = vector.getValueCount();
    List<Chunk.Level> levels = new ArrayList<>();
    FieldVector inner = storage(vector);
    while (true) {
      if (inner.getValueCount() < rows * type.slotsPerRow(levels.size())) {
        throw new IllegalArgumentException(type + " lacks values; call its setValueCount");
      }
      levels.add(new Chunk.Level(segmentOf(inner.getValidityBuffer()), 0));
      if (!(inner instanceof FixedSizeListVector list)) {
        break;
      }
      inner = storage(list.getDataVector());
    }
    Chunk chunk = new Chunk(type, rows, levels, segmentOf(inner.getDataBuffer()));
    ReferenceManager owner = inner.getDataBuffer().getReferenceManager();
    owner.retain();
    return chunk.toArray(dtype, arena, owner::release);
  }

  private static FieldVector storage(FieldVector vector) {
    return vector instanceof ExtensionTypeVector<?> extension
        ? extension.getUnderlyingVector()
        : vector;
  }

  private static MemorySegment segmentOf(ArrowBuf buffer) {
    return MemorySegment.ofAddress(buffer.memoryAddress()).reinterpret(buffer.capacity());
  }

  public static FieldVector toVector(NdArray array, String name, BufferAllocator allocator) {
    Field field = ColumnType.fieldFor(name, array.dtype(), array.shape());
    if (Math.max(array.size(), array.extent(0)) > Integer.MAX_VALUE) {
      throw new Unconvertible(array + " is too long for one vector; pass slices of its rows");
    }
    FieldVector vector = field.createVector(allocator);
    try (ArrowBuf values = lend(array, allocator)) {
      // With no nulls and no bitmap, Arrow makes the bitmap.
      ArrowBuf allValid = allocator.getEmpty();
      FieldVector numbers = vector;
      if (vector instanceof FixedSizeListVector list) {
        list.loadFieldBuffers(new ArrowFieldNode(array.extent(0), 0), List.of(allValid));
        numbers = list.getDataVector();
      }
      numbers.loadFieldBuffers(new ArrowFieldNode(array.size(), 0), List.of(allValid, values));
      return vector;
    } catch (RuntimeException failure) {
      vector.close();
      throw failure;
    }
  }

  private static ArrowBuf lend(NdArray array, BufferAllocator allocator) {
    Loan loan = Loan.of(array);
    try {
      return allocator.wrapForeignAllocation(
          new ForeignAllocation(loan.bytes(), loan.address()) {
            @Override
            protected void release0() {
              loan.pin().close();
            }
          });
    } catch (RuntimeException failure) {
      loan.pin().close();
      throw failure;
    }
  }
}
