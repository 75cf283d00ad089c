package dev.tartan.io.internal.hdf5;

import dev.tartan.array.internal.Axes;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The shape of a dataset or attribute.
 *
 * @param most how far each axis may grow, or {@link #UNLIMITED}
 * @param isNull whether there is no value, not even a scalar
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Space(long[] shape, long[] most, boolean isNull) {
  static final long UNLIMITED = -1;

  static Space read(Hdf5File file, ByteBuffer message) {
    int version = message.get();
    long[] shape = new long[Hdf5File.unsignedByte(message)];
    boolean hasLimits = (message.get() & 1) != 0;
    boolean isNull = Hdf5File.take(message, version == 1 ? 5 : 1).get() == 2 && version > 1;
    Arrays.setAll(shape, _ -> file.length(message));
    long[] most = shape.clone();
    if (hasLimits) {
      // A limit has the width of a length, and all bits set where there is none.
      long none = -1L >>> (Long.SIZE - Byte.SIZE * file.getSizeOfLengths());
      Arrays.setAll(most, _ -> file.length(message));
      Arrays.setAll(most, axis -> most[axis] == none ? UNLIMITED : most[axis]);
    }
    for (int axis = 0; axis < shape.length; axis++) {
      if (most[axis] != UNLIMITED && shape[axis] > most[axis]) {
        throw Hdf5File.damaged("the shape " + Axes.format(shape) + " exceeds its own limits");
      }
    }
    return new Space(shape, most, isNull);
  }
}
