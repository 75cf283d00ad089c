package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.reduce.ReproducibleSum;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Labels that the sparse operand lacks, and that the same dense operands carry. They are looped
 * over as one.
 *
 * @param extents the extent of each label
 * @param carriers the numbers of the dense operands that have them
 * @param inOutput whether they are kept, rather than summed over
 */
@SuppressWarnings("ArrayRecordComponent") // These are neither compared nor changed.
record FreeLabels(int[] labels, long[] extents, BitSet carriers, boolean inOutput) {
  /** The loop of one step that stands in when there are no free labels. */
  static final FreeLabels NONE = new FreeLabels(new int[0], new long[0], new BitSet(), false);

  private record Role(BitSet carriers, boolean inOutput) {}

  /** The free labels of a product, in groups from the outermost loop to the innermost. */
  static List<FreeLabels> of(Term.Sparse sparse, List<Term.Dense> dense, int[] output) {
    Map<Role, FreeLabels> groups = new LinkedHashMap<>();
    int[] all = AxisLists.union(output, SparseContraction.labelsOf(dense));
    for (int label : AxisLists.without(all, sparse.labels())) {
      BitSet carriers = new BitSet();
      long extent = 0;
      for (int d = 0; d < dense.size(); d++) {
        int axis = AxisLists.indexOf(dense.get(d).labels(), label);
        if (axis >= 0) {
          carriers.set(d);
          extent = dense.get(d).shape()[axis];
        }
      }
      boolean inOutput = AxisLists.indexOf(output, label) >= 0;
      groups.merge(
          new Role(carriers, inOutput),
          new FreeLabels(new int[] {label}, new long[] {extent}, carriers, inOutput),
          FreeLabels::followedBy);
    }
    List<FreeLabels> loops = new ArrayList<>(groups.values());
    // A shard's extents depend on the ranks, so in reproducible mode they decide nothing.
    loops.sort(
        ReproducibleSum.isEnabled()
            ? Comparator.comparing(FreeLabels::inOutput)
            : Comparator.comparingLong(FreeLabels::size));
    return loops;
  }

  /** The number of steps of the loop. */
  long size() {
    return AxisLists.product(extents);
  }

  private FreeLabels followedBy(FreeLabels next) {
    return new FreeLabels(
        AxisLists.union(labels, next.labels),
        AxisLists.join(extents, next.extents),
        carriers,
        inOutput);
  }
}
