package dev.tartan.io.internal.matlab;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.Checkpoint;
import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What the versions of MATLAB's files share. */
public final class Matlab {
  static final int HEADER_BYTES = 128;
  static final int VERSION_5 = 0x0100;

  private static final int VERSION_7_3 = 0x0200;

  private Matlab() {}

  public static Container open(Path file) throws IOException {
    ByteBuffer header;
    try (InputStream in = Files.newInputStream(file)) {
      header = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(HEADER_BYTES), HEADER_BYTES));
    }
    String mark = US_ASCII.decode(header.slice(HEADER_BYTES - 2, 2)).toString();
    ByteOrder order = mark.equals("IM") ? LITTLE_ENDIAN : BIG_ENDIAN;
    return switch (mark.matches("IM|MI") ? header.order(order).getShort(HEADER_BYTES - 4) : 0) {
      case VERSION_5 -> new Matlab5(file, order);
      case VERSION_7_3 -> new Matlab73(file);
      default -> throw new BadFile("it is not a MATLAB file of version 5 to 7.3; save it with -v7");
    };
  }

  /** Spells a structure's field as entries do, where MATLAB has a dot. */
  static String entryName(String name) {
    return String.join("/", Checkpoint.levels(name.replace('.', '/')));
  }

  static BadFile notNumbers(String matlabClass) {
    return new BadFile("it holds a MATLAB " + Entry.printable(matlabClass) + ", not numbers");
  }
}
