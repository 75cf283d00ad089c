package dev.tartan.comm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.JavaArrays;
import dev.tartan.comm.internal.format.Format;
import dev.tartan.comm.internal.format.Formats;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Turns objects into bytes and back, for {@link Communicator#objects}. Nothing here is collective.
 *
 * @param <T> the type of the objects
 */
public interface Codec<T> {
  /** Strings, as UTF-8. */
  Codec<String> STRING = of(text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));

  /** Returns the bytes of a value. */
  byte[] encode(T value);

  /** Returns the value that {@link #encode} turned into these bytes. */
  T decode(byte[] bytes);

  /** Returns the codec made of two functions. */
  static <T> Codec<T> of(Function<T, byte[]> encoder, Function<byte[], T> decoder) {
    requireNonNull(encoder, "encoder");
    requireNonNull(decoder, "decoder");
    return new Codec<>() {
      @Override
      public byte[] encode(T value) {
        return encoder.apply(value);
      }

      @Override
      public T decode(byte[] bytes) {
        return decoder.apply(bytes);
      }
    };
  }

  /** Returns the codec of a record whose components are primitives or such records. */
  static <R extends Record> Codec<R> ofRecord(Class<R> type) {
    Format<R> format = Formats.ofClass(type);
    return of(
        value -> format.pack(value).toByteArray(),
        bytes -> format.unpack(JavaArrays.copyOf(bytes)));
  }

  /** Returns the codec of lists of this codec's values. */
  default Codec<List<T>> list() {
    return of(this::encodeList, this::decodeList);
  }

  private byte[] encodeList(List<T> values) {
    List<byte[]> parts = values.stream().map(this::encode).toList();
    long size = parts.stream().mapToLong(part -> (long) Integer.BYTES + part.length).sum();
    ByteBuffer joined = ByteBuffer.allocate(Math.toIntExact(size));
    parts.forEach(part -> joined.putInt(part.length).put(part));
    return joined.array();
  }

  private List<T> decodeList(byte[] bytes) {
    List<T> values = new ArrayList<>();
    for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
      byte[] part = new byte[rest.getInt()];
      rest.get(part);
      values.add(decode(part));
    }
    return values;
  }
}
