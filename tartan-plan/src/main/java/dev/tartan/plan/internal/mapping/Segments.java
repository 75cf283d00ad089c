package dev.tartan.plan.internal.mapping;

import dev.tartan.layout.Placement;
import dev.tartan.plan.internal.sequence.Product;
import dev.tartan.plan.internal.sequence.Term;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Lets ranks share the long sums of a small result in reproducible mode. One summed label is cut
 * into segments that follow from the whole product's extents. Each segment is summed on one rank,
 * and the segments' sums are added in bins, where no order shows.
 *
 * @param length the indices in each segment but the last
 */
public record Segments(int label, long length) {
  private static final double LEAST_TERMS = 1 << 12;
  private static final double TERMS_PER_SEGMENT = 1 << 10;
  private static final double WORK_PER_SEGMENT = 1 << 15;
  private static final double MOST_SEGMENTS = 1 << 10;
  private static final double MOST_PARTIAL_SUMS = 1 << 20;
  private static final double LARGEST_DENSE_RESULT = 1 << 14;
  private static final double LARGEST_SPARSE_RESULT = 1 << 6;

  /** The segments of a product, or null if its sums are short or there are many to share out. */
  public static @Nullable Segments of(Equation equation, Product product) {
    Labels summed =
        product
            .summed()
            .filter(l -> product.inputs().stream().noneMatch(t -> t.labels().repeats(l)));
    double results = equation.size(product.output());
    if (summed.count() == 0
        || results == 0
        || product.sparseOutput()
        || product.pattern() != null) {
      return null;
    }
    if (!product.drivers().isEmpty()) {
      return ofSparse(equation, product.drivers().getFirst(), summed, results);
    }
    double terms = equation.size(product.summed());
    if (terms < LEAST_TERMS || results > LARGEST_DENSE_RESULT) {
      return null;
    }
    int longest =
        summed.stream()
            .reduce((x, y) -> equation.extent(y) > equation.extent(x) ? y : x)
            .orElseThrow();
    double count =
        Math.clamp(
            terms / Math.max(TERMS_PER_SEGMENT, WORK_PER_SEGMENT / results),
            1,
            Math.min(MOST_SEGMENTS, MOST_PARTIAL_SUMS / results));
    return new Segments(longest, Math.ceilDiv(equation.extent(longest), (long) count));
  }

  /** Each index is a segment, as slicing a sparse block costs a pass over its entries. */
  private static @Nullable Segments ofSparse(
      Equation equation, Term driver, Labels summed, double results) {
    Labels walked = driver.labels().filter(summed::contains);
    double entries = equation.size(driver.labels()) * driver.density();
    boolean pays =
        walked.count() > 0
            && entries >= LEAST_TERMS
            && results <= LARGEST_SPARSE_RESULT
            && results * (double) equation.extent(walked.get(0)) <= 4 * entries;
    return pays ? new Segments(walked.get(0), 1) : null;
  }

  /** The mapping with its cuts of the label moved to the ends of segments. */
  public Mapping aligning(Mapping mapping) {
    Placement cut = mapping.cuts().get(label);
    if (cut == null || length == 1) {
      return mapping;
    }
    long[] ends =
        Placement.blocks(mapping.mesh(), count(cut.extent()), cut.meshAxes()).boundaries();
    Arrays.setAll(ends, part -> Math.min(cut.extent(), ends[part] * length));
    return mapping.with(label, Placement.blocks(mapping.mesh(), ends, cut.meshAxes()));
  }

  /** The segments in so many indices. */
  public long count(long indices) {
    return Math.ceilDiv(indices, length);
  }
}
