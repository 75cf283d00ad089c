package dev.tartan.io.internal.zarr;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.Json;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.codec.Delta;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** The value of an array's missing chunks, between its JSON and its bytes. */
final class FillValue {
  private FillValue() {}

  /** Returns one element as {@code type} stores it. Without a value, as Zarr 2 allows, it is 0. */
  static MemorySegment parse(JsonElement value, ElementType type) {
    ByteBuffer bytes = ByteBuffer.allocate(type.size()).order(type.order());
    try {
      if (type.kind() == 'c' && value instanceof JsonArray parts && parts.size() == 2) {
        ElementType part = new ElementType('f', type.size() / 2, type.order());
        parts.forEach(
            item -> Delta.putInteger(bytes, bits(item.getAsJsonPrimitive(), part), part.size()));
      } else if (!value.isJsonNull()) {
        ElementType part =
            type.kind() == 'c' ? new ElementType('f', type.size() / 2, type.order()) : type;
        Delta.putInteger(bytes, bits(value.getAsJsonPrimitive(), part), part.size());
      }
    } catch (IllegalStateException | NumberFormatException | ArithmeticException _) {
      throw Json.invalid("fill_value");
    }
    return MemorySegment.ofArray(bytes.array());
  }

  /** Spells the one element of an array. */
  static JsonElement of(Strided scalar) {
    if (scalar.dtype().isComplex()) {
      JsonArray parts = new JsonArray();
      parts.add(of(scalar.real()));
      parts.add(of(scalar.imag()));
      return parts;
    }
    if (!scalar.dtype().isFloating()) {
      long value = scalar.getLong();
      return scalar.dtype() == DType.BOOL
          ? new JsonPrimitive(value != 0)
          : new JsonPrimitive(value);
    }
    double value = scalar.getDouble();
    return Double.isFinite(value)
        ? new JsonPrimitive(value)
        : new JsonPrimitive(Double.toString(value));
  }

  private static long bits(JsonPrimitive value, ElementType type) {
    String text = value.isBoolean() ? (value.getAsBoolean() ? "1" : "0") : value.getAsString();
    if (text.startsWith("0x")) {
      return Long.parseUnsignedLong(text.substring(2), 16);
    }
    if ("biu".indexOf(type.kind()) >= 0) {
      return new BigInteger(text.replaceFirst("\\.0*$", "")).longValue();
    }
    if (type.size() == Double.BYTES) {
      return Double.doubleToRawLongBits(Double.parseDouble(text));
    }
    float single = Float.parseFloat(text);
    int bits = Float.floatToRawIntBits(single);
    if (type.kind() == ElementType.BFLOAT) {
      return (bits + 0x7FFFL + ((bits >> Short.SIZE) & 1)) >>> Short.SIZE;
    }
    return type.size() == Float.BYTES ? bits : Float.floatToFloat16(single);
  }
}
