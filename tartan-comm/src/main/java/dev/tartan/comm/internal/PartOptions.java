package dev.tartan.comm.internal;

import static java.util.Objects.requireNonNull;

import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the caller said of one side of an exchange. Nothing is checked until it is used. */
final class PartOptions {
  private final String prefix;
  private final String role;
  private OptionalLong count = OptionalLong.empty();
  private @Nullable Supplier<long[]> counts;
  private @Nullable Supplier<long[]> displacements;

  PartOptions(String prefix, String role) {
    this.prefix = prefix;
    this.role = role;
  }

  void setCount(long rows) {
    count = OptionalLong.of(rows);
    counts = null;
  }

  void setCounts(long[] rows) {
    count = OptionalLong.empty();
    counts = () -> requireNonNull(rows, "the counts are null");
  }

  void setDisplacements(long[] rows) {
    displacements = () -> requireNonNull(rows, "the displacements are null");
  }

  OptionalLong count() {
    return count;
  }

  /** Whether the parts may differ in size. */
  boolean varies() {
    return counts != null;
  }

  boolean hasCounts() {
    return varies() || count.isPresent();
  }

  boolean isBlank() {
    return !hasCounts() && !hasDisplacements();
  }

  boolean hasDisplacements() {
    return displacements != null;
  }

  /** The counts that were given, for this many ends. */
  long[] counts(int ends) {
    long[] given = counts == null ? Parts.repeat(count.orElseThrow(), ends) : counts.get();
    return Parts.checked(prefix + "counts", given, ends, role);
  }

  Parts place(long[] rows) {
    return displacements == null
        ? Parts.packed(rows)
        : new Parts(
            rows, Parts.checked(prefix + "displacements", displacements.get(), rows.length, role));
  }

  /** The parts of an array that is sent. */
  Parts divide(Pattern pattern, long rows, int ends) {
    Parts parts;
    if (pattern.replicates()) {
      if (varies() || hasDisplacements()) {
        throw new IllegalArgumentException(
            "every destination gets the same rows, so counts and displacements do not apply");
      }
      parts = new Parts(hasCounts() ? counts(ends) : Parts.repeat(rows, ends), new long[ends]);
    } else if (hasCounts()) {
      parts = place(counts(ends));
    } else if (pattern == Pattern.SCATTER || ends == 0 || rows % ends == 0) {
      parts = place(Parts.balanced(rows, ends).counts());
    } else {
      throw new IllegalArgumentException(
          "%d rows cannot be shared equally among %d %s; give counts".formatted(rows, ends, role));
    }
    if (parts.end() > rows) {
      throw new IllegalArgumentException(
          "the parts to send need %d rows, but the data has %d".formatted(parts.end(), rows));
    }
    return parts;
  }
}
