package dev.tartan.internal.exec.dense;

import dev.tartan.array.internal.Strided;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Some elements of a message, as the sender or the receiver sees them.
 *
 * @param size the number of elements
 * @param place where they lie, if that is a view; a contiguous one needs no scratch
 * @param handler packs them into a flat array, or takes them out of one
 */
record Parcel(long size, @Nullable Strided place, Consumer<Strided> handler) {
  static Parcel leaving(Strided window) {
    return new Parcel(window.size(), window, flat -> flat.reshape(window.shape()).copyFrom(window));
  }

  static Parcel arriving(Strided window) {
    return new Parcel(window.size(), window, flat -> window.copyFrom(flat.reshape(window.shape())));
  }
}
