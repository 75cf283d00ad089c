package dev.tartan.array.internal.simd;

import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.MAX;
import static jdk.incubator.vector.VectorOperators.MIN;
import static jdk.incubator.vector.VectorOperators.MUL;

import dev.tartan.array.DType;
import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.sparse.RunLoops;
import dev.tartan.array.internal.sparse.Scalar;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import jdk.incubator.vector.VectorOperators.Associative;
import jdk.incubator.vector.VectorShape;
import org.jspecify.annotations.Nullable;

/** Finds the SIMD loops for a sparse operand times dense runs. They never accumulate. */
public final class SparseLanes {
  private static final int MOST_FACTORS = 3;
  private static final int NARROWEST_BYTES = 16;

  private static final Map<DType, ClassClones<RunLoops>> LOOPS =
      Map.of(
          DType.INT32, clones(IntSparseLanes.class),
          DType.INT64, clones(LongSparseLanes.class),
          DType.FLOAT32, clones(FloatSparseLanes.class),
          DType.FLOAT64, clones(DoubleSparseLanes.class));

  private SparseLanes() {}

  private static ClassClones<RunLoops> clones(Class<? extends RunLoops> loopClass) {
    return new ClassClones<>(MethodHandles.lookup(), loopClass, RunLoops.class);
  }

  /** The loops with the widest vectors that fit a run, or null if the scalar loops must serve. */
  public static @Nullable RunLoops find(
      SemiringOps.Kind kind, Scalar zero, int factors, long length) {
    DType dtype = zero.dtype();
    ClassClones<RunLoops> loops = LOOPS.get(dtype);
    List<Associative> operators = operators(kind, dtype);
    long bytes = Math.min(Simd.VECTOR_BYTES, Long.highestOneBit(length * dtype.byteSize()));
    if (loops == null || operators.isEmpty() || factors > MOST_FACTORS || bytes < NARROWEST_BYTES) {
      return null;
    }
    Number identity = dtype.isFloating() ? (Number) zero.real() : (Number) zero.integer();
    VectorShape shape = VectorShape.forBitSize((int) bytes * Byte.SIZE);
    return loops.with(operators.get(0), operators.get(1), identity, factors, shape);
  }

  /** Addition and multiplication, unless integers would have to saturate. */
  private static List<Associative> operators(SemiringOps.Kind kind, DType dtype) {
    return switch (kind) {
      case PLUS_TIMES -> List.of(ADD, MUL);
      case MAX_MIN -> List.of(MAX, MIN);
      case MIN_PLUS -> dtype.isFloating() ? List.of(MIN, ADD) : List.of();
      case MAX_PLUS -> dtype.isFloating() ? List.of(MAX, ADD) : List.of();
      case MAX_TIMES -> dtype.isFloating() ? List.of(MAX, MUL) : List.of();
      case OR_AND, USER_DOUBLE, USER_LONG -> List.of();
    };
  }
}
