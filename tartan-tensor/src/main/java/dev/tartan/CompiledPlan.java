package dev.tartan;

import dev.tartan.internal.trace.Report;

/**
 * What one step of a {@link Compiled} function does. It prints a line for each loop, call and
 * exchange. What depends on the elements is not counted: sparse tensors, and the traffic and
 * scratch inside calls such as {@code sort}. Nothing here is collective.
 */
public final class CompiledPlan {
  private final Report report;

  CompiledPlan(Report report) {
    this.report = report;
  }

  /** Returns the number of fused loops. */
  public int loops() {
    return report.loops();
  }

  /** Returns the number of times that ranks exchange data. */
  public int exchanges() {
    return report.exchanges();
  }

  /** Returns the bytes that the busiest rank receives. */
  public long maxBytesReceivedPerRank() {
    return report.bytesReceived();
  }

  /** Returns the most memory that a rank uses beyond the inputs, the results included. */
  public long peakBytesPerRank() {
    return report.peakBytes();
  }

  @Override
  public String toString() {
    return report.text();
  }
}
