package dev.tartan.arrow;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.arrow.internal.CExport;
import dev.tartan.arrow.internal.CImport;
import dev.tartan.arrow.internal.CStruct;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Exchanges arrays with any library in this process through Arrow's C data interface. Nothing here
 * communicates. A struct is given as its segment, or as a bare address of length 0.
 */
public final class ArrowCData {
  private ArrowCData() {}

  /** Allocates an empty {@code struct ArrowArray}. */
  public static MemorySegment allocateArrayStruct(Arena arena) {
    return CStruct.ARRAY.allocate(arena);
  }

  /** Allocates an empty {@code struct ArrowSchema}. */
  public static MemorySegment allocateSchemaStruct(Arena arena) {
    return CStruct.SCHEMA.allocate(arena);
  }

  /**
   * Takes over a pair of filled structs, even if it then fails, and returns their values as a
   * read-only array. That is a view if the data has no nulls, is aligned and has one of Tartan's
   * types; the producer's memory is then released when {@code arena} closes. Otherwise it is a
   * copy, and the memory is released now.
   *
   * @param arena any arena but a confined one
   * @throws IllegalArgumentException if the data holds no numbers, or integers and a null; among
   *     floating-point numbers a null becomes NaN
   */
  public static NdArray importArray(MemorySegment array, MemorySegment schema, Arena arena) {
    return CImport.toArray(array, schema, null, arena);
  }

  /**
   * As {@link #importArray(MemorySegment, MemorySegment, Arena)}, cast to a type. If that type has
   * NaN, any null becomes NaN.
   */
  public static NdArray importArray(
      MemorySegment array, MemorySegment schema, DType dtype, Arena arena) {
    return CImport.toArray(array, schema, requireNonNull(dtype, "dtype"), arena);
  }

  /**
   * Fills a pair of structs, which their consumer must release. They share the memory of a
   * contiguous array unless that is BOOL, and keep the memory even past its scope.
   *
   * @throws IllegalArgumentException if the array is complex or has no axis
   */
  public static void exportArray(NdArray source, MemorySegment array, MemorySegment schema) {
    CExport.export(source, array, schema);
  }
}
