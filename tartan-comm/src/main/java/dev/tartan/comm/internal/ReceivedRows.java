package dev.tartan.comm.internal;

import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Received;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The result of an exchange. */
public final class ReceivedRows<A> implements Received<A> {
  private final A data;
  private final int[] sources;
  private final Parts parts;
  private final long @Nullable [] sentShape;

  /** Takes the shape that the parts' rows make up, if the data has been given another. */
  ReceivedRows(A data, int[] sources, Parts parts, long @Nullable [] sentShape) {
    this.sentShape = sentShape;
    this.data = data;
    this.sources = sources;
    this.parts = parts;
  }

  @Override
  public A data() {
    return data;
  }

  @Override
  public int[] sources() {
    return sources.clone();
  }

  @Override
  public long[] counts() {
    return parts.counts().clone();
  }

  @Override
  public long[] displacements() {
    return parts.starts().clone();
  }

  @Override
  @SuppressWarnings("unchecked")
  public A part(int index) {
    long start = parts.starts()[Objects.checkIndex(index, sources.length)];
    long count = parts.counts()[index];
    if (data instanceof Strided array) {
      return (A)
          (sentShape == null ? array : array.reshape(sentShape)).slice(0, start, start + count);
    }
    Object part = Array.newInstance(data.getClass().componentType(), (int) count);
    System.arraycopy(data, (int) start, part, 0, (int) count);
    return (A) part;
  }

  @Override
  public String toString() {
    return "Received(%s rows from ranks %s)"
        .formatted(Arrays.toString(parts.counts()), Arrays.toString(sources));
  }
}
