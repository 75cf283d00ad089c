package dev.tartan.array.internal;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.array.internal.copy.Copy;
import dev.tartan.array.internal.elementwise.Cast;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** The one implementation of {@link NdArray}: a typed, strided window on a buffer. */
public final class Strided implements NdArray {
  private final Buffer buffer;
  private final DType dtype;
  private final Strides layout;
  private final boolean readOnly;

  Strided(Buffer buffer, DType dtype, Strides layout, boolean readOnly) {
    this.buffer = buffer;
    this.dtype = dtype;
    this.layout = layout;
    this.readOnly = readOnly;
  }

  public static Strided of(NdArray array) {
    return (Strided) Objects.requireNonNull(array, "array");
  }

  /** Returns a contiguous array with arbitrary contents. */
  public static Strided empty(DType dtype, long... shape) {
    return allocate(dtype, Strides.rowMajor(shape));
  }

  /** Returns a contiguous array with arbitrary contents and the shape of {@code model}. */
  public static Strided emptyLike(Strided model, DType dtype) {
    boolean reusable = model.layout.isContiguous() && model.layout.offset() == 0;
    return allocate(dtype, reusable ? model.layout : Strides.rowMajor(model.shape()));
  }

  public static Strided zeros(DType dtype, long... shape) {
    Strided array = empty(dtype, shape);
    MemorySegment bytes = array.segment();
    Parallel.ranges(
        bytes.byteSize(), 1 << 20, (from, to) -> bytes.asSlice(from, to - from).fill((byte) 0));
    return array;
  }

  /** Returns a 0-d array. */
  public static Strided scalar(DType dtype, double value) {
    Strided array = empty(dtype);
    array.setDouble(value);
    return array;
  }

  /** Returns a 0-d array. */
  public static Strided scalar(DType dtype, long value) {
    Strided array = empty(dtype);
    array.setLong(value);
    return array;
  }

  private static Strided allocate(DType dtype, Strides layout) {
    if (Math.multiplyHigh(layout.size(), 2L * dtype.byteSize()) != 0) {
      throw new OutOfNativeMemoryException(
          "cannot allocate " + layout.size() + " elements of " + dtype + ": over 2^63 bytes");
    }
    return new Strided(Buffer.allocate(layout.size() * dtype.byteSize()), dtype, layout, false);
  }

  /** Returns a view that is released on its own; see {@link Buffer#share}. */
  public Strided share() {
    return new Strided(buffer.share(), dtype, layout, readOnly);
  }

  public Buffer buffer() {
    return buffer;
  }

  public Strides layout() {
    return layout;
  }

  /** Returns the step along an axis, in elements. */
  public long stride(int axis) {
    return layout.stride(axis);
  }

  public long byteSize() {
    return size() * dtype.byteSize();
  }

  /** Returns the address of the element at index 0. See {@link Raw} for the caller's duty. */
  public long address() {
    return buffer.address() + layout.offset() * dtype.byteSize();
  }

  /** Returns a contiguous array's bytes. The segment ignores {@link #isReadOnly}. */
  public MemorySegment segment() {
    if (!isContiguous()) {
      throw new IllegalStateException("a strided view has no segment: " + layout);
    }
    return within(buffer.segment());
  }

  @Override
  public MemorySegment asSegment() {
    return isContiguous() ? within(buffer.export()) : copy().asSegment();
  }

  private MemorySegment within(MemorySegment whole) {
    return whole.asSlice(size() == 0 ? 0 : layout.offset() * dtype.byteSize(), byteSize());
  }

  /** Frees the buffer now, for this view and every other. */
  public void release() {
    buffer.release();
  }

  /** Returns another window on the same buffer. */
  public Strided view(Strides newLayout) {
    return view(dtype, newLayout);
  }

  /** Returns a window that reads the buffer's bytes as another type, and counts in that type. */
  public Strided view(DType newType, Strides newLayout) {
    if (newLayout.size() > 0
        && (newLayout.lowest() < 0
            || newLayout.highest() >= buffer.byteSize() / newType.byteSize())) {
      throw new IndexOutOfBoundsException(newLayout + " leaves " + buffer.byteSize() + " bytes");
    }
    return new Strided(buffer, newType, newLayout, readOnly);
  }

  /** Returns this array if it is contiguous, and else a copy. */
  public Strided contiguous() {
    return isContiguous() ? this : copy();
  }

  /** Returns this array if it has the type, and else a cast copy. */
  public Strided as(DType target) {
    return dtype == target ? this : astype(target);
  }

  /** Returns whether the address ranges of two views meet; their elements may still interleave. */
  public boolean mayOverlap(Strided other) {
    return (buffer.equals(other.buffer) || buffer.isForeign() || other.buffer.isForeign())
        && size() > 0
        && other.size() > 0
        && firstByte() < other.endByte()
        && other.firstByte() < endByte();
  }

  private long firstByte() {
    return buffer.position() + layout.lowest() * dtype.byteSize();
  }

  private long endByte() {
    return buffer.position() + (layout.highest() + 1) * dtype.byteSize();
  }

  public void requireWritable() {
    if (readOnly) {
      throw new UnsupportedOperationException("this array is read-only; write to its copy()");
    }
  }

  @Override
  public DType dtype() {
    return dtype;
  }

  @Override
  public long[] shape() {
    return layout.shape();
  }

  @Override
  public int ndim() {
    return layout.ndim();
  }

  @Override
  public long extent(int axis) {
    return layout.extent(Axes.normalize(axis, ndim()));
  }

  @Override
  public long size() {
    return layout.size();
  }

  @Override
  public boolean isContiguous() {
    return layout.isContiguous();
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public Strided asReadOnly() {
    return readOnly ? this : new Strided(buffer, dtype, layout, true);
  }

  @Override
  public double getDouble(long... index) {
    requireReal();
    if (buffer.isCostlyToHold()) {
      return load(index).getDouble();
    }
    buffer.hold();
    try {
      return Elements.getDouble(dtype, addressOf(index));
    } finally {
      buffer.letGo();
    }
  }

  @Override
  public long getLong(long... index) {
    requireReal();
    if (buffer.isCostlyToHold()) {
      return load(index).getLong();
    }
    buffer.hold();
    try {
      return Elements.getLong(dtype, addressOf(index));
    } finally {
      buffer.letGo();
    }
  }

  @Override
  public void setDouble(double value, long... index) {
    requireWritable();
    if (buffer.isCostlyToHold()) {
      bytesOf(index).copyFrom(scalar(dtype, value).segment());
      return;
    }
    buffer.hold();
    try {
      Elements.setDouble(dtype, addressOf(index), value);
    } finally {
      buffer.letGo();
    }
  }

  @Override
  public void setLong(long value, long... index) {
    requireWritable();
    if (buffer.isCostlyToHold()) {
      bytesOf(index).copyFrom(scalar(dtype, value).segment());
      return;
    }
    buffer.hold();
    try {
      Elements.setLong(dtype, addressOf(index), value);
    } finally {
      buffer.letGo();
    }
  }

  private Strided load(long[] index) {
    Strided element = empty(dtype);
    element.segment().copyFrom(bytesOf(index));
    return element;
  }

  /** Access through a foreign segment needs no hold: the JDK checks it against a close. */
  private MemorySegment bytesOf(long[] index) {
    return buffer.segment().asSlice(layout.positionOf(index) * dtype.byteSize(), dtype.byteSize());
  }

  private long addressOf(long[] index) {
    return buffer.address() + layout.positionOf(index) * dtype.byteSize();
  }

  void requireReal() {
    if (dtype.isComplex()) {
      throw new IllegalArgumentException(
          dtype + " values are not real numbers; take their real and imag parts first");
    }
  }

  @Override
  public void fill(double value) {
    copyFrom(scalar(dtype, value));
  }

  @Override
  public void copyFrom(NdArray array) {
    requireWritable();
    Strided source = of(array);
    try (Buffer.Pin _ = buffer.pin();
        Buffer.Pin _ = source.buffer.pin()) {
      copyFromPinned(source);
    }
  }

  private void copyFromPinned(Strided source) {
    if (mayOverlap(source)) {
      try (MemoryScope _ = MemoryScope.open()) {
        copyFrom(source.copy());
      }
    } else if (source.dtype == dtype) {
      Copy.copy(source.broadcastTo(shape()), this);
    } else {
      Cast.cast(source.broadcastTo(shape()), this);
    }
  }

  @Override
  public Strided slice(int axis, long start, long stop) {
    return slice(axis, start, stop, 1);
  }

  @Override
  public Strided slice(int axis, long start, long stop, long step) {
    return slice(Axes.normalize(axis, ndim()), Slice.resolve(start, stop, step, extent(axis)));
  }

  public Strided slice(int axis, Slice slice) {
    return with(layout.slice(axis, slice));
  }

  /** Returns the view of a box, which has a slice for each axis. */
  public Strided slice(Slice[] box) {
    Strided window = this;
    for (int axis = 0; axis < box.length; axis++) {
      window = window.slice(axis, box[axis]);
    }
    return window;
  }

  @Override
  public Strided select(int axis, long index) {
    return with(layout.select(Axes.normalize(axis, ndim()), index));
  }

  /** Returns a view with a new axis of extent 1 at {@code axis}. */
  public Strided insertAxis(int axis) {
    return with(layout.insertAxis(axis));
  }

  @Override
  public Strided transpose(int... axes) {
    return with(layout.permute(Axes.permutation(axes, ndim())));
  }

  @Override
  public Strided reshape(long... shape) {
    long[] resolved = Axes.resolve(shape, size());
    Strides reshaped = layout.reshape(resolved);
    return reshaped == null ? copy().reshape(resolved) : with(reshaped);
  }

  @Override
  public Strided broadcastTo(long... shape) {
    return new Strided(buffer, dtype, layout.broadcastTo(shape), true);
  }

  @Override
  public Strided real() {
    return dtype.isComplex() ? view(dtype.realType(), layout.part(0, 2)) : this;
  }

  @Override
  public Strided imag() {
    if (!dtype.isComplex()) {
      throw new IllegalArgumentException("an array of " + dtype + " has no imaginary parts");
    }
    return view(dtype.realType(), layout.part(1, 2));
  }

  @Override
  public Strided copy() {
    return astype(dtype);
  }

  @Override
  public Strided astype(DType target) {
    Strided result = emptyLike(this, target);
    result.copyFrom(this);
    return result;
  }

  private Strided with(Strides derived) {
    return new Strided(buffer, dtype, derived, readOnly);
  }

  @Override
  public String toString() {
    return "NdArray(" + dtype + ", " + Axes.format(shape()) + ")";
  }
}
