package dev.tartan.io.internal.binary;

import dev.tartan.Tensor;
import dev.tartan.io.internal.DenseMember;
import dev.tartan.io.internal.FileJob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** NumPy's format for one array. */
public final class Npy {
  private Npy() {}

  /** Not collective. */
  public static DenseMember open(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return DenseMember.at(file, NpyHeader.read(in).array());
    }
  }

  /** Collective. */
  public static void write(FileJob job, Tensor tensor, Path path) {
    byte[] header = NpyHeader.encode(ElementType.of(tensor.dtype()).descr(), tensor.shape());
    new FlatFile(job).put(0, header).put(header.length, tensor).writeTo(path);
  }
}
