package dev.tartan.io.internal.binary;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import dev.tartan.io.internal.BadFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The start of a {@code .npy} file: a magic string, a version and a Python dictionary. */
final class NpyHeader {
  private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};
  private static final int LONGEST = 1 << 20;
  private static final int ALIGNMENT = 64;

  private final String dictionary;
  private final long length;

  private NpyHeader(String dictionary, long length) {
    this.dictionary = dictionary;
    this.length = length;
  }

  /** Reads a header and leaves {@code in} at the data. */
  static NpyHeader read(InputStream in) throws IOException {
    byte[] magic = in.readNBytes(MAGIC.length);
    if (!Arrays.equals(magic, 0, magic.length, MAGIC, 0, magic.length)) {
      throw new BadFile("this is not a .npy file: it does not start with \\x93NUMPY");
    }
    int version = exactly(in, 2)[0];
    if (version < 1 || version > 3) {
      throw new BadFile(".npy version " + version + " is not known; versions 1 to 3 are");
    }
    int sizeBytes = version == 1 ? Short.BYTES : Integer.BYTES;
    byte[] sizeField = Arrays.copyOf(exactly(in, sizeBytes), Long.BYTES);
    long size = ByteBuffer.wrap(sizeField).order(LITTLE_ENDIAN).getLong();
    if (size > LONGEST) {
      throw new BadFile("the header claims to be " + size + " bytes long; the limit is 1 MiB");
    }
    // Version 3 allows UTF-8, but only in the field names of records, which are refused.
    String dictionary = new String(exactly(in, (int) size), ISO_8859_1);
    return new NpyHeader(dictionary, MAGIC.length + 2 + sizeBytes + size);
  }

  /** Returns the header of a row-major array. */
  static byte[] encode(String descr, long[] shape) {
    String extents = Arrays.stream(shape).mapToObj(Long::toString).collect(joining(", "));
    String dictionary =
        "{'descr': '%s', 'fortran_order': False, 'shape': (%s%s), }"
            .formatted(descr, extents, shape.length == 1 ? "," : "");
    int prefix = MAGIC.length + 2 + Short.BYTES;
    int padding = Math.floorMod(-(prefix + dictionary.length() + 1), ALIGNMENT);
    byte[] text = (dictionary + " ".repeat(padding) + "\n").getBytes(ISO_8859_1);
    return ByteBuffer.allocate(prefix + text.length)
        .order(LITTLE_ENDIAN)
        .put(MAGIC)
        .put(new byte[] {1, 0})
        .putShort((short) text.length)
        .put(text)
        .array();
  }

  /** Returns the number of bytes before the data. */
  long length() {
    return length;
  }

  /** Returns NumPy's name of the element type, such as {@code <f8}. */
  String descr() {
    String descr = value("descr", "\\[|'[^']*+'|\"[^\"]*+\"");
    if (descr.equals("[")) {
      throw new BadFile("it holds records (a structured type), not numbers; save one field");
    }
    return descr.substring(1, descr.length() - 1);
  }

  /** Describes the array that follows the header. */
  StoredArray array() {
    ElementType type = ElementType.ofDescr(descr());
    boolean columnMajor = value("fortran_order", "True|False").equals("True");
    return new StoredArray(type, shape(), columnMajor, length);
  }

  long[] shape() {
    String tuple = value("shape", "\\([^()]*+\\)");
    String extents = tuple.substring(1, tuple.length() - 1).strip().replaceFirst(",$", "");
    if (extents.isEmpty()) {
      return new long[0];
    }
    try {
      // Python 2 wrote its long integers with an L.
      return Arrays.stream(extents.split(",", -1))
          .mapToLong(extent -> Long.parseLong(extent.strip().replaceFirst("L$", "")))
          .toArray();
    } catch (NumberFormatException _) {
      throw new BadFile("the header's shape " + BadFile.quote(tuple) + " is not a list of sizes");
    }
  }

  private String value(String key, String syntax) {
    Matcher entry =
        Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+u?(" + syntax + ")").matcher(dictionary);
    if (!entry.find()) {
      throw new BadFile("the header is damaged: it has no valid '" + key + "'");
    }
    return entry.group(1);
  }

  private static byte[] exactly(InputStream in, int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new BadFile("it is empty or cut off: it ends inside the .npy header");
    }
    return bytes;
  }
}
