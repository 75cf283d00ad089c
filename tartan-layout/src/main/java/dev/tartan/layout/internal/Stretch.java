package dev.tartan.layout.internal;

/**
 * Local indices along one axis that pass from one shard to another: {@code repeats} runs of {@code
 * length} indices each. On either side, index i of run r is {@code start + r * period + i * step}.
 */
public record Stretch(long repeats, long length, Side source, Side target) {
  /** Where a stretch lies in one shard. */
  public record Side(long start, long period, long step) {}

  /** The number of indices. */
  public long size() {
    return repeats * length;
  }
}
