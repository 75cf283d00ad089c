package dev.tartan.array.internal.fuse;

import dev.tartan.array.internal.elementwise.Op;
import org.jspecify.annotations.Nullable;

/**
 * A value that a pass writes to an array.
 *
 * @param fold if present, what combines the value along the pass's folded axes first
 */
record Sink(int value, View target, @Nullable Op fold) {}
