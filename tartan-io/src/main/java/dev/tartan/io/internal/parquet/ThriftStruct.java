package dev.tartan.io.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Encodes one structure in Thrift's compact protocol. Fields are added in ascending order. */
final class ThriftStruct {
  private static final int I32 = 5;
  private static final int I64 = 6;
  private static final int BINARY = 8;
  private static final int LIST = 9;
  private static final int STRUCT = 12;
  private static final int LONGEST_SHORT_LIST = 14;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private int lastField;

  /** An Integer that takes five bytes whatever its value, so that sizes are known in advance. */
  record Padded(int value) {}

  /** Adds an Integer, a Long, a String, a structure, or a list of one of these. */
  ThriftStruct put(int field, Object value) {
    out.write(((field - lastField) << 4) | typeOf(value));
    lastField = field;
    write(value);
    return this;
  }

  byte[] toBytes() {
    return Arrays.copyOf(out.toByteArray(), out.size() + 1);
  }

  private void write(Object value) {
    switch (value) {
      case Number number -> varint((number.longValue() << 1) ^ (number.longValue() >> 63));
      case Padded(int number) -> {
        long zigzag = Integer.toUnsignedLong((number << 1) ^ (number >> 31));
        IntStream.range(0, 4).forEach(i -> out.write((int) (zigzag >> (7 * i)) | 0x80));
        out.write((int) (zigzag >> 28));
      }
      case ThriftStruct inner -> out.writeBytes(inner.toBytes());
      case List<?> list -> {
        int type = list.isEmpty() ? STRUCT : typeOf(list.getFirst());
        out.write((Math.min(list.size(), LONGEST_SHORT_LIST + 1) << 4) | type);
        if (list.size() > LONGEST_SHORT_LIST) {
          varint(list.size());
        }
        list.forEach(this::write);
      }
      default -> {
        byte[] text = ((String) value).getBytes(UTF_8);
        varint(text.length);
        out.writeBytes(text);
      }
    }
  }

  private static int typeOf(Object value) {
    return switch (value) {
      case Integer _, Padded _ -> I32;
      case Long _ -> I64;
      case String _ -> BINARY;
      case List<?> _ -> LIST;
      default -> STRUCT;
    };
  }

  private void varint(long value) {
    long rest = value;
    for (; (rest >>> 7) != 0; rest >>>= 7) {
      out.write((int) (rest & 0x7F) | 0x80);
    }
    out.write((int) rest);
  }
}
