package dev.tartan.catalogue;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.Types;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import java.util.List;
import java.util.SplittableRandom;

/** Seeded operands of one type, made of the values at which arithmetic goes wrong. */
public final class SpecialValues {
  private static final double INF = Double.POSITIVE_INFINITY;

  /** A dense tensor, and a sparse one with the same values. */
  public record Twins(Tensor dense, Tensor sparse) {}

  private final DType dtype;
  private final NdArray pool;

  public SpecialValues(DType dtype) {
    this.dtype = dtype;
    this.pool = pool(dtype);
  }

  /** No few of the finite values add up to 0, which would leave only the rounding error. */
  private static NdArray pool(DType dtype) {
    if (dtype == DType.BOOL) {
      return NdArray.of(new boolean[] {false, true});
    }
    if (dtype.isInteger()) {
      Types.IntegerInfo limits = Types.iinfo(dtype);
      return NdArray.of(new long[] {0, limits.max(), limits.min(), 1, -1, 2, 3}).astype(dtype);
    }
    double big = dtype.realType() == DType.FLOAT32 ? 1e30 : 1e200;
    return NdArray.of(
            new double[] {0, Double.NaN, INF, -INF, big, 1 / big, -0.0, 1, -Math.E * big, -Math.PI})
        .astype(dtype.realType());
  }

  /** How many different fills there are; fill 0 is zero. */
  public int fills() {
    return (int) pool.size();
  }

  /**
   * Makes an operand whose elements are mostly the fill, and else a few other values, so that not
   * every sum is NaN. Collective.
   */
  public Twins make(
      Operand operand,
      int fill,
      Spread spread,
      int position,
      World world,
      SplittableRandom random) {
    NdArray whole = operand.ordinary(dtype, position);
    if (operand.takesAnyValues()) {
      whole = NdArray.zeros(dtype, operand.size());
      List<Integer> others = random.ints(3, 0, fills()).boxed().toList();
      double density = random.nextDouble(0.1, 1.1);
      for (int at = 0; at < operand.size(); at++) {
        boolean stored = random.nextDouble() < density;
        set(whole.real(), at, stored ? others.get(random.nextInt(3)) : fill);
        if (stored && dtype.isComplex() && random.nextBoolean()) {
          set(whole.imag(), at, others.get(random.nextInt(3)));
        }
      }
      whole = whole.reshape(operand.shape());
    }
    Tensor dense = new Setting(dtype, Storage.DENSE, spread).place(whole, position, world);
    double fillValue = operand.takesAnyValues() ? pool.getDouble(fill) : 0;
    // The greatest INT64 is not a double, but infinity stands for it.
    return new Twins(dense, Sparse.fromDense(dense, fillValue == 0x1p63 ? INF : fillValue));
  }

  private void set(NdArray vector, int at, int index) {
    vector.select(0, at).copyFrom(pool.select(0, index));
  }
}
