package dev.tartan.arrow;

import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.arrow.Pyarrow.assertSame;
import static dev.tartan.arrow.Pyarrow.numbers;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Scope;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.UInt4Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrowVectorsTest {
  private final BufferAllocator allocator = new RootAllocator();

  /** Closing throws if a reference was leaked. */
  @AfterEach
  void closeAllocator() {
    allocator.close();
  }

  @Test
  void readsTheVectorsOfPyarrowsColumns(@TempDir Path folder) throws IOException {
    Pyarrow.run(folder, "write", List.of());
    var wanted = Pyarrow.columns();
    try (var reader =
            new ArrowFileReader(Files.newByteChannel(folder.resolve("plain.arrow")), allocator);
        Arena arena = Arena.ofShared()) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      assertTrue(reader.loadNextBatch());
      wanted.replaceAll((_, column) -> column.slice(0, 0, 9));
      var got = new HashMap<String, NdArray>();
      wanted
          .keySet()
          .forEach(name -> got.put(name, ArrowVectors.toArray(batch.getVector(name), arena)));
      assertSame(
          Pyarrow.gaps().slice(0, 0, 9),
          ArrowVectors.toArray(batch.getVector("gaps"), FLOAT64, arena),
          "gaps");
      for (String name : List.of("text", "codes", "ragged", "gaps", "large")) {
        var refusal =
            assertThrows(
                IllegalArgumentException.class,
                () -> ArrowVectors.toArray(batch.getVector(name), arena));
        assertTrue(refusal.getMessage().contains(name), refusal.getMessage());
      }
      assertTrue(reader.loadNextBatch());
      wanted.forEach((name, column) -> assertSame(column, got.get(name), name));
    }
  }

  @Test
  void aViewOutlivesItsVectorAndEndsWithItsArena() {
    NdArray view;
    try (Arena arena = Arena.ofShared()) {
      try (Float8Vector vector = new Float8Vector("x", allocator);
          Arena confined = Arena.ofConfined()) {
        vector.setSafe(0, 1.5);
        vector.setValueCount(1);
        view = ArrowVectors.toArray(vector, arena);
        assertEquals(vector.getDataBufferAddress(), view.asSegment().address());
        assertThrows(IllegalArgumentException.class, () -> ArrowVectors.toArray(vector, confined));
      }
      assertTrue(allocator.getAllocatedMemory() > 0);
      assertArrayEquals(new double[] {1.5}, view.toDoubleArray());
      assertTrue(view.isReadOnly());
    }
    assertThrows(IllegalStateException.class, view::toDoubleArray);
  }

  @Test
  void unsignedNumbersKeepTheirHighBit() {
    try (UInt4Vector vector = new UInt4Vector("x", allocator)) {
      vector.setSafe(0, -1);
      vector.setValueCount(1);
      assertEquals((1L << 32) - 1, ArrowVectors.toArray(vector, Arena.ofAuto()).getLong(0));
    }
  }

  @Test
  void aVectorSharesItsArraysMemoryPastTheScope() {
    FieldVector vector;
    try (Scope _ = World.local().scope()) {
      NdArray array = numbers(FLOAT32, 500, 2);
      vector = ArrowVectors.toVector(array, "x", allocator);
      assertEquals(
          array.asSegment().address(),
          vector.getChildrenFromFields().getFirst().getDataBufferAddress());
    }
    try (vector) {
      NdArray.zeros(FLOAT32, 500, 2).fill(-1);
      assertEquals(List.of(14f, 21f), vector.getObject(1));
      assertEquals(0, vector.getNullCount());
    }
  }

  @Test
  void everyTypeAndLayoutComesBack() {
    for (DType dtype : Pyarrow.REAL_TYPES) {
      for (NdArray array :
          List.of(
              numbers(dtype, 11),
              numbers(dtype, 0),
              numbers(dtype, 0, 3),
              numbers(dtype, 5, 3).transpose(),
              numbers(dtype, 4, 3, 2).slice(0, 1, 3))) {
        try (FieldVector vector = ArrowVectors.toVector(array, "x", allocator);
            Arena arena = Arena.ofShared()) {
          ValueVectorUtility.validate(vector);
          assertSame(array, ArrowVectors.toArray(vector, arena), array.toString());
        }
      }
    }
    assertThrows(
        IllegalArgumentException.class,
        () -> ArrowVectors.toVector(NdArray.zeros(BOOL), "x", allocator));
  }
}
