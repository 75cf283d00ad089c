package dev.tartan.io.internal;

import dev.tartan.Tensor;

/** An array that was found in a container, and can be read while that is open. */
public interface Member {
  /** Collective. */
  Tensor read(FileJob job);
}
