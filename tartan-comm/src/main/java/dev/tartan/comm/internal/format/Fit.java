package dev.tartan.comm.internal.format;

import static java.util.Objects.requireNonNull;

import dev.tartan.comm.Resize;

/** How a caller's buffer may differ from what it receives. */
public enum Fit {
  EXACT,
  /** As {@link Resize#GROW}. */
  GROWN,
  /** As {@link Resize#FIT}. */
  REPLACED,
  /** It may have more rows. */
  START,
  /** It may have any shape with as many elements. */
  RESHAPED;

  public static Fit of(Resize resize) {
    return switch (requireNonNull(resize, "the resize policy is null")) {
      case EXACT -> EXACT;
      case GROW -> GROWN;
      case FIT -> REPLACED;
    };
  }

  /** Whether a buffer takes the data, or can be replaced by one that does. */
  public boolean allows(Descriptor buffer, Descriptor data) {
    return buffer.dtype() == data.dtype()
        && buffer.element().equals(data.element())
        && switch (this) {
          case EXACT -> buffer.hasRowsLike(data) && buffer.rows() == data.rows();
          case GROWN, REPLACED -> buffer.hasRowsLike(data);
          case START -> buffer.hasRowsLike(data) && buffer.rows() >= data.rows();
          case RESHAPED -> buffer.bytes() == data.bytes();
        };
  }

  /** Whether an allowed buffer is used as it is. */
  boolean keeps(Descriptor buffer, Descriptor data) {
    return switch (this) {
      case EXACT, START, RESHAPED -> true;
      case GROWN -> buffer.rows() >= data.rows();
      case REPLACED -> buffer.rows() == data.rows();
    };
  }
}
