package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import java.util.ArrayList;
import java.util.List;

/**
 * A box of a contraction, flattened to two loops: output {@code i} lies at byte {@code outC[i]},
 * and its term {@code k} at {@code outA[i] + sumA[k]} and {@code outB[i] + sumB[k]}.
 */
public final class OffsetTables {
  public final long[] outA;
  public final long[] outB;
  public final long[] outC;
  public final long[] sumA;
  public final long[] sumB;

  OffsetTables(List<Axis> box) {
    List<Axis> kept = new ArrayList<>(box.size());
    List<Axis> summed = new ArrayList<>(box.size());
    for (Axis axis : box) {
      (axis.c() == 0 ? summed : kept).add(axis);
    }
    outA = Nests.offsets(kept, Role.A);
    outB = Nests.offsets(kept, Role.B);
    outC = Nests.offsets(kept, Role.C);
    sumA = Nests.offsets(summed, Role.A);
    sumB = Nests.offsets(summed, Role.B);
  }
}
