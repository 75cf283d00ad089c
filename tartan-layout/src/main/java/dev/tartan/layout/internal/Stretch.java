package dev.tartan.layout.internal;

import java.util.ArrayList;
import java.util.List;

/**
 * Local indices along one axis that pass from one shard to another: {@code repeats} runs of {@code
 * length} indices each. On either side, index i of run r is {@code start + r * period + i * step}.
 */
public record Stretch(long repeats, long length, Side source, Side target) {
  /** Where a stretch lies in one shard. */
  public record Side(long start, long period, long step) {
    private Side from(long run, long index) {
      return new Side(start + run * period + index * step, period, step);
    }
  }

  /** The number of indices. */
  public long size() {
    return repeats * length;
  }

  /** The same indices as stretches of at most so many runs of at most this length. */
  List<Stretch> cut(long maxRepeats, long maxLength) {
    List<Stretch> parts = new ArrayList<>();
    for (long run = 0; run < repeats; run += maxRepeats) {
      for (long index = 0; index < length; index += maxLength) {
        parts.add(
            new Stretch(
                Math.min(maxRepeats, repeats - run),
                Math.min(maxLength, length - index),
                source.from(run, index),
                target.from(run, index)));
      }
    }
    return parts;
  }
}
