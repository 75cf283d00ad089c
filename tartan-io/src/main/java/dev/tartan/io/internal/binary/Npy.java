package dev.tartan.io.internal.binary;

import dev.tartan.Tensor;
import dev.tartan.io.internal.FileJob;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** NumPy's format for one array. */
public final class Npy {
  private Npy() {}

  public static Tensor read(FileJob job) {
    StoredArray array =
        job.agree(
            () -> {
              try (InputStream in = Files.newInputStream(job.file())) {
                return NpyHeader.read(in).array().within(Files.size(job.file()));
              }
            });
    return job.dense(
        array.shape(),
        array.type().dtype(),
        part -> {
          try (FileChannel channel = FileChannel.open(job.file())) {
            return ArrayReader.shard(ByteSource.of(channel), array, part);
          }
        });
  }

  public static void write(FileJob job, Tensor tensor, Path path) {
    byte[] header = NpyHeader.encode(ElementType.of(tensor.dtype()).descr(), tensor.shape());
    ArrayWriter.write(job, header, tensor, path);
  }
}
