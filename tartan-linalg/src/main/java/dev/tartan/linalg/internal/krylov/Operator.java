package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

/** A linear map between {@link Space}s. Applying it is collective. */
public interface Operator {
  /** Returns the image, which may be {@code x} itself and must not be written. */
  Strided apply(Strided x);

  /** As {@link #apply}, in double precision if the operator can work in that. */
  default Strided applyPrecisely(Strided x) {
    return apply(x);
  }

  /** Writes the image of each row to that row of {@code images}. */
  default void applyToRows(Strided rows, Strided images) {
    for (long i = 0; i < rows.extent(0); i++) {
      try (MemoryScope _ = MemoryScope.open()) {
        images.select(0, i).copyFrom(apply(rows.select(0, i)));
      }
    }
  }

  /** Returns the vector that the operator multiplies by, if that is known to be all it does. */
  default @Nullable Strided diagonal() {
    return null;
  }
}
