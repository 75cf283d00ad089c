package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.ByteSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The size of a core's second-level cache, read when a large transpose first needs it. */
final class SecondLevelCache {
  private static final Path SIZE = Path.of("/sys/devices/system/cpu/cpu0/cache/index2/size");
  private static final long USUAL_BYTES = 1 << 20;

  static final long BYTES = read();

  private SecondLevelCache() {}

  private static long read() {
    try {
      return ByteSize.parse(Files.readString(SIZE).strip());
    } catch (IOException | IllegalArgumentException unknown) {
      return USUAL_BYTES;
    }
  }
}
