package dev.tartan.io.internal.matlab;

import static java.nio.ByteOrder.BIG_ENDIAN;

import dev.tartan.io.internal.binary.ElementType;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;

/** MATLAB's numeric classes, with their codes in version 5. */
enum MatlabClass {
  DOUBLE(6, 9, "f8"),
  SINGLE(7, 7, "f4"),
  INT8(8, 1, "i1"),
  UINT8(9, 2, "u1"),
  INT16(10, 3, "i2"),
  UINT16(11, 4, "u2"),
  INT32(12, 5, "i4"),
  UINT32(13, 6, "u4"),
  INT64(14, 12, "i8"),
  UINT64(15, 13, "u8"),
  LOGICAL(9, 2, "b1");

  /** In an array's flags. */
  final int arrayCode;

  /** In the tag before its numbers, which may be stored as a narrower class. */
  final int dataCode;

  private final String descr;

  MatlabClass(int arrayCode, int dataCode, String descr) {
    this.arrayCode = arrayCode;
    this.dataCode = dataCode;
    this.descr = descr;
  }

  static Optional<MatlabClass> named(String name) {
    return find(candidate -> candidate.name().equalsIgnoreCase(name));
  }

  static Optional<MatlabClass> find(Predicate<MatlabClass> wanted) {
    return Arrays.stream(values()).filter(wanted).findFirst();
  }

  ElementType type() {
    return type(ByteOrder.nativeOrder());
  }

  ElementType type(ByteOrder order) {
    return ElementType.ofDescr((order.equals(BIG_ENDIAN) ? ">" : "<") + descr);
  }
}
