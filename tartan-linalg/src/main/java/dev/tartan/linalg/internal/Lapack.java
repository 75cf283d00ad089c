package dev.tartan.linalg.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.tartan.array.DType;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.blas.OpenBlas;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls LAPACKE on column-major FLOAT64 or COMPLEX128 matrices. */
public final class Lapack {
  /** Past this, the workspace of an SVD, about 4n² elements, cannot be counted in 32 bits. */
  private static final long MAX_SHORT_SIDE = 23_000;

  private static final int COLUMN_MAJOR = 102;
  private static final int WORK_MEMORY_ERROR = -1010;
  private static final Map<String, MethodHandle> LINKED = new ConcurrentHashMap<>();

  /** A matrix argument, which stands for its address and its leading dimension. */
  public record Matrix(Strided array) {
    static Matrix empty(DType dtype, long rows, long columns) {
      return new Matrix(Strided.empty(dtype, columns, rows).transpose());
    }

    public static Matrix copyOf(Strided source, DType dtype) {
      return new Matrix(source.transpose().astype(dtype).transpose());
    }

    long rows() {
      return array.extent(0);
    }

    long columns() {
      return array.extent(1);
    }
  }

  private Lapack() {}

  public static void requireFits(long rows, long columns, String operation) {
    if (Math.min(rows, columns) > MAX_SHORT_SIDE
        || (double) rows * (double) columns > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          ("%s would put a %d x %d matrix on one rank, which is too large: LAPACK takes at most"
                  + " %d along the shorter side, and fewer than 2^31 elements")
              .formatted(operation, rows, columns, MAX_SHORT_SIDE));
    }
  }

  /** LAPACKE counts a complex SVD's real workspace in 32 bits, and overruns it if that wraps. */
  static void requireComplexSvdFits(long rows, long columns) {
    long shorter = Math.min(rows, columns);
    if (shorter * Math.max(5 * shorter + 7, 2 * (rows + columns) + 1) > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a complex %d x %d matrix is too large for LAPACK's SVD, whose workspace would pass 2^31 elements"
              .formatted(rows, columns));
    }
  }

  /**
   * Calls the routine for a type, and returns its {@code info}, which is not negative.
   *
   * @param routine the name without its type letter; {@code real/complex} where they differ
   * @param arguments all but the layout: characters, longs, doubles, vectors and matrices
   */
  static int call(DType dtype, String routine, Object... arguments) {
    int slash = routine.indexOf('/');
    String name =
        dtype.isComplex()
            ? "LAPACKE_z" + routine.substring(slash + 1)
            : "LAPACKE_d" + (slash < 0 ? routine : routine.substring(0, slash));
    List<Object> values = new ArrayList<>(List.of(COLUMN_MAJOR));
    for (Object argument : arguments) {
      switch (argument) {
        case Character letter -> values.add((byte) letter.charValue());
        case Long count -> values.add(Math.toIntExact(count));
        case Strided vector -> values.add(MemorySegment.ofAddress(vector.address()));
        case Matrix matrix -> {
          values.add(MemorySegment.ofAddress(matrix.array().address()));
          values.add(Math.toIntExact(Math.max(1, matrix.rows())));
        }
        default -> values.add((Double) argument);
      }
    }
    MethodHandle function =
        LINKED.computeIfAbsent(name, _ -> OpenBlas.function(name, signature(values)));
    int info;
    try (var _ = OpenBlas.takeTurn()) {
      info = (int) function.invokeWithArguments(values);
    } catch (Throwable e) {
      throw new IllegalStateException(name + " failed", e);
    } finally {
      Reference.reachabilityFence(arguments);
    }
    if (info == WORK_MEMORY_ERROR) {
      throw new OutOfNativeMemoryException(
          "the operating system refused " + name + " its workspace");
    }
    if (info < 0) {
      throw new IllegalArgumentException(
          "the matrix overflows double precision: " + name + " refused argument " + -info);
    }
    return info;
  }

  private static FunctionDescriptor signature(List<Object> values) {
    return FunctionDescriptor.of(
        JAVA_INT, values.stream().map(Lapack::layoutOf).toArray(MemoryLayout[]::new));
  }

  private static MemoryLayout layoutOf(Object value) {
    return switch (value) {
      case Byte _ -> JAVA_BYTE;
      case Integer _ -> JAVA_INT;
      case Double _ -> JAVA_DOUBLE;
      default -> ADDRESS;
    };
  }
}
