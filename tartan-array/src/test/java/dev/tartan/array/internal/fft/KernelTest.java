package dev.tartan.array.internal.fft;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.simd.SimdLaneLoops;
import dev.tartan.testkit.Prerequisite;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Either form of a loop may run at any time, so they must agree to the bit. */
public final class KernelTest {
  @Test
  void simdLoopsGiveTheBitsOfTheScalarOnes() {
    Prerequisite.require(Simd.AVAILABLE, "the SIMD kernels did not load");
    checkAll();
  }

  /** Also run in JVMs with other vector widths. */
  public static void checkAll() {
    for (Kernel kernel : Kernel.values()) {
      double[] input = new Random(1).doubles(Kernel.EXERCISED_SLOTS * Lanes.SLOT, -1, 1).toArray();
      input[3] = Double.POSITIVE_INFINITY;
      input[20] = -0.0;
      double[] scalar = input.clone();
      double[] simd = input.clone();
      kernel.exercise(new ScalarLaneLoops()).accept(scalar);
      kernel.exercise(SimdLaneLoops.INSTANCE).accept(simd);
      assertFalse(Arrays.equals(input, scalar), kernel.name());
      assertArrayEquals(scalar, simd, kernel.name());
    }
  }
}
