package dev.tartan.arrow;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.arrow.Pyarrow.assertSame;
import static dev.tartan.arrow.Pyarrow.numbers;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.testkit.Subprocess;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArrowCDataTest {
  /** Runs Python inside a JVM, so that pyarrow and Tartan exchange real pointers. */
  static final class WithPython {
    static final MemorySegment ARRAY = ArrowCData.allocateArrayStruct(Arena.global());
    static final MemorySegment SCHEMA = ArrowCData.allocateSchemaStruct(Arena.global());
    static final String STRUCTS = "(" + ARRAY.address() + ", " + SCHEMA.address() + ")";
    static SymbolLookup python;

    public static void main(String[] args) throws Throwable {
      python = SymbolLookup.libraryLookup(args[0], Arena.global());
      Linker.nativeLinker()
          .downcallHandle(
              python.findOrThrow("Py_InitializeEx"), FunctionDescriptor.ofVoid(JAVA_INT))
          .invokeExact(0);
      run("from arrow_peer import *\nfound = columns(23)");
      for (var column : Pyarrow.columns().entrySet()) {
        for (int skip : new int[] {0, 3, 23}) {
          run("found['%s'][%d:]._export_to_c%s".formatted(column.getKey(), skip, STRUCTS));
          try (Arena arena = Arena.ofShared()) {
            NdArray got = ArrowCData.importArray(ARRAY, SCHEMA, arena);
            assertSame(column.getValue().slice(0, skip, 23), got, column.getKey());
          }
        }
      }
      for (String name : List.of("text", "codes", "ragged", "gaps")) {
        run("found['%s']._export_to_c%s".formatted(name, STRUCTS));
        assertThrows(
            IllegalArgumentException.class,
            () -> ArrowCData.importArray(ARRAY, SCHEMA, Arena.ofAuto()));
      }
      run("found['gaps'][1:]._export_to_c" + STRUCTS);
      NdArray gaps = ArrowCData.importArray(ARRAY, SCHEMA, FLOAT64, Arena.ofAuto());
      assertSame(Pyarrow.gaps().slice(0, 1, 23), gaps, "gaps");
      run("del found\nassert pa.total_allocated_bytes() == 0");

      run("pa.array([1.5] * 1000)._export_to_c" + STRUCTS);
      try (Arena arena = Arena.ofShared()) {
        assertEquals(1.5, ArrowCData.importArray(ARRAY, SCHEMA, arena).getDouble(999));
        run("assert pa.total_allocated_bytes() >= 8000");
      }
      run("assert pa.total_allocated_bytes() == 0");

      for (DType dtype : Pyarrow.REAL_TYPES) {
        for (long[] shape : new long[][] {{13}, {0}, {5, 3}, {3, 2, 4}}) {
          ArrowCData.exportArray(numbers(dtype, shape), ARRAY, SCHEMA);
          run(
              "expect(pa.Array._import_from_c%s, '%s', %s)"
                  .formatted(STRUCTS, dtype.numpyName(), Arrays.toString(shape)));
        }
      }
      try (Arena arena = Arena.ofShared()) {
        MemorySegment memory = arena.allocate(48, 8);
        ArrowCData.exportArray(NdArray.wrap(memory, FLOAT64, 2, 3), ARRAY, SCHEMA);
        run("held = pa.Array._import_from_c" + STRUCTS);
        run("assert held.values.buffers()[1].address == " + memory.address());
        assertThrows(IllegalStateException.class, arena::close);
        run("del held");
      }
    }

    static void run(String code) throws Throwable {
      var call =
          Linker.nativeLinker()
              .downcallHandle(
                  python.findOrThrow("PyRun_SimpleString"),
                  FunctionDescriptor.of(JAVA_INT, ADDRESS));
      assertEquals(0, (int) call.invokeExact(Arena.ofAuto().allocateFrom(code)), code);
    }
  }

  @Test
  void pyarrowAndTartanExchangeArraysAndReleaseThem() {
    Pyarrow.require();
    // Extension modules look for Python's symbols, and its newer C++ library, in the process.
    String python = Pyarrow.HOME.resolve("lib/libpython3.13.so").toString();
    Subprocess.java(List.of("-XX:TieredStopAtLevel=1"), WithPython.class, python)
        .environment(
            Map.of(
                "LD_PRELOAD",
                python + ":" + Pyarrow.HOME.resolve("lib/libstdc++.so.6"),
                "PYTHONHOME",
                Pyarrow.HOME.toString(),
                "PYTHONPATH",
                Pyarrow.SCRIPT.getParent().toString(),
                "PYTHONDONTWRITEBYTECODE",
                "1"))
        .run()
        .succeeded();
  }

  @Test
  void structsAreConsumedOnce() {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment array = ArrowCData.allocateArrayStruct(arena);
      MemorySegment schema = ArrowCData.allocateSchemaStruct(arena);
      NdArray source = numbers(FLOAT64, 4, 3, 2);
      ArrowCData.exportArray(source, MemorySegment.ofAddress(array.address()), schema);
      NdArray back = ArrowCData.importArray(array, schema, arena);
      assertSame(source, back, "back");
      assertEquals(source.asSegment().address(), back.asSegment().address());
      var refusal =
          assertThrows(
              IllegalArgumentException.class, () -> ArrowCData.importArray(array, schema, arena));
      assertTrue(refusal.getMessage().contains("released"));
      assertThrows(
          IllegalArgumentException.class,
          () -> ArrowCData.exportArray(source, MemorySegment.NULL, schema));
    }
  }
}
