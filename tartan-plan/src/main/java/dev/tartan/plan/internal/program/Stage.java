package dev.tartan.plan.internal.program;

import java.util.List;

/**
 * One part of a step, with its own predicted cost on the rank that it burdens most.
 *
 * @param subject the id of the value that it moves or makes
 * @param peakBytes all that the evaluation has allocated at the height of this stage
 */
public record Stage(
    Kind kind, int subject, double seconds, double bytesReceived, double peakBytes) {

  /** What a stage does. */
  public enum Kind {
    /** Redistributes a tensor, which includes replicating it. */
    MOVE,
    /** Runs the local kernel. */
    CONTRACT,
    /** Adds up partial results. */
    REDUCE,
    /** Puts the product on a diagonal or broadcasts it, and applies the mask. */
    SPREAD,
    /** Adds the scaled addend of {@code plus}. */
    ADD,
    /** Stores a dense result as a sparse one. */
    SPARSIFY
  }

  /** The stage at whose height so many bytes have been asked of the pool. */
  public static Stage of(Kind kind, int subject, double seconds, double received, double asked) {
    // The pool rounds a small array up by at most an eighth, and a large one by far less.
    double peak = asked + Math.min(asked / 8, asked / 32 + (2 << 20));
    return new Stage(kind, subject, seconds, received, peak);
  }

  /** The time of stages that run one after another. */
  public static double seconds(List<Stage> stages) {
    return stages.stream().mapToDouble(Stage::seconds).sum();
  }

  /** Their traffic. */
  public static double bytesReceived(List<Stage> stages) {
    return stages.stream().mapToDouble(Stage::bytesReceived).sum();
  }

  /** Their memory. */
  public static double peakBytes(List<Stage> stages) {
    // A plain loop, since every evaluation asks.
    double peak = 0;
    for (Stage stage : stages) {
      peak = Math.max(peak, stage.peakBytes);
    }
    return peak;
  }
}
